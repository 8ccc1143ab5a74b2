"""Judges the answers in a saved notebook, by rules that the self-check and the grader share."""

import difflib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..analysis.graph import Graph
from ..analysis.statements import made_idle
from ..analysis.steps import Cell, Step, steps_of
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
from .example import with_example
from .forbidden import forbidden_use
from .leftover import with_leftover_stub
from .uses import exercises_used, names_behind, with_required_uses

_FILE_ERRORS = ("FileNotFoundError", "OSError")
_MAX_NOTES = 20
"""A badly broken notebook could get a note for every statement, which nobody would read."""


class Submission:
    """Holds one student's notebook and the workers that run it. Use it in a `with` block."""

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
        self._witness_session: Session | None = None
        self._graphs: dict[tuple[Step, ...], Graph] = {}
        self._forgiven_notes: list[str] = []
        self.doubts: dict[str, str] = {}
        """This has a message for each answer that loses marks to what may be an accident.

        The grader flags these for review.
        """
        self.answers = self._session(self.program.steps, {})
        """This session runs the whole notebook, with no stand-ins."""

    def __enter__(self) -> "Submission":
        return self

    def __exit__(self, *error: object) -> None:
        for session in filter(None, [*self._sessions.values(), self._witness_session]):
            session.close()

    def judge(
        self,
        checker: Checker,
        name: str,
        stand_ins: dict[str, Any] | None = None,
    ) -> Verdict:
        """Judge an answer as it stands after Run All, with `stand_ins` for any of its helpers.

        If another statement seems to break the answer by accident, the notebook is also run without
        it. That run counts only if it has fewer errors, and never because it earns more marks.
        Otherwise a student could write several guesses, and be marked on the best.
        """

        if self._is_untouched(name):  # a class's stub may already pass a check
            return NOT_ATTEMPTED
        if self.manifest.script and name not in self.program.attempted:
            return self._explain_not_attempted(name, NOT_ATTEMPTED)
        steps, how = self.program.steps, ""
        verdict, errors = self._judge_steps(checker, name, steps, stand_ins or {})
        alternatives = self._without_accidents(name) if errors or verdict.fraction < 1 else []
        for other_steps, left_out in alternatives:
            other_verdict, other_errors = self._judge_steps(
                checker, name, other_steps, stand_ins or {}
            )
            if other_errors < errors and other_verdict.crashed < 1:
                steps, verdict, errors, how = other_steps, other_verdict, other_errors, left_out
                self.doubts.pop(name, None)
            elif other_verdict.fraction > verdict.fraction:
                self.doubts[name] = f"`{name}` would earn more {left_out}."
            if verdict.state == "passed" and not errors:
                break
        if how:
            self._forgiven_notes.append(f"`{name}` was judged {how}.")
        if verdict.example and not stand_ins:
            marked = self._session(steps, {})
            if not marked.is_stopped(name):  # an example would take the whole limit again
                verdict = with_example(checker, name, verdict, marked, self.witness(steps))
        if verdict.state == "not_attempted":
            return self._explain_not_attempted(name, verdict)
        return verdict

    def _judge_steps(
        self, checker: Checker, name: str, steps: list[Step], stand_ins: dict[str, Any]
    ) -> tuple[Verdict, float]:
        """Return the verdict after running these steps, and a measure of the errors on the way."""
        session = self._session(steps, stand_ins)
        # A right answer must always fit, so allow a few times the size of the reference's results.
        session.room[name] = 4 * weight(checker.evidence(name).results)
        # Read and cache every answer first, before a check's calls can change it.
        if checker.suite.covers(name):
            for each in self.manifest.automatic:
                session.value(each)
        verdict, failures = checker.judge(name, session), session.history.failures
        if used := forbidden_use(self.manifest, name, self._graph(steps), failures, stand_ins):
            verdict = replace(used, value=verdict.value, crashed=verdict.crashed)
        if not self.manifest.exercises[name].is_value:
            verdict = with_required_uses(self.manifest, name, self._graph(steps), verdict)
            return verdict, verdict.crashed
        # A statement that was to set a value has still failed if it is left out.
        ran = set(steps) - failures.keys()
        failed = [s for s in self.answers.history.failures if name in s.statement.names.writes]
        return verdict, verdict.crashed + sum(step not in ran for step in failed)

    def witness(self, steps: list[Step]) -> Session:
        """Return a separate session for the examples whose results the student will be shown.

        A student's code could store the hidden inputs, and reveal them in a later result or error.
        So what feedback shows comes from a worker that is given no input that gives marks.
        """
        if self._witness_session is None or self._witness_session.steps != steps:
            if self._witness_session:
                self._witness_session.close()
            allowance = replace(self.allowance)  # its time is not taken from other answers
            self._witness_session = Session(
                self._workers, self.manifest, steps, allowance, {}, self.modules
            )
            self._witness_session.room = self.answers.room
        return self._witness_session

    def aside(self, steps: list[Step], modules: dict[str, bytes]) -> Session:
        """Return a session for other code than the student's own, which the caller must close."""
        return Session(self._workers, self.manifest, steps, replace(self.allowance), {}, modules)

    @property
    def own_modules(self) -> dict[str, bytes]:
        """Those that are not just the handout's, unchanged."""
        given = self._workers.files
        return {path: data for path, data in self.modules.items() if data != given.get(path)}

    def errors(self, name: str) -> list[Failure]:
        """Return the errors raised by an answer, and by the statements that it needs."""
        reads, failures = self._names_needed(name), self.answers.history.failures
        needed = [
            each
            for step, each in failures.items()
            if step.binds & reads or name in step.statement.names.writes
        ]
        return self.answers.errors.get(name, []) + needed

    def denied(self, name: str) -> str:
        """Return something that the sandbox denied, and that this answer may have needed."""
        reads, denied = self._names_needed(name) | {name}, self.answers.denied
        # A download or a shell command may have been meant to make the file that is missing.
        lacks_a_file = any(each.family in _FILE_ERRORS for each in self.errors(name))
        for key, what in denied.items():
            if key == name or (isinstance(key, Step) and (lacks_a_file or key.binds & reads)):
                return what
        return next((str(x) for x in self.errors(name) if x.family == "PermissionError"), "")

    def definition(self, name: str) -> Step | None:
        """Return the step that counts as an exercise's answer, or None if no step defined it."""
        return self.answers.history.definitions.get(name)

    @property
    def seconds_left(self) -> float:
        return self.allowance.seconds - sum(x.seconds_used for x in self._sessions.values())

    def uses(self, name: str) -> list[str]:
        """Return the other exercises that this answer depends on, unless they depend on it too."""
        return exercises_used(name, self._names_needed, self.manifest)

    def source(self, name: str) -> str:
        """Return the code of the answer's statement, or else of the last attempt at it."""
        attempts = [step for step in self.program.steps if name in step.binds]
        step = self.definition(name) or (attempts[-1] if attempts else None)
        return step.statement.source if step else ""

    def notes(self) -> list[str]:
        """Return notes for the student on forgiven accidents and on skipped statements."""
        notes = self.program.notes + self.answers.history.notes + self._forgiven_notes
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
        """Return the assignment that the set-up cell names if it is not this one, or else ""."""
        named = assignments_named(self.cells)
        return "" if not named or self.manifest.name in named else named[0]

    def _graph(self, steps: list[Step]) -> Graph:
        """Return the graph of these steps and the student's modules, less unchanged given ones."""
        if (key := tuple(steps)) not in self._graphs:
            self._graphs[key] = graph_of(steps, self.own_modules)
        return self._graphs[key]

    def _is_untouched(self, name: str) -> bool:
        """Return whether the answer is a class or decorated definition that is still the stub."""
        source = self.source(name)
        return source.startswith(("class ", "@")) and source in self.manifest.exercises[name].stub

    def _without_accidents(self, name: str) -> Iterator[tuple[list[Step], str]]:
        """Yield versions of the notebook without statements that may break this answer by accident.

        Each comes with a phrase that tells the student what was left out.
        """
        steps, definition = self.program.steps, self.definition(name)
        if definition and self._may_have_changed(name, definition):
            why = "before a later statement changes it or something that it uses"
            yield up_to(definition, steps), f"as it stood after {definition.where()}, {why}"
        reads = self._names_needed(name) - {name}
        definitions = self.answers.history.definitions.values()
        reusers = [s for s in reusing_names(steps) if s.binds & reads and s not in definitions]
        # One name may have been reused on purpose and another by accident, so try each name by
        # itself too. Only a few groups are tried, because each runs the notebook again.
        by_name = [[s for s in reusers if each in s.binds] for each in sorted(reads)]
        for group in list(dict.fromkeys(map(tuple, filter(None, [reusers, *by_name]))))[:4]:
            why = "which gives a name that it needs to something else"
            yield [s for s in steps if s not in group], f"without {group[0].where()}, {why}"

    def _explain_not_attempted(self, name: str, verdict: Verdict) -> Verdict:
        """Explain "not attempted" if the student does seem to have written an answer."""
        if name in self.program.attempted:
            return with_leftover_stub(self.manifest.exercises[name], self.source(name), verdict)
        own = (x for x in self.cells if x.is_code and x.source not in self.manifest.provided)
        steps = steps_of(*own)
        others = {n.lower(): n for s in steps for n in s.binds if n not in self.manifest.exercises}
        for near in difflib.get_close_matches(name.lower(), others, n=1, cutoff=0.88):
            message = f"Not attempted. Answers are found by name: did you call it `{others[near]}`?"
            return replace(verdict, messages=[message])
        return verdict

    def _session(self, steps: list[Step], stand_ins: dict[str, Any]) -> Session:
        """Return the session for these steps and stand-ins, making it if there is none."""
        key = (*steps, *sorted((name, id(each)) for name, each in stand_ins.items()))
        if key not in self._sessions:
            for other in list(self._sessions.values())[1:]:
                other.close()  # so that a submission has few workers at once
            self._sessions[key] = Session(
                self._workers, self.manifest, steps, self.allowance, stand_ins, self.modules
            )
        return self._sessions[key]

    def _names_needed(self, name: str) -> set[str]:
        """Return the names that an answer depends on.

        Where the name of a function exercise is also used for something else, only the statement
        that defines the function counts.
        """
        definitions = self.answers.history.definitions
        functions = {n for n in definitions if self.manifest.exercises[n].is_function}
        steps = [
            step
            for step in self.program.steps
            if all(definitions[bound] is step for bound in step.binds & functions)
        ]
        return names_behind(name, self._graph(steps), self.manifest)

    def _may_have_changed(self, name: str, definition: Step) -> bool:
        """Return whether a later statement may change the answer, or something that it uses."""
        if self.answers.history.last_bound[name] is not definition:
            return True
        steps, reads = self.program.steps, self._names_needed(name)
        is_value = self.manifest.exercises[name].is_value
        for step in steps[steps.index(definition) + 1 :]:
            names = step.statement.names
            if reads & names.writes or "*" in names.binds:
                return True
            if is_value and step.statement.kind == "other" and name in names.reads:
                return True  # a function that it was given to may have altered it
        return False
