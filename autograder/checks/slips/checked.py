"""The search where checks use objects or callbacks, so that each edit must face the checks."""

from collections.abc import Iterator

from ..judge.checker import Checker
from ..judge.work import Editable
from .edits.code import Setting
from .edits.small import small_edits
from .search import Version

_MESSAGES = 8000
"""Between the checks and the student's code, for one answer."""


def passing_edits(
    work: Editable,
    checker: Checker,
    name: str,
    order: list[int],
    prelude: str,
    source: str,
    setting: Setting,
    most: int = 600,
) -> Iterator[Version]:
    """The versions, one edit away, that pass every check. They are run in this `order`."""
    edits = small_edits(source, setting).values()
    expected, budget = checker.evidence(name).objects, _MESSAGES
    for change in list(edits)[:most]:
        version = Version(source).then(change)
        with work.edited(prelude + version.source) as answers:
            budget += answers.lent.messages
            runs = (
                checker.suite.run_one(name, n, answers, checker.secret, expected) for n in order
            )
            run = next((each for each in runs if each.error), None)
            budget -= answers.lent.messages
        if run is None:
            yield version
        elif budget < 0 or (run.last.error and run.last.error.kind == "Stopped"):
            return
