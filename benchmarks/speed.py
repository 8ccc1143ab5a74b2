"""Times `autograder grade`, and stock nbgrader on the same functions in a bare notebook."""

import argparse
import json
import os
import platform
import random
import shutil
import tempfile
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook

from autograder import files, notebooks
from autograder.course.folder import open_course
from autograder.formats.current import current_release
from autograder.kit.folder import create_kit, open_kit
from autograder.kit.solutions import load_solutions
from autograder.notebooks import as_json

from .measure import Cost, measure
from .plain_asserts import assertions, bare
from .simulate import Simulator

MIXES = 200
"""A larger class repeats them, so that its time shows the cost of its size alone."""


def show(job: str, cost: Cost, remark: str = "") -> None:
    print(f"  {job:<38}{cost}  {remark}".rstrip(), flush=True)


def middle_of_three(run: Callable[[], Cost]) -> Cost:
    return sorted((run() for _ in range(3)), key=lambda cost: cost.wall)[1]


class Bench:
    def __init__(self, folder: Path, name: str) -> None:
        self.folder, self.name, self.kit = folder, name, folder / "kit"
        create_kit(self.kit)
        measure(self.kit, "autograder", "release", name)  # which also fills the bytecode cache
        with open_course(open_kit(self.kit)) as course:
            release = current_release(course, name)[0]
        solutions = load_solutions(self.kit, name)
        simulator, self.provided = Simulator(release, solutions), release.manifest.provided
        self.mix = cache(lambda number: simulator.notebook(random.Random(number), {}))
        self.tests = assertions(release, solutions, course.secret)
        self.model = json.loads((course.root / "source" / name / f"{name}.ipynb").read_bytes())

    def student(self, number: int) -> dict[str, Any]:
        """A mix of answers, and a scratch cell.

        A comment makes each function unlike any other student's, so no repair is ever reused.
        """
        notebook = self.mix(number % MIXES)
        cells = [
            cell | {"source": f"{cell['source'].rstrip()}  # student {number}"}
            if cell["id"].endswith("-answer")
            else cell
            for cell in notebook["cells"]
        ]
        scratch = notebooks.cell("scratch", True, f"print(np.arange({number}).sum())")
        return notebook | {"cells": [*cells, scratch]}

    def ours(self, size: int, *options: str, fork: bool = True) -> Cost:
        """In a course that has been released and holds nothing else."""
        submissions = self.folder / f"class{size}"
        if not submissions.exists():
            for number in range(size):
                files.write(submissions / f"s{number:04}.ipynb", as_json(self.student(number)))
        shutil.rmtree(self.folder / "run", ignore_errors=True)
        shutil.copytree(self.kit, self.folder / "run")
        files.write(self.folder / "no_fork" / "sitecustomize.py", "import os\ndel os.fork\n")
        if not fork:  # and so no sandbox
            settings = self.folder / "run" / "grading_config.py"
            waiver = 'config = config.model_copy(update={"sandbox": False})'
            settings.write_text(f"{settings.read_text()}\n{waiver}\n")
        before = [] if fork else ["env", f"PYTHONPATH={self.folder / 'no_fork'}"]
        cost = self.run(*before, "autograder", "grade", self.name, submissions, "--json", *options)
        if [each["status"] for each in json.loads(cost.output)["students"]] != ["graded"] * size:
            raise SystemExit(f"Not all of the {size} submissions were graded.")
        return cost

    def run(self, *command: str | Path) -> Cost:
        """In the course that was graded last."""
        return measure(self.folder / "run", *command)

    def stock_course(self, size: int) -> Path:
        course, name = self.folder / "stock", self.name
        shutil.rmtree(course, ignore_errors=True)
        source = course / "source" / name / f"{name}.ipynb"
        files.write(source, as_json(bare(self.model, self.tests, self.provided)))
        measure(course, "nbgrader", "generate_assignment", name)
        for number in range(size):
            path = course / "submitted" / f"s{number:04}" / name / f"{name}.ipynb"
            files.write(path, as_json(bare(self.student(number), self.tests, self.provided)))
        return course

    def stock(self, size: int) -> Cost:
        course = self.stock_course(size)
        graded = measure(course, "nbgrader", "autograde", self.name)
        return graded + measure(course, "nbgrader", "generate_feedback", self.name)

    def compare(self, size: int) -> Cost:
        print(f"\n{self.name}: {size} submissions, {len(self.tests)} functions")
        show("nbgrader, with feedback", theirs := self.stock(size))
        for options in (("--jobs", "1"), ()):
            # Ours is short enough to fall within one slow spell of a shared machine.
            ours = middle_of_three(partial(self.ours, size, *options))
            ratio = theirs.wall / ours.wall
            show(" ".join(["grade", *options]), ours, f"{ratio:.1f} times as fast")
        students = json.loads(ours.output)["students"]
        repairs = sum(bool(x["repair"]) for each in students for x in each["exercises"].values())
        print(f"  answers whose slip was found: {repairs}")
        self.check_marks(students)
        return ours

    def check_marks(self, students: list[dict[str, Any]]) -> None:
        """Asserts give all or nothing, and cannot excuse a mistake that was made earlier."""
        same, excused, different = 0, 0, []
        with Gradebook(f"sqlite:///{self.folder / 'stock' / 'gradebook.db'}") as book:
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

    def with_nothing_changed(self, size: int) -> None:
        for job, *more in (
            ("grade", self.name, f"../class{size}", "--json"),
            ("status",),
            ("export", self.name, "--output", "marks.csv"),
        ):
            cost = middle_of_three(lambda: self.run("autograder", job, *more))  # noqa: B023
            show(f"{job}, with nothing changed", cost)

    def self_check(self) -> None:
        handout, file = self.folder / "handout", f"{self.name}.ipynb"
        shutil.unpack_archive(self.kit / "course" / "handouts" / f"{self.name}.zip", handout)
        files.write(handout / file, as_json(self.model))
        source = self.stock_course(0) / "source" / self.name
        show("one student's pytest", middle_of_three(lambda: measure(handout, "pytest")))
        validate = middle_of_three(lambda: measure(source, "nbgrader", "validate", file))
        show("one student's nbgrader validate", validate)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=200)
    parser.add_argument("--size-with-plots", type=int, default=50)
    parser.add_argument("--size-spawned", type=int, default=100, help="graded without os.fork")
    parser.add_argument("--size-large", type=int, default=2000)
    options = parser.parse_args()
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    print(f"Load average at the start: {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder) / "metrics", "classifier_metrics")
        bench.ours(2)  # which fills the rest of the bytecode cache
        usual = bench.compare(options.size)
        bench.with_nothing_changed(options.size)
        show("release", bench.run("autograder", "release", bench.name))
        show("grade, a class of one", bench.ours(1))
        show(f"grade {options.size_spawned}", bench.ours(options.size_spawned))
        show(f"grade {options.size_spawned}, spawned", bench.ours(options.size_spawned, fork=False))
        bench.self_check()
        plots = Bench(Path(folder) / "plots", "optimisation")
        plots.compare(options.size_with_plots)
        print(f"\n{bench.name}: {options.size_large} submissions")
        large = bench.ours(options.size_large)
        show("grade", large, f"{large.wall / usual.wall:.1f} times as long as {options.size}")


if __name__ == "__main__":
    main()
