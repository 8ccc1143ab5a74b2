"""Checks of the checks."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from .checks.catalogue import Function
from .checks.manifest import Manifest
from .checks.outcome import Namespace
from .checks.rubric import Rubric, Verdict
from .errors import UserError
from .kit import Kit
from .lesson import read_lesson
from .rubrics import build_rubric, open_suite, reference_answers
from .solutions import Solutions, authors_code, load_public_checks, load_solutions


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
        if not each.finding.advice:
            yield f"{each.exercise}: the mistake {each.finding.id} needs a docstring of advice."


def _checks(manifest: Manifest, solutions: Solutions, secrets: int) -> list[str]:
    public = load_public_checks(solutions.root, manifest.name)
    rounds = [("hidden", solutions.module("test_hidden"), secrets), ("public", public, 1)]
    problems = []
    for which, module, count in rounds:
        suite = open_suite(module, manifest, "")
        seen: dict[str, int] = {}
        try:
            for number in range(count):
                suite.secret = f"verify {number}"
                numbers: dict[str, Any] = {}
                try:
                    rubric = build_rubric(manifest, solutions, suite, numbers)
                    found = set(_answers(rubric, solutions, numbers))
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


def _answers(rubric: Rubric, solutions: Solutions, numbers: dict[str, Any]) -> Iterator[str]:
    manifest = rubric.manifest
    reference = reference_answers(manifest, solutions, numbers)

    def judge(name: str, function: Function) -> Verdict:
        answer: Any = function
        if manifest.exercises[name].kind == "value":
            answer = solutions.evaluate(function, numbers)
            if isinstance(answer, dict):
                answer = reference.names[name] | answer
        return rubric.judge(name, Namespace(reference.names | {name: answer}))

    for name in manifest.automatic:
        if (verdict := rubric.judge(name, reference)).state != "passed":
            yield f"{name}: the reference loses marks: {' '.join(verdict.messages)}"
    for right in solutions.right_answers():
        if (verdict := judge(right.exercise, right.function)).state != "passed":
            failed = next((label for label, passed in verdict.checks if not passed), "")
            yield f"{right.exercise}: the right answer {right.function.__name__} fails {failed!r}"
    for each in solutions.mistakes:
        verdict = judge(each.exercise, each.function)
        subject = f"{each.exercise}: the mistake {each.finding.id}"
        others = [
            f.id for f in verdict.findings if f != each.finding and f.id != "changed_argument"
        ]
        if verdict.state == "passed":
            yield f"{subject} gets full marks"
        elif each.finding not in verdict.findings:
            yield f"{subject} does not get its own diagnosis"
        elif others:
            yield f"{subject} cannot be told from {', '.join(others)}"
