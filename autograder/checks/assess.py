"""From a student's work to a verdict on each answer: judge it, blame a helper, find the slip.

`check`, `pytest` and the grader all come through here. They differ only in where the code runs,
and in what is done about an answer that builds on a wrong one.
"""

from collections.abc import Callable
from dataclasses import replace

from .judge.checker import Checker
from .judge.work import Work
from .slips.finder import Finder
from .verdict import Verdict, listing

Blame = Callable[["Assessment", str, list[str]], Verdict]
"""Given a failed answer's name and the wrong answers that it uses, if any, its final verdict."""


def point_to_helpers(assessment: "Assessment", name: str, helpers: list[str]) -> Verdict:
    """Tell the student to start with the helpers, since any other advice might be false."""
    verdict = assessment.own(name)
    if not helpers or any(each.id == "forbidden" for each in verdict.diagnoses):
        return verdict
    message = f"It uses {listing(helpers)}, which does not pass yet. Put that right first."
    return replace(verdict, diagnoses=[], messages=[message], example=None)


class Assessment:
    """One student's answers. Each is judged when it is first needed, and only once."""

    def __init__(
        self,
        work: Work,
        checker: Checker,
        finder: Finder | None = None,
        blame: Blame = point_to_helpers,
    ) -> None:
        """Give a `finder` to share its results between the students of a class."""
        self._work, self._checker, self._blame = work, checker, blame
        self._finder = finder or Finder(checker)
        self._own: dict[str, Verdict] = {}
        self._final: dict[str, Verdict] = {}

    def own(self, name: str) -> Verdict:
        """The verdict on an answer as it stands, with the student's own helpers."""
        if name not in self._own:
            self._own[name] = self._work.judge(self._checker, name)
        return self._own[name]

    def verdict(self, name: str) -> Verdict:
        """The verdict once the wrong answers that this one uses have been blamed."""
        if name not in self._final:
            verdict = self.own(name)
            if verdict.state == "failed" and not self._checker.judges_form_only(name):
                verdict = self._blame(self, name, self._wrong_helpers(name))
            self._final[name] = verdict
        return self._final[name]

    def with_slips(self, names: list[str]) -> dict[str, Verdict]:
        """The verdicts, each with the line of its slip if one is found.

        An answer that uses a wrong one is searched only if that one is among `names` too. Ask
        for every mark first: the search lets a worker learn which results are right.
        """
        verdicts = {name: self.verdict(name) for name in names}
        if all(map(self._checker.judges_form_only, names)):
            return verdicts
        searched = {
            name: verdict
            for name, verdict in verdicts.items()
            if verdict.state != "failed" or set(self._wrong_helpers(name)) <= verdicts.keys()
        }
        return verdicts | self._finder.explain(self._work, searched)

    def _wrong_helpers(self, name: str) -> list[str]:
        return [other for other in self._work.uses(name) if self.own(other).state != "passed"]
