"""Checks of the checks."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from ..checks.data.catalogue import Function
from ..checks.data.manifest import Manifest
from ..checks.data.outcome import Namespace
from ..checks.judge.checker import Checker
from ..checks.notebook.cells import Cell
from ..errors import UserError
from ..grading.grader import Grader
from ..grading.tasks import Job, Task
from ..kit.folder import Kit
from ..kit.lesson import Lesson, is_setup, read_lesson
from ..kit.model import model_answers
from ..kit.numbers import draw_numbers
from ..kit.practice import practice_bank
from ..kit.proof import build_checker, open_suite, reference_answers
from ..kit.solutions import Solutions, authors_code, load_public_checks, load_solutions
from ..release.papers import check_placeholders
from ..release.record import fill
from .chains import costly_slips

_READY = """\
def ready(*names):
    for name in names:
        assert name in {names}, f"ready: there is no exercise called {{name}}"
    return {is_ready}
"""


@dataclass(frozen=True)
class Verification:
    exercises: int
    mistakes: int
    right_answers: int
    problems: list[str]


def verify(kit: Kit, assignment: str, secrets: int) -> Verification:
    solutions = load_solutions(kit.root, assignment)
    lesson = read_lesson(kit, solutions)
    manifest = lesson.manifest
    problems = list(_declarations(manifest, solutions))
    if not problems:
        with authors_code(kit.root):
            problems += _checks(manifest, solutions, secrets)
            problems += [] if problems else _notebooks(lesson, solutions)
    problems += _practice(solutions)
    counts = len(manifest.exercises), len(solutions.mistakes), len(solutions.right_answers())
    return Verification(*counts, problems)


def _declarations(manifest: Manifest, solutions: Solutions) -> Iterator[str]:
    for name in manifest.automatic:
        if not manifest.personal and not 1 <= len(manifest.exercises[name].hints) <= 3:
            yield f"{name}: HINTS needs one to three hints."
    named = [each.exercise for each in solutions.mistakes]
    named += [each.exercise for each in solutions.right_answers()] + list(solutions.hints)
    for name in sorted(set(named) - set(manifest.automatic)):
        yield f"{name}: has a mistake, right answer or hint, and is not an automatic exercise."
    for each in solutions.mistakes:
        if not each.diagnosis.advice:
            yield f"{each.exercise}: the mistake {each.diagnosis.id} needs a docstring of advice."


def _practice(solutions: Solutions) -> list[str]:
    try:
        practice_bank(solutions)
    except UserError as error:
        return [str(error)]
    return []


def _checks(manifest: Manifest, solutions: Solutions, secrets: int) -> list[str]:
    public = load_public_checks(solutions.root, manifest.name)
    rounds = [("hidden", solutions.module("test_hidden"), secrets), ("public", public, 1)]
    problems = []
    for which, module, count in rounds:
        suite = open_suite(module, manifest)
        seen: dict[str, int] = {}
        try:
            for number in range(count):
                secret = f"verify {number}"
                try:
                    numbers = draw_numbers(manifest, solutions, secret, "a student")
                    checker = build_checker(manifest, solutions, suite, secret, numbers)
                    found = set(_right_answers(checker, solutions, numbers))
                    found |= set(_mistakes(checker, solutions, numbers, which == "public"))
                    if which == "hidden" and manifest.personal:
                        found |= set(costly_slips(checker, solutions, numbers))
                except UserError as error:
                    found = {str(error)}
                for problem in found:
                    seen[problem] = seen.get(problem, 0) + 1
        finally:
            suite.close()
        for problem, times in sorted(seen.items()):
            how_often = f", under {times} of {count} secrets" if count > 1 else ""
            problems.append(f"{problem} [{which} checks{how_often}]")
    return problems


def _answer(
    checker: Checker, solutions: Solutions, numbers: dict[str, Any], name: str, function: Function
) -> Namespace:
    answer: Any = function
    if checker.manifest.exercises[name].kind == "value":
        answer = solutions.evaluate(function, numbers)
        if isinstance(answer, dict):
            answer = solutions.answer(name, numbers) | answer
    return Namespace({name: answer})


def _right_answers(
    checker: Checker, solutions: Solutions, numbers: dict[str, Any]
) -> Iterator[str]:
    reference = reference_answers(checker.manifest, solutions, numbers)
    for name in checker.manifest.automatic:
        if (verdict := checker.judge(name, reference)).state != "passed":
            yield f"{name}: the reference loses marks: {' '.join(verdict.messages)}"
    for right in solutions.right_answers():
        answer = _answer(checker, solutions, numbers, right.exercise, right.function)
        verdict = checker.judge(right.exercise, answer)
        if verdict.state != "passed":
            failed = next((label for label, passed in verdict.checks if not passed), "")
            yield f"{right.exercise}: the right answer {right.function.__name__} fails {failed!r}"


def _mistakes(
    checker: Checker, solutions: Solutions, numbers: dict[str, Any], is_public: bool
) -> Iterator[str]:
    is_personal = checker.manifest.personal
    for each in solutions.mistakes:
        answer = _answer(checker, solutions, numbers, each.exercise, each.function)
        subject = f"{each.exercise}: the mistake {each.diagnosis.id}"
        if is_personal and is_public:
            runs = checker.run(each.exercise, answer)
            if any(type(run.error) is AssertionError for run in runs):
                yield f"{subject} fails a check, and an exam's self-check may look at form only"
            continue
        verdict = checker.judge(each.exercise, answer)
        others = {diagnosis.id for diagnosis in verdict.diagnoses} - {
            each.diagnosis.id,
            "changed_argument",
        }
        if verdict.state == "passed":
            yield f"{subject} gets full marks"
        elif each.diagnosis not in verdict.diagnoses:
            yield f"{subject} does not get its own diagnosis"
        elif others and not is_personal:  # on small whole numbers two may meet, and both are named
            yield f"{subject} cannot be told from {', '.join(sorted(others))}"


def _notebooks(lesson: Lesson, solutions: Solutions) -> list[str]:
    """The model notebook and the untouched one, graded in real workers."""
    manifest = lesson.manifest
    numbers = draw_numbers(manifest, solutions, "verify", "a student")
    check_placeholders(lesson, numbers)
    model = model_answers(manifest, solutions, numbers)

    def task(answers: dict[str, str], more_setup: str = "") -> Task:
        ready = _READY.format(names=manifest.automatic, is_ready=bool(answers))
        setup = "del ready, hint, practice" if manifest.personal else ready
        cells = [
            Cell(
                each.is_code,
                f"{setup}\n{more_setup}"
                if is_setup(each.source)
                else answers.get(each.exercise) or fill(each.source, numbers, each.is_code),
                n,
            )
            for n, each in enumerate(lesson.cells, 1)
        ]
        return Task("verify", cells, numbers)

    every_cell = replace(manifest, provided=[])  # the grader would skip those that only demonstrate
    job = Job(solutions.root, every_cell, [], numbers, "verify", False, False)
    with closing(Grader(job)) as grader:
        full, empty = grader.grade(task(model)), grader.grade(task({}))
        # The grader makes no note of a call to a stub, which a student would see as a crash.
        opened = grader.grade(task({}, "NotImplementedError = RuntimeError('it calls a stub')"))
    if full.status != "graded" or empty.status != "graded":
        return full.attention + empty.attention
    problems = [f"the model notebook: {note}" for note in full.notes]
    problems += [f"the untouched notebook: {x}" for x in opened.notes if x.startswith("Skipped")]
    for name in manifest.automatic:
        if full.exercises[name].state != "passed":
            why = " ".join(full.exercises[name].messages)
            problems.append(f"{name}: the model notebook loses marks: {why}")
        if empty.exercises[name].state != "not_attempted":
            problems.append(f"{name}: its stub counts as an attempt")
    return problems
