"""A student's code, wherever it runs: in a worker, or in the student's own kernel."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from ..analysis.graph import Graph, latest_steps
from ..analysis.imports import EVERYTHING
from ..analysis.steps import Step
from ..manifest import Manifest
from ..notebook.modules import graph_of
from ..notebook.script import Script
from ..verdict import NOT_ATTEMPTED, Verdict
from ..wire.outcome import Answers
from ..worker.processes import Workers
from ..worker.session import Allowance, Session
from .checker import Checker
from .example import with_example
from .forbidden import forbidden_use
from .leftover import with_leftover_stub
from .submission import Submission
from .uses import exercises_used, names_behind, with_required_uses

_LIVE_SEARCH_SECONDS = 20


class Editable(Protocol):
    """Code in which the search for a slip can try edits."""

    @property
    def steps(self) -> list[Step]:
        """The statements that have run."""

    @property
    def modules(self) -> dict[str, bytes]:
        """The student's own, by their paths."""

    def session(self, steps: list[Step], modules: dict[str, bytes]) -> Session:
        """A new one that runs these instead. The caller must close it."""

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

    @property
    def modules(self) -> dict[str, bytes]:
        return self.submission.own_modules

    def session(self, steps: list[Step], modules: dict[str, bytes]) -> Session:
        return self.submission.aside(steps, modules)

    def trials(self, request: dict[str, Any]) -> Any:
        return self.submission.answers.ask(request).get("trials")

    def edited(self, source: str, is_trial: bool = True) -> AbstractContextManager[Answers]:
        """An edit is confirmed in a second worker, which has learnt nothing from the search."""
        submission = self.submission
        session = submission.answers if is_trial else submission.witness(submission.program.steps)
        return _edited(session, source, is_trial)


class Live:
    """The notebook that a student has open. Its answers are judged in the kernel itself.

    Edited code may do anything, so it is tried in workers, which have the grader's limits. They
    run again only the statements that the answer depends on.
    """

    def __init__(
        self,
        answers: Answers,
        steps: list[Step],
        manifest: Manifest,
        modules: dict[str, bytes],
    ) -> None:
        """`steps` are all that the kernel has run so far, and `modules` the student's own."""
        self.steps, self._answers = steps, answers
        self._manifest, self.modules = manifest, modules
        self._workers: Workers | None = None
        self._searching: Session | None = None
        self._confirming: Session | None = None

    def judge(self, checker: Checker, name: str) -> Verdict:
        manifest = self._manifest
        if manifest.script and name in manifest.automatic and self._is_still_a_stub(name):
            return NOT_ATTEMPTED
        verdict = forbidden_use(manifest, name, self._graph) or checker.judge(name, self._answers)
        if verdict is NOT_ATTEMPTED:
            sources = [step.statement.source for step in self.steps if name in step.binds]
            return with_leftover_stub(manifest.exercises[name], "".join(sources[-1:]), verdict)
        return with_required_uses(manifest, name, self._latest_graph, verdict)

    def with_example(self, checker: Checker, name: str, verdict: Verdict) -> Verdict:
        return with_example(checker, name, verdict, self._answers, self._answers)

    def _is_still_a_stub(self, name: str) -> bool:
        """Whether nothing of the student's own has touched it since its stub last ran."""
        script, steps = Script(self._manifest), self.steps
        stubs = [n for n, step in enumerate(steps) if name in script.awaited_by(step.statement)]
        if not stubs:
            return False
        start = stubs[-1]
        while start and steps[start - 1].cell is steps[stubs[-1]].cell:
            start -= 1
        since = [x for x in steps[start:] if x.cell.source not in self._manifest.provided]
        return name not in script.attempted(since)

    def uses(self, name: str) -> list[str]:
        graph, manifest = self._latest_graph, self._manifest
        return exercises_used(name, lambda each: names_behind(each, graph, manifest), manifest)

    @contextmanager
    def searching(self, name: str, workers: Workers) -> Iterator[None]:
        """While this lasts, edits of that answer can be tried."""
        latest = set(latest_steps(self.steps))
        current = [x for x in self.steps if x in latest or x.statement.kind in ("import", "other")]
        # An edit may call NumPy where the answer did not.
        behind = Graph(current).steps_behind([name, "np", "numpy", EVERYTHING])
        allowance, self._workers = Allowance(_LIVE_SEARCH_SECONDS), workers
        self._searching, self._confirming = (
            Session(workers, self._manifest, behind, allowance, {}, self.modules) for _ in range(2)
        )
        with closing(self._searching), closing(self._confirming):
            yield

    def session(self, steps: list[Step], modules: dict[str, bytes]) -> Session:
        assert self._workers
        allowance = Allowance(_LIVE_SEARCH_SECONDS)
        return Session(self._workers, self._manifest, steps, allowance, {}, modules)

    def trials(self, request: dict[str, Any]) -> Any:
        assert self._searching
        return self._searching.ask(request).get("trials")

    def edited(self, source: str, is_trial: bool = True) -> AbstractContextManager[Answers]:
        session = self._searching if is_trial else self._confirming
        assert session
        return _edited(session, source, is_trial)

    @cached_property
    def _graph(self) -> Graph:
        return graph_of(self.steps, self.modules)

    @cached_property
    def _latest_graph(self) -> Graph:
        """A kernel has also run every earlier try at an answer, and those use nothing now."""
        return graph_of(latest_steps(self.steps), self.modules)


@contextmanager
def _edited(session: Session, source: str, is_trial: bool) -> Iterator[Answers]:
    session.edit(source, is_trial)
    try:
        yield session
    finally:
        session.edit("")
