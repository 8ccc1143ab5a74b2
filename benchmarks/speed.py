"""Times `autograder grade` and stock nbgrader on the same answers."""

import argparse
import json
import os
import platform
import random
import shutil
import statistics
import tempfile
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook

from autograder import files, notebooks
from autograder.course.folder import open_course
from autograder.demo.simulate import Simulator
from autograder.kit.folder import create_kit, open_kit
from autograder.kit.solutions import load_solutions
from autograder.release.current import current_release
from autograder.release.record import as_json, fill_notebook

from .measure import Cost, measure
from .ordinary import assertions, with_asserts

OTTER_SAMPLE = 10


class Bench:
    def __init__(self, folder: Path, name: str) -> None:
        self.folder, self.name, self.kit = folder, name, folder / "kit"
        create_kit(self.kit)
        measure(self.kit, "autograder", "release", name)  # which also fills the bytecode cache
        with open_course(open_kit(self.kit)) as course:
            release = current_release(course, name)[0]
        solutions = load_solutions(self.kit, name)
        self.simulator = Simulator(release, solutions)
        self.tests = assertions(release, solutions, course.secret)
        self.model = json.loads((course.root / "source" / name / f"{name}.ipynb").read_bytes())

    def student(self, number: int) -> dict[str, Any]:
        """Its own mix of answers, a scratch cell, and no answer cell that another student has."""
        notebook = self.simulator.notebook(random.Random(number), {})
        for cell in notebook["cells"]:
            if cell["id"].endswith("-answer"):
                cell["source"] += f"\n# student {number}"
        notebook["cells"].append(
            notebooks.cell("scratch", True, f"print(np.arange({number}).sum())")
        )
        return notebook

    def ours(self, size: int, *options: str, again: bool = False) -> Cost:
        """In a course that has been released and holds nothing else."""
        kit, submissions = self.folder / "run", self.folder / f"class{size}"
        if not submissions.exists():
            for number in range(size):
                files.write(submissions / f"s{number:04}.ipynb", as_json(self.student(number)))
        if not again:
            shutil.rmtree(kit, ignore_errors=True)
            shutil.copytree(self.kit, kit)
        return measure(kit, "autograder", "grade", self.name, submissions, "--json", *options)

    def stock_course(self, size: int) -> Path:
        course, name = self.folder / "stock", self.name
        shutil.rmtree(course, ignore_errors=True)
        source = course / "source" / name
        files.write(source / f"{name}.ipynb", as_json(with_asserts(self.model, self.tests)))
        measure(course, "nbgrader", "generate_assignment", name)
        for number in range(size):
            path = course / "submitted" / f"s{number:04}" / name / f"{name}.ipynb"
            files.write(path, as_json(with_asserts(self.student(number), self.tests)))
        return course

    def compare(self, size: int) -> Cost:
        ours = self.ours(size)
        print(f"\n{self.name}, {size} submissions\n  autograder grade          {ours}")
        print(f"  again, nothing changed    {self.ours(size, again=True)}")
        for command in (["status"], ["export", "--output", "term.csv"]):
            print(f"  then {command[0]:21}{measure(self.folder / 'run', 'autograder', *command)}")
        one_lane = self.ours(size, "--jobs", "1")
        print(f"  autograder grade --jobs 1 {one_lane}")
        course = self.stock_course(size)
        stock = measure(course, "nbgrader", "autograde", self.name)
        stock += measure(course, "nbgrader", "generate_feedback", self.name)
        print(f"  nbgrader, with feedback   {stock}")
        print(
            f"  speed: {stock.wall / ours.wall:.1f}x, or "
            f"{stock.wall / one_lane.wall:.1f}x on one lane"
        )
        self.check_marks(course, json.loads(ours.output)["students"])
        return ours

    def check_marks(self, course: Path, students: list[dict[str, Any]]) -> None:
        """Asserts give all or nothing, and cannot excuse a mistake that was made earlier."""
        same, excused, different = 0, 0, []
        with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
            for student in students:
                for name in self.tests:
                    answer = student["exercises"][name]
                    theirs = book.find_grade(name, self.name, self.name, student["student"]).score
                    is_full = answer["score"] == answer["max_score"]
                    if is_full == (theirs == answer["max_score"]):
                        same += 1
                    elif is_full and answer["messages"]:
                        excused += 1
                    else:
                        different.append(f"{student['student']}/{name}")
        print(
            f"  full marks or not: {same} agree, {excused} excused by us, {len(different)} differ"
        )
        if different:
            raise SystemExit(f"The marks differ: {', '.join(different)}")

    def self_check(self) -> None:
        handout, file = self.folder / "handout", f"{self.name}.ipynb"
        shutil.unpack_archive(self.kit / "course" / "handouts" / f"{self.name}.zip", handout)
        files.write(handout / file, as_json(self.model))
        source = self.stock_course(0) / "source" / self.name
        for folder, *command in ((handout, "pytest"), (source, "nbgrader", "validate", file)):
            times = [measure(Path(folder), *command).wall for _ in range(5)]
            print(
                f"  {' '.join(map(str, command[:2])):<26}{statistics.median(times):7.1f} "
                "s wall, median of 5"
            )

    def otter(self) -> None:
        folder = self.folder / "otter"
        for name, code in self.tests.items():
            case = {"code": f">>> exec({code!r})\n", "hidden": False, "locked": False}
            test = {"name": name, "points": 1, "suites": [{"cases": [case], "type": "doctest"}]}
            files.write(folder / "tests" / f"{name}.py", f"OK_FORMAT = True\ntest = {test!r}")
        measure(folder, "otter", "generate")
        total = Cost(0, 0, 0, "")
        for number in range(OTTER_SAMPLE):
            notebook = with_asserts(
                fill_notebook(self.student(number), {}), dict.fromkeys(self.tests, "")
            )
            files.write(folder / "work.ipynb", as_json(notebook))
            total += measure(folder, "otter", "run", "--no-logo", "work.ipynb")
        print(f"  otter run, {OTTER_SAMPLE} of them     {total}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=200)
    parser.add_argument("--size-with-plots", type=int, default=50)
    options = parser.parse_args()
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder) / "metrics", "classifier_metrics")
        bench.ours(2)
        small = bench.compare(options.size)
        large = bench.ours(10 * options.size)
        print(
            f"  {10 * options.size} submissions          "
            f"{large}: {large.wall / small.wall:.1f}x as long"
        )
        bench.self_check()
        if shutil.which("otter"):
            bench.otter()
        Bench(Path(folder) / "plots", "optimisation").compare(options.size_with_plots)


if __name__ == "__main__":
    main()
