"""From what a notebook's cells did to a mark for each graded one, by nbgrader's rules."""

import re
from collections.abc import Iterator

from ...checks.analysis.steps import Cell, steps_of
from ...checks.notebook.modules import graph_of
from ...checks.verdict import Slip
from ...files import digest
from ...records import Answer
from ..behind import code_behind
from .align import Placed, written_answer
from .explain import Explainer
from .master import Master
from .run import Ran

_MISREAD = re.compile(r"(np\.)?False_?|(np\.\w+|tensor|array)\(-?[\d.]+\)|<ExitCode\.(?!OK).*")
_MISSING = "The notebook was not handed in."


def answers(
    placed: list[Placed], ran: dict[Placed, Ran], ignored_stderr: str, files: dict[str, bytes]
) -> Iterator[tuple[Placed, Answer, str]]:
    """Each graded cell and its answer, and any reason for a person to look at it."""
    work: list[Placed] = []
    is_tested = False
    for index, cell in enumerate(placed):
        if cell.is_students and cell.is_code:
            # Code that is marked by hand is no part of the next question's answer.
            is_tested |= cell.role != "own" and any(each.role == "written" for each in work)
            work, is_tested = [*([] if is_tested else work), cell], False
        if cell.master is None:
            continue
        points, doubt = cell.master.points, ""
        if cell.role == "test":
            is_tested = True
            answer, doubt = _test(cell, points, Explainer(ran, files), work, ignored_stderr)
        elif cell.role == "written":
            answer = _by_hand(points, written_answer(placed, index), cell.is_code)
            if cell.is_code:
                shown = [
                    (x.get("text"), x.get("data"), x.get("evalue"))
                    for x in ran.get(cell, Ran()).outputs
                ]
                answer = answer.model_copy(update={"output": digest(repr(shown))})
        elif cell.role == "task":  # which may be about anything in the notebook
            everything = "\n\n".join(each.source for each in placed if each.is_edited)
            answer = _by_hand(points, everything or "(The notebook is as it was handed out.)")
        else:
            continue
        if answer.source and not answer.is_prose:
            above = placed if cell.role == "task" else placed[: index + 1]
            answer = answer.model_copy(update={"uses": _uses(answer.source, above, files)})
        yield cell, answer, doubt


def _uses(source: str, placed: list[Placed], files: dict[str, bytes]) -> str:
    """Locked cells link the student's code together, and are not theirs."""
    steps = {x: steps_of(Cell(True, x.source, n)) for n, x in enumerate(placed, 1) if x.is_code}
    locked = {step for x, own in steps.items() if x.role in ("locked", "test") for step in own}
    modules = {path: data for path, data in files.items() if path.endswith(".py")}
    graph = graph_of([step for own in steps.values() for step in own], modules)
    return code_behind(source, graph, files, not_theirs=locked)


def not_handed_in(master: Master) -> Iterator[tuple[str, Answer]]:
    for cell in master.cells:
        if cell.role == "test":
            nothing = {"score": 0, "max_score": cell.points, "messages": [_MISSING]}
            yield cell.name, Answer.model_validate({"state": "not_attempted", **nothing})
        elif cell.role in ("written", "task"):
            yield cell.name, _by_hand(cell.points, "")


def _by_hand(points: float, source: str, is_code: bool = True) -> Answer:
    return Answer(state="written", score=None, max_score=points, source=source, is_code=is_code)


def complaint(ran: Ran, ignored: str) -> tuple[int, str] | None:
    """Return the first line and text on standard error that `IgnorePattern` does not remove."""
    return next((x for x in ran.complaints if not (ignored and re.search(ignored, x[1]))), None)


def _test(
    test: Placed, points: float, explain: Explainer, work: list[Placed], ignored: str
) -> tuple[Answer, str]:
    ran, score, doubt = explain.ran[test], 0.0, ""
    slips: list[Slip] = []
    if ran.error:
        messages, slips = explain.error(test, work)
    elif said := complaint(ran, ignored):
        messages = [explain.complaint(test, *said)]
    else:
        score, doubt = _credit(ran.value, points)
        messages = [f"The test gave {score:g} of its {points:g} points."] * (score < points)
    is_blank = bool(work and messages) and not score and not any(x.is_edited for x in work)
    answer = Answer(
        state="not_attempted" if is_blank else "failed" if messages else "passed",
        score=score,
        max_score=points,
        messages=["Not attempted."] if is_blank else messages,
        slips=[] if is_blank else slips,
        source="\n\n".join(each.source for each in work if each.is_edited),
        behaviour=(": ".join(filter(None, ran.error[:2])) or "".join(messages))[:100],
    )
    return answer, doubt


def _credit(value: str | None, points: float) -> tuple[float, str]:
    """A test that ends in a plain number gives that many points. Any other end gives them all."""
    doubt = f"ended in {value}, which is no partial credit, so it has full marks. Is that meant?"
    try:
        number = float(value or "")
    except ValueError:
        return points, doubt if _MISREAD.fullmatch(value or "") else ""
    return (number, "") if 0 <= number <= points else (points, doubt)


def unanswered(placed: list[Placed]) -> Iterator[str]:
    """The solution cells that were left as they were handed out."""
    for index, cell in enumerate(placed):
        if cell.master and cell.role in ("answer", "written") and not written_answer(placed, index):
            yield cell.master.name
