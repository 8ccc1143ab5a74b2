"""Grades labelled answers to the shipped exercises: are they marked rightly, and told the truth?

Both sets are model-written and model-labelled. A diagnosis counts as true only if the answer's
label lists its id, so one that nobody has read yet counts as false.
"""

import argparse
import json
import re
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder import files
from autograder.kit.folder import create_kit, open_kit

from .measure import Cost, measure

_IMPORTS = "import numpy as np, pandas as pd, matplotlib.pyplot as plt\n"
_LABEL = re.compile(r"  # ! ([^\[]*)(?: \[(.*)\])?$")


@dataclass(frozen=True)
class Fault:
    note: str
    causes: list[str]
    """The ids of the diagnoses that are true of it."""
    line: int = 0
    """In the file, if the label says."""


@dataclass(frozen=True)
class Sample:
    assignment: str
    function: str
    source: str
    faults: list[Fault]


@dataclass(frozen=True)
class Graded:
    sample: Sample
    result: dict[str, Any]

    @property
    def lines(self) -> set[int]:
        found = (re.match(r"Line (\d+), `", each) for each in self.result["messages"])
        return {int(each[1]) for each in found if each}

    @property
    def false_causes(self) -> set[str]:
        return {*self.result["mistakes"]} - {x for each in self.sample.faults for x in each.causes}

    def names(self, fault: Fault) -> bool:
        return not {*fault.causes}.isdisjoint(self.result["mistakes"])

    def finds(self, fault: Fault) -> bool:
        return self.names(fault) or fault.line in self.lines


def read_slips(path: Path) -> list[Sample]:
    samples = []
    for block in path.read_text().split("\n=== ")[1:]:
        assignment, *lines = block.strip().split("\n")
        faults = [
            Fault(label[1], (label[2] or "").split(), number)
            for number, line in enumerate(lines, 2)
            if (label := _LABEL.search(line))
        ]
        source = "\n".join(_LABEL.sub("", line) for line in lines)
        samples.append(Sample(assignment, re.split(r"\W", source)[1], source, faults))
    return samples


def read_answers(path: Path, homes: dict[str, str]) -> list[Sample]:
    return [
        Sample(
            homes[each["function"]],
            each["function"],
            each["source"],
            [] if each["right"] else [Fault(each["note"], each.get("causes", []))],
        )
        for each in json.loads(path.read_bytes())
    ]


def grade(kit: Path, samples: list[Sample], jobs: str) -> tuple[list[Graded], Cost]:
    graded, cost = {}, Cost(0, 0, 0, "")
    for name in dict.fromkeys(each.assignment for each in samples):
        for number, each in enumerate(samples):
            if each.assignment == name:
                files.write(kit / name / f"a{number}.py", _IMPORTS + each.source)
        measure(kit, "autograder", "release", name)
        cost += measure(kit, "autograder", "grade", name, name, "--json", "--jobs", jobs)
        for student in json.loads(cost.output)["students"]:
            sample = samples[number := int(student["student"][1:])]
            graded[number] = Graded(sample, student["exercises"][sample.function])
    return [graded[number] for number in range(len(samples))], cost


def report(title: str, graded: list[Graded]) -> None:
    def share(label: str, holds: Callable[[Graded], Any], among: list[Graded]) -> None:
        if among:
            count = sum(bool(holds(each)) for each in among)
            print(f"  {label:<42}{count:4} of {len(among):3}, {count / len(among):4.0%}")

    wrong = [each for each in graded if each.sample.faults]
    placed = [each for each in wrong if each.sample.faults[0].line]
    double = [each for each in wrong if len(each.sample.faults) == 2]
    print(title)
    share("marked rightly", is_marked_rightly, graded)
    share("a true cause", lambda x: any(map(x.names, x.sample.faults)), wrong)
    share("a false cause", lambda x: x.false_causes, wrong)
    share("a line", lambda x: x.lines, wrong)
    share("the labelled line", lambda x: x.lines & {f.line for f in x.sample.faults}, placed)
    share("a true cause or a line", lambda x: x.lines or any(map(x.names, x.sample.faults)), wrong)
    share(
        "both of two slips, by cause or line", lambda x: all(map(x.finds, x.sample.faults)), double
    )


def is_marked_rightly(graded: Graded) -> bool:
    return (graded.result["score"] < graded.result["max_score"]) == bool(graded.sample.faults)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("answers", nargs="?", type=Path, help="a file like answers.json")
    parser.add_argument("--every", type=int, default=1, help="grade only every Nth answer")
    parser.add_argument("--jobs", default="2")
    parser.add_argument("--show", action="store_true", help="print every wrong answer's messages")
    options, here = parser.parse_args(), Path(__file__).parent
    with tempfile.TemporaryDirectory() as folder:
        create_kit(kit := Path(folder))
        assignments = reversed(open_kit(kit).config.assignments.items())
        homes = {function: name for name, each in assignments for function in each.exercises}
        path = options.answers or here / "answers.json"
        sets = {path.name: read_answers(path, homes)[:: options.every]}
        if not options.answers:
            sets["slips.txt"] = read_slips(here / "slips.txt")[:: options.every]
        graded, cost = grade(kit, [x for each in sets.values() for x in each], options.jobs)
    for each in graded:
        if (
            each.false_causes
            or not is_marked_rightly(each)
            or (options.show and each.sample.faults)
        ):
            print(
                f"\n{each.sample.source.strip()}\n  label: {[x.note for x in each.sample.faults]}"
            )
            print(f"  false: {each.false_causes or ''}", *each.result["messages"], sep="\n  > ")
    for title, samples in sets.items():
        report(title, [each for each in graded if each.sample in samples])
    print(f"{len(graded)} answers graded in {cost}")
    sys.exit(not all(map(is_marked_rightly, graded)))


if __name__ == "__main__":
    main()
