"""A simpler search, which tries single edits and runs the real checks on each.

It is for checks that use a student's objects, or pass in functions of their own. Such calls cannot
be recorded and replayed, as `search.py` needs.
"""

from collections.abc import Iterator

from ..judge.checker import Checker
from ..judge.work import Editable
from .edits.code import Setting
from .edits.small import small_edits
from .search import Version

_MAX_MESSAGES = 8000
"""The budget for one answer, in messages between the checks and the student's code."""


def passing_edits(
    work: Editable,
    checker: Checker,
    name: str,
    order: list[int],
    prelude: str,
    source: str,
    setting: Setting,
    max_tries: int = 600,
) -> Iterator[Version]:
    """Yield the versions of `source` that are one edit away, and pass every check of `name`.

    `order` lists the positions of the checks, in the order to run them. An edit is dropped at the
    first check that it fails. `prelude` is source to run before each version.
    """
    edits = small_edits(source, setting).values()
    expected, budget = checker.evidence(name).objects, _MAX_MESSAGES
    for change in list(edits)[:max_tries]:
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
