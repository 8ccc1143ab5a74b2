"""Where a student's code can be tried: in a worker, or in their own kernel."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

from ..data.outcome import Answers, Namespace
from ..judge.checker import Checker
from ..judge.submission import Submission
from ..notebook.cells import Cell
from ..notebook.program import Step, steps_of
from ..worker.trials import borrowed, metered, run_trials


class Work(Protocol):
    @property
    def steps(self) -> list[Step]:
        """Those that have run."""

    def trials(self, request: dict[str, Any]) -> Any:
        """What `run_trials` makes of a request, or None if the worker is lost."""

    def edited(self, source: str) -> AbstractContextManager[Answers]:
        """The answers once `source` has run, with a limit on the lines that they may run."""

    def passes(self, name: str, source: str, checkers: list[Checker]) -> bool:
        """Whether the answer passes once `source` has run after everything else."""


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
    def edited(self, source: str) -> Iterator[Answers]:
        self.submission.answers.edit(source)
        try:
            yield self.submission.answers
        finally:
            self.submission.answers.edit("")

    def passes(self, name: str, source: str, checkers: list[Checker]) -> bool:
        """In a new worker, which has learnt nothing from the search."""
        session = self.submission.followed_by(steps_of(Cell(True, source, 0)))
        try:
            return all(each.judge(name, session).state == "passed" for each in checkers)
        finally:
            session.close()


@dataclass(frozen=True)
class Live:
    names: dict[str, Any]
    steps: list[Step]

    def trials(self, request: dict[str, Any]) -> Any:
        return run_trials(self.names, request)

    @contextmanager
    def edited(self, source: str) -> Iterator[Answers]:
        with metered(self.names, source):
            yield Namespace(self.names)

    def passes(self, name: str, source: str, checkers: list[Checker]) -> bool:
        with borrowed(self.names, source, source):
            answers = Namespace(self.names)
            return all(each.judge(name, answers).state == "passed" for each in checkers)
