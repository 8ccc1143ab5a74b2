"""A student's code, wherever it runs: in a worker, or in the student's own kernel."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

from ..analysis.graph import Graph, latest_steps
from ..analysis.steps import Step
from ..manifest import Manifest
from ..notebook.modules import graph_of
from ..verdict import Verdict
from ..wire.outcome import Answers, Namespace
from ..worker.trials import in_place, run_trials
from .checker import Checker
from .forbidden import forbidden_use
from .submission import Submission
from .uses import exercises_used, names_behind


class Editable(Protocol):
    """Code in which the search for a slip can try edits."""

    @property
    def steps(self) -> list[Step]:
        """The statements that have run."""

    def trials(self, request: dict[str, Any]) -> Any:
        """What `run_trials` makes of a request, or None if the worker is lost."""

    def edited(self, source: str, is_trial: bool = True) -> AbstractContextManager[Answers]:
        """The answers once `source` has run. In a trial they may run only so many lines."""


class Work(Editable, Protocol):
    """A student's answers to a whole assignment."""

    def judge(self, checker: Checker, name: str) -> Verdict:
        """The verdict on one answer, by its checks and by what the exercise forbids."""

    def uses(self, name: str) -> list[str]:
        """The other exercises that this answer is built on."""


@dataclass(frozen=True)
class Saved:
    """A saved notebook, which runs in workers."""

    submission: Submission

    def judge(self, checker: Checker, name: str) -> Verdict:
        return self.submission.judge(checker, name)

    def uses(self, name: str) -> list[str]:
        return self.submission.uses(name)

    @property
    def steps(self) -> list[Step]:
        failed = self.submission.answers.history.failures
        return [step for step in self.submission.program.steps if step not in failed]

    def trials(self, request: dict[str, Any]) -> Any:
        return self.submission.answers.ask(request).get("trials")

    @contextmanager
    def edited(self, source: str, is_trial: bool = True) -> Iterator[Answers]:
        """An edit is confirmed in a second worker, which has learnt nothing from the search."""
        submission = self.submission
        session = submission.answers if is_trial else submission.witness(submission.program.steps)
        session.edit(source, is_trial)
        try:
            yield session
        finally:
            session.edit("")


@dataclass(frozen=True)
class InProcess:
    """Code that has run in this process, and left these `names`."""

    names: dict[str, Any]
    steps: list[Step]

    def trials(self, request: dict[str, Any]) -> Any:
        return run_trials(self.names, request)

    @contextmanager
    def edited(self, source: str, is_trial: bool = True) -> Iterator[Answers]:
        with in_place(self.names, source, is_trial):
            yield Namespace(self.names)


@dataclass(frozen=True)
class Live(InProcess):
    """The notebook that a student has open. Its steps are all that its kernel has run so far."""

    answers: Answers
    manifest: Manifest
    modules: Mapping[str, bytes] = field(default_factory=dict)

    def judge(self, checker: Checker, name: str) -> Verdict:
        return forbidden_use(self.manifest, name, self._graph) or checker.judge(name, self.answers)

    def uses(self, name: str) -> list[str]:
        graph, manifest = self._latest_graph, self.manifest
        return exercises_used(name, lambda each: names_behind(each, graph, manifest), manifest)

    @cached_property
    def _graph(self) -> Graph:
        return graph_of(self.steps, self.modules)

    @cached_property
    def _latest_graph(self) -> Graph:
        """A kernel has also run every earlier try at an answer, and those use nothing now."""
        return graph_of(latest_steps(self.steps), self.modules)
