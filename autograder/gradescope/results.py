"""Gradescope's `results.json`. Whatever is not marked visible waits until grades are published."""

from typing import Any

from ..course.lateness import Lateness, after_penalty
from ..records import Answer, Result

Json = dict[str, Any]


def graded(public: Result, hidden: Result, notes: list[str], late: Lateness) -> Json:
    """Nothing visible comes from `hidden`: even its notes can repeat a hidden input."""
    automatic = {name: each for name, each in hidden.exercises.items() if each.state != "written"}
    earned = sum(each.score or 0 for each in automatic.values())
    penalty = late.penalty(earned)
    tests = [_visible("Your file", [*notes, *public.notes, late.note, _WHAT_COUNTS])]
    tests += [_first_look(name, answer) for name, answer in public.exercises.items()]
    tests += [
        _test(name, _explanation(answer), score=answer.score, max_score=answer.max_score)
        for name, answer in automatic.items()
    ]
    remarks = [note for note in hidden.notes if note not in public.notes]
    if penalty:
        remarks.append(f"The exercises earned {earned:g}, less a late penalty of {penalty:g}.")
    if remarks:
        tests.append(_test("Notes on your marks", remarks))
    staff = hidden.model_dump(include={"status", "attention", "unprotected"})
    return _results(after_penalty(earned, penalty), tests, staff | {"late_penalty": penalty})


def unreadable(cause: str) -> Json:
    """Gradescope insists on a number, so the student is told at once that it is not a mark."""
    lines = [
        f"The submission could not be read: {cause}.",
        "The 0 is not a mark. Submit your saved notebook again, or contact your instructor.",
    ]
    return _results(0, [_visible("NOT GRADED", lines, status="failed")], {"status": "unreadable"})


_WHAT_COUNTS = (
    "The public checks carry no marks. Marks come from hidden checks, and appear when your "
    "instructor publishes them."
)


def _first_look(name: str, answer: Answer) -> Json:
    if answer.state == "written":
        text = answer.messages or [answer.source or "Not attempted."]
        return _visible(f"Written answer, marked by hand: {name}", text)
    status = "passed" if answer.state == "passed" else "failed"
    return _visible(f"Public checks: {name}", _explanation(answer), status=status)


def _explanation(answer: Answer) -> list[str]:
    checks = "\n".join(f"{'ok' if passed else 'no'}  {label}" for label, passed in answer.checks)
    return [*answer.messages, checks]


def _visible(name: str, paragraphs: list[str], **fields: Any) -> Json:
    return _test(name, paragraphs, **fields) | {"visibility": "visible"}


def _test(name: str, paragraphs: list[str], **fields: Any) -> Json:
    return {
        "name": name,
        "output": "\n\n".join(filter(None, paragraphs)),
        "output_format": "text",  # it quotes the student, so it is never HTML
        "visibility": "after_published",
        **fields,
    }


def _results(score: float, tests: list[Json], staff: Json) -> Json:
    return {
        "score": score,
        "visibility": "after_published",
        "stdout_visibility": "hidden",
        "tests": tests,
        "extra_data": staff,
    }
