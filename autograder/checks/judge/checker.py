"""Judging one exercise against one set of answers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ..explain.evidence import Evidence
from ..kinds.base import Criteria
from ..kinds.key import Key
from ..kinds.registry import kind_named
from ..manifest import Manifest
from ..suite.run import CheckRun, Suite
from ..verdict import Verdict
from ..wire.outcome import Answers


@dataclass(frozen=True)
class Checker:
    """What answers are judged against: public checks in a handout, hidden ones in the grader."""

    manifest: Manifest
    suite: Suite
    secret: str
    """Seeds the inputs that the checks draw. It is empty for the public checks."""
    evidence: Callable[[str], Evidence]
    keys: dict[str, Key]
    """For each answer that is a value."""

    def judges_form_only(self, name: str) -> bool:
        """Whether the self-check must not say if it is right, as in an exam or for a choice."""
        is_hidden = name in self.keys and self.keys[name].is_form_only
        is_secret = self.manifest.personal or self.manifest.exercises[name].is_secret
        return is_hidden or (is_secret and not self.secret)

    def judge(self, name: str, answers: Answers) -> Verdict:
        exercise, key = self.manifest.exercises[name], self.keys.get(name)
        criteria = Criteria(
            exercise,
            self.manifest,
            key,
            evidence=lambda: self.evidence(name),
            has_checks=self.suite.covers(name),
            run_checks=partial(self.run, name),
        )
        return kind_named(key.kind if key else exercise.kind).judge(criteria, answers)

    def run(self, name: str, answers: Answers) -> list[CheckRun]:
        return self.suite.run(name, answers, self.secret, self.evidence(name).objects)
