"""A saved notebook, judged by the rules that the self-check and the grader share."""

import difflib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..analysis.graph import Graph
from ..analysis.statements import made_idle
from ..analysis.steps import Cell, Step
from ..manifest import Manifest
from ..notebook.cells import assignments_named
from ..notebook.modules import graph_of
from ..notebook.program import build_program, reusing_names, up_to
from ..verdict import NOT_ATTEMPTED, Verdict
from ..wire.outcome import Failure
from ..worker.channel import weight
from ..worker.processes import Workers
from ..worker.session import Allowance, Session
from .checker import Checker
from .forbidden import forbidden_use
from .uses import exercises_used, names_behind

_MAX_NOTES = 20


class Submission:
    def __init__(
        self,
        cells: list[Cell],
        manifest: Manifest,
        workers: Workers,
        modules: dict[str, bytes] | None = None,
    ) -> None:
        """`modules` are the student's own modules, by their paths beside the notebook."""
        self.cells, self.manifest, self._workers = cells, manifest, workers
        self.modules = {
            path: made_idle(code.decode("latin-1")).encode("latin-1")
            for path, code in (modules or {}).items()
        }
        self.program = build_program(cells, manifest)
        self.allowance = Allowance(manifest.limits["submission_seconds"])
        self._sessions: dict[Any, Session] = {}
        self._shown: Session | None = None
        self._graphs: dict[tuple[Step, ...], Graph] = {}
        self._allowed_for: list[str] = []
        self.doubts: dict[str, str] = {}
        """For a person: the answers that lose marks to a statement which may be an accident."""
        self.answers = self._session(self.program.steps, {})

    def __enter__(self) -> "Submission":
        return self

    def __exit__(self, *error: object) -> None:
        for session in filter(None, [*self._sessions.values(), self._shown]):
            session.close()

    def judge(
        self,
        checker: Checker,
        name: str,
        stand_ins: dict[str, Any] | None = None,
    ) -> Verdict:
        """As Run All leaves it, unless a statement beside the answer makes it crash.

        Only errors decide between two runs of the notebook. If marks did, each would be a guess.
        """

        if self._is_untouched(name):  # a class's stub may already pass a check
            return NOT_ATTEMPTED
        steps, how = self.program.steps, ""
        verdict, errors = self._judged(checker, name, steps, stand_ins or {})
        for others, without in self._accidents(name) if errors or verdict.fraction < 1 else []:
            other, fewer = self._judged(checker, name, others, stand_ins or {})
            if fewer < errors and other.crashed < 1:
                steps, verdict, errors, how = others, other, fewer, without
                self.doubts.pop(name, None)
            elif other.fraction > verdict.fraction:
                self.doubts[name] = f"`{name}` would earn more {without}."
            if verdict.state == "passed" and not errors:
                break
        if how:
            self._allowed_for.append(f"`{name}` was judged {how}.")
        is_shown = verdict.example and checker.secret and not stand_ins
        if is_shown and not self._session(steps, {}).is_stopped(name):
            verdict = checker.with_example_from(self.witness(steps), name, verdict)
        return self._explained(name, verdict) if verdict.state == "not_attempted" else verdict

    def _judged(
        self, checker: Checker, name: str, steps: list[Step], stand_ins: dict[str, Any]
    ) -> tuple[Verdict, float]:
        """The verdict after these steps, and how much went wrong on the way to it."""
        session = self._session(steps, stand_ins)
        session.room[name] = 4 * weight(checker.evidence(name).results)
        if checker.suite.covers(name):  # each answer as Run All left it, before a call can alter it
            for each in self.manifest.automatic:
                session.value(each)
        verdict, failures = checker.judge(name, session), session.history.failures
        if used := forbidden_use(self.manifest, name, self._graph(steps), failures, stand_ins):
            verdict = replace(used, value=verdict.value, crashed=verdict.crashed)
        if not self.manifest.exercises[name].is_value:
            return verdict, verdict.crashed
        # A statement that was to set a value has still failed if it is left out.
        ran = set(steps) - failures.keys()
        failed = [s for s in self.answers.history.failures if name in s.statement.names.writes]
        return verdict, verdict.crashed + sum(step not in ran for step in failed)

    def witness(self, steps: list[Step]) -> Session:
        """Code may keep the hidden inputs, and give them back as its result or error.

        So what feedback shows comes from a worker that is given only the checks that are shown.
        """
        if self._shown is None or self._shown.steps != steps:
            if self._shown:
                self._shown.close()
            allowance = replace(self.allowance)  # its time is not taken from other answers
            self._shown = Session(self._workers, self.manifest, steps, allowance, {}, self.modules)
            self._shown.room = self.answers.room
        return self._shown

    def errors(self, name: str) -> list[Failure]:
        """Those met in running an answer, and in the statements that it needs."""
        reads, failures = self._reads(name), self.answers.history.failures
        needed = [
            each
            for step, each in failures.items()
            if step.binds & reads or name in step.statement.names.writes
        ]
        return self.answers.errors.get(name, []) + needed

    def definition(self, name: str) -> Step | None:
        """The statement that is an exercise's answer, if one ran."""
        return self.answers.history.definitions.get(name)

    @property
    def seconds_left(self) -> float:
        return self.allowance.seconds - sum(x.seconds_used for x in self._sessions.values())

    def uses(self, name: str) -> list[str]:
        """The other exercises that this answer is built on, and that are not built on it."""
        return exercises_used(name, self._reads, self.manifest)

    def source(self, name: str) -> str:
        """The statement that is the answer, or the last attempt at it."""
        attempts = [step for step in self.program.steps if name in step.binds]
        step = self.definition(name) or (attempts[-1] if attempts else None)
        return step.statement.source if step else ""

    def notes(self) -> list[str]:
        """For the student: each accident that was forgiven, and each statement that was skipped."""
        notes = self.program.notes + self.answers.history.notes + self._allowed_for
        notes += [f"{doubt} What Run All leaves is the answer." for doubt in self.doubts.values()]
        for step, failure in self.answers.history.failures.items():
            if failure.kind == "Skipped":
                notes.append(f"Skipped {failure.text} in {step.where()}.")
            elif (
                failure.kind != "NotImplementedError"
                and step.cell.source not in self.manifest.provided
            ):
                if failure.where == step.where():
                    failure = replace(failure, where="")
                notes.append(f"Skipped {step.where()}: {failure}")
        notes = list(dict.fromkeys(notes))
        if len(notes) > _MAX_NOTES:
            notes[_MAX_NOTES:] = [f"There are {len(notes) - _MAX_NOTES} more notes like these."]
        return notes

    def other_assignment(self) -> str:
        """The assignment that this notebook's first cell names, if it is not this one."""
        named = assignments_named(self.cells)
        return "" if not named or self.manifest.name in named else named[0]

    def _graph(self, steps: list[Step]) -> Graph:
        """The graph of these steps and the student's modules, which the lesson's own are not."""
        if (key := tuple(steps)) not in self._graphs:
            given = self._workers.files
            own = {path: data for path, data in self.modules.items() if data != given.get(path)}
            self._graphs[key] = graph_of(steps, own)
        return self._graphs[key]

    def _is_untouched(self, name: str) -> bool:
        source = self.source(name)
        return source.startswith(("class ", "@")) and source in self.manifest.exercises[name].stub

    def _accidents(self, name: str) -> Iterator[tuple[list[Step], str]]:
        """The notebook without each kind of statement that can break this answer by accident."""
        steps, definition = self.program.steps, self.definition(name)
        if definition and self._may_have_changed(name, definition):
            why = "before a later statement changes it or something that it uses"
            yield up_to(definition, steps), f"as it stood after {definition.where()}, {why}"
        reads, definitions = self._reads(name) - {name}, self.answers.history.definitions.values()
        reusers = [s for s in reusing_names(steps) if s.binds & reads and s not in definitions]
        # One name may have been taken on purpose, and another by accident.
        by_name = [[s for s in reusers if each in s.binds] for each in sorted(reads)]
        for group in list(dict.fromkeys(map(tuple, filter(None, [reusers, *by_name]))))[:4]:
            why = "which gives a name that it needs to something else"
            yield [s for s in steps if s not in group], f"without {group[0].where()}, {why}"

    def _explained(self, name: str, verdict: Verdict) -> Verdict:
        """Why an answer that the student did write counts as not attempted."""
        if name in self.program.attempted:
            if "raise NotImplementedError" not in self.source(name):
                return verdict
            return replace(verdict, messages=["It still reaches `raise NotImplementedError`."])
        steps = [s for s in self.program.steps if s.cell.source not in self.manifest.provided]
        others = {n.lower(): n for s in steps for n in s.binds if n not in self.manifest.exercises}
        for near in difflib.get_close_matches(name.lower(), others, n=1, cutoff=0.88):
            message = f"Not attempted. Answers are found by name: did you call it `{others[near]}`?"
            return replace(verdict, messages=[message])
        return verdict

    def _session(self, steps: list[Step], stand_ins: dict[str, Any]) -> Session:
        key = (*steps, *sorted((name, id(each)) for name, each in stand_ins.items()))
        if key not in self._sessions:
            for other in list(self._sessions.values())[1:]:
                other.close()  # so that a submission has few workers at once
            self._sessions[key] = Session(
                self._workers, self.manifest, steps, self.allowance, stand_ins, self.modules
            )
        return self._sessions[key]

    def _reads(self, name: str) -> set[str]:
        """Where an exercise's name is reused for something else, only its definition counts."""
        definitions = self.answers.history.definitions
        functions = {n for n in definitions if self.manifest.exercises[n].is_function}
        steps = [
            step
            for step in self.program.steps
            if all(definitions[bound] is step for bound in step.binds & functions)
        ]
        return names_behind(name, self._graph(steps), self.manifest)

    def _may_have_changed(self, name: str, definition: Step) -> bool:
        if self.answers.history.last_bound[name] is not definition:
            return True
        steps, reads = self.program.steps, self._reads(name)
        is_value = self.manifest.exercises[name].is_value
        for step in steps[steps.index(definition) + 1 :]:
            names = step.statement.names
            if reads & names.writes or "*" in names.binds:
                return True
            if is_value and step.statement.kind == "other" and name in names.reads:
                return True  # a function that it was given to may have altered it
        return False
