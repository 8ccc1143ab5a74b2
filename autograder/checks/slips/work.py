"""Where a student's code can be tried: in a worker, or in their own kernel."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

from ..analysis.steps import Step
from ..judge.submission import Submission
from ..wire.outcome import Answers, Namespace
from ..worker.trials import in_place, run_trials


class Work(Protocol):
    @property
    def steps(self) -> list[Step]:
        """Those that have run."""

    def trials(self, request: dict[str, Any]) -> Any:
        """What `run_trials` makes of a request, or None if the worker is lost."""

    def edited(self, source: str, is_trial: bool = True) -> AbstractContextManager[Answers]:
        """The answers once `source` has run. In a trial they may run only so many lines."""


@dataclass(frozen=True)
class Saved:
    """Try it only once every mark is settled: the search tells a worker which results are right."""

    submission: Submission

    @property
    def steps(self) -> list[Step]:
        failed = self.submission.answers.history.failures
        return [step for step in self.submission.program.steps if step not in failed]

    def trials(self, request: dict[str, Any]) -> Any:
        return self.submission.answers.ask(request).get("trials")

    @contextmanager
    def edited(self, source: str, is_trial: bool = True) -> Iterator[Answers]:
        """What is no trial runs in a worker that has learnt nothing from the search."""
        submission = self.submission
        session = submission.answers if is_trial else submission.witness(submission.program.steps)
        session.edit(source, is_trial)
        try:
            yield session
        finally:
            session.edit("")


@dataclass(frozen=True)
class Live:
    names: dict[str, Any]
    steps: list[Step]

    def trials(self, request: dict[str, Any]) -> Any:
        return run_trials(self.names, request)

    @contextmanager
    def edited(self, source: str, is_trial: bool = True) -> Iterator[Answers]:
        with in_place(self.names, source, is_trial):
            yield Namespace(self.names)
