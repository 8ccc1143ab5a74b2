"""The author's own right and wrong answers, put to the checks."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..checks.declarations import Mistake, RightAnswer
from ..checks.judge.checker import Checker
from ..checks.kinds.typed import as_given
from ..checks.wire.outcome import Namespace
from ..kit.solutions import Solutions


def misjudged(checker: Checker, solutions: Solutions, numbers: Mapping[str, Any]) -> Iterator[str]:
    manifest = checker.manifest
    typed = {name: as_given(solutions.answer(name, numbers)) for name in checker.keys}
    reference = Namespace(solutions.reference | typed)

    def answers(entry: Mistake | RightAnswer) -> Namespace:
        answer: Any = entry.function
        if manifest.exercises[entry.exercise].is_value:
            answer = as_given(solutions.catalogued(entry.exercise, entry.function, numbers))
        return Namespace(reference.names | {entry.exercise: answer})

    for name in manifest.automatic:
        if (verdict := checker.judge(name, reference)).state != "passed":
            where = solutions.place("reference", name)
            yield f"{where}: {name}: the reference loses marks: {' '.join(verdict.messages)}"
        for right in (each for each in solutions.right_answers() if each.exercise == name):
            if (verdict := checker.judge(name, answers(right))).state != "passed":
                failed = next((label for label, passed in verdict.checks if not passed), "")
                where = f"{solutions.place_of(right.function)}: {name}"
                yield f"{where}: the right answer {right.function.__name__} fails {failed!r}"
        for each in solutions.mistakes_of(name):
            if fault := _fault(checker, each, answers(each)):
                where = f"{solutions.place_of(each.function)}: {name}"
                yield f"{where}: the mistake {each.diagnosis.id} {fault}"


def _fault(checker: Checker, mistake: Mistake, answers: Namespace) -> str:
    is_personal = checker.manifest.personal
    if checker.judges_form_only(mistake.exercise):
        runs = checker.run(mistake.exercise, answers)
        is_told = any(type(run.error) is AssertionError for run in runs)
        return "fails a check, and this self-check may look at form only" * is_told
    verdict = checker.judge(mistake.exercise, answers)
    others = {each.id for each in verdict.diagnoses} - {mistake.diagnosis.id, "changed_argument"}
    if verdict.state == "passed":
        return "gets full marks"
    if mistake.diagnosis not in verdict.diagnoses:
        return "does not get its own diagnosis"
    if others and not is_personal:  # on small whole numbers two may meet, and both are named
        return f"cannot be told from {', '.join(sorted(others))}"
    return ""
