"""Grades real teams' regression code: how often is a line shown, and is that line at fault?

KIT has the assignment `implementations`, a folder `teams/tNNcMMM/` for each state of each team's
code, and `labels.json`, which says of each state's new answers whether they are right. None of that
code is in this project. The faulty lines are in `real_teams.json`, and are model-labelled.
NN is the position of the team in `real_teams.txt`, from 0, and MMM counts its commits.
"""

import argparse
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from .measure import measure

ASSIGNMENT = "implementations"
FIRST_HELD_OUT = 35
"""The teams with lower numbers were used for tuning."""


def is_held_out(state: str) -> bool:
    return int(state[1:3]) >= FIRST_HELD_OUT


def lines_marked(answer: dict[str, Any]) -> set[str]:
    return {f"{x['file'] or f'{ASSIGNMENT}.py'}:{x['line']}" for x in answer.get("slips", [])}


def lines_shown(answer: dict[str, Any]) -> set[str]:
    """Those that are marked, or if there are none, the line that a crash names."""
    place = r"(?:(\w+\.py), )?[Ll]ine (\d+), `"
    found = (re.search(place, message) for message in answer["messages"])
    return lines_marked(answer) or {f"{x[1] or f'{ASSIGNMENT}.py'}:{x[2]}" for x in found if x}


def passes(answer: dict[str, Any]) -> bool:
    """One that keeps its marks though it uses a wrong answer has a message, and does not pass."""
    return answer["score"] == 1 and not answer["messages"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kit", type=Path)
    parser.add_argument("--held-out", action="store_true", help="grade the teams not tuned on")
    parser.add_argument("--faults", type=Path, default=Path(__file__).with_suffix(".json"))
    parser.add_argument("--save", type=Path, help="write each wrong answer's result here")
    parser.add_argument("--jobs", default="2")
    options = parser.parse_args()
    labels = json.loads((options.kit / "labels.json").read_bytes())
    labels = {state: x for state, x in labels.items() if is_held_out(state) == options.held_out}
    with tempfile.TemporaryDirectory() as folder:
        kit = Path(folder, "kit")
        shutil.copytree(options.kit, kit, ignore=shutil.ignore_patterns("course", "teams"))
        for state in labels:
            shutil.copytree(options.kit / "teams" / state, kit / "teams" / state)
        measure(kit, "autograder", "release", ASSIGNMENT)
        command = "autograder", "grade", ASSIGNMENT, "teams", "--json", "--jobs", options.jobs
        cost = measure(kit, *command)
    students = {x["student"]: x["exercises"] for x in json.loads(cost.output)["students"]}
    answers = {
        f"{state} {name}": (students[state][name], is_right)
        for state, own in labels.items()
        for name, is_right in own.items()
    }
    differ = [key for key, (x, is_right) in answers.items() if is_right != passes(x)]
    wrong = {key: x for key, (x, is_right) in answers.items() if not is_right}
    print(f"{len(labels)} submissions, {len(answers)} answers, {len(wrong)} of them wrong: {cost}")
    print(f"  marks that differ from the label: {len(differ)} {differ or ''}")
    report(wrong, json.loads(options.faults.read_bytes()))
    if options.save:
        options.save.write_text(json.dumps(wrong, indent=1))
    sys.exit(bool(differ))


def report(wrong: dict[str, dict[str, Any]], faults: dict[str, list[str]]) -> None:
    """Only the answers whose `faults` are labelled count."""
    shown = {key: lines_shown(answer) for key, answer in wrong.items() if key in faults}
    true = [key for key, lines in shown.items() if lines & {*faults[key]}]
    marked = [line in faults[key] for key in shown for line in lines_marked(wrong[key])]
    all_lines = [line in faults[key] for key, lines in shown.items() for line in lines]
    caused = [key for key in shown if key in true or wrong[key]["mistakes"]]
    for label, count, whole in (
        ("a line that is at fault", len(true), len(shown)),
        ("that, or a cause", len(caused), len(shown)),
        ("marked lines that are not at fault", marked.count(False), len(marked)),
        ("the same, with the lines that crashes name", all_lines.count(False), len(all_lines)),
    ):
        print(f"  {label}: {count} of {whole}, or {count / max(whole, 1):.1%}")


if __name__ == "__main__":
    main()
