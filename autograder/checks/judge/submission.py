"""A saved notebook, judged by the rules that the self-check and the grader share."""

import difflib
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..data.manifest import Manifest
from ..notebook.cells import Cell
from ..notebook.program import Step, build_program, closure, reusing_names, up_to
from ..worker.processes import Workers
from ..worker.session import Allowance, Session
from .checker import Checker, Verdict
from .forbidden import forbidden_use

_MAX_NOTES = 20


class Submission:
    def __init__(self, cells: list[Cell], manifest: Manifest, workers: Workers) -> None:
        self.cells, self.manifest, self._workers = cells, manifest, workers
        self.program = build_program(cells, manifest)
        self.allowance = Allowance(manifest.limits["submission_seconds"])
        self._sessions: dict[Any, Session] = {}
        self._repairs: list[str] = []
        self.answers = self._session(self.program.steps, {}, None)

    def __enter__(self) -> "Submission":
        return self

    def __exit__(self, *error: object) -> None:
        for session in self._sessions.values():
            session.close()

    def judge(
        self,
        checker: Checker,
        name: str,
        stand_ins: dict[str, Any] | None = None,
        oracle: Callable[[str, str], dict[str, Any]] | None = None,
    ) -> Verdict:
        """At the end of the notebook, or after a repair if that does better."""

        def after(steps: list[Step]) -> Verdict:
            session = self._session(steps, stand_ins or {}, oracle)
            verdict = checker.judge(name, session)
            used = forbidden_use(self.manifest, name, steps, session.failures, stand_ins or ())
            return replace(used, value=verdict.value) if used else verdict

        steps = self.program.steps
        verdict, repair = after(steps), ""
        if verdict.state != "passed" and self._may_have_changed(name):
            definition = self.answers.definitions[name]
            earlier = after(up_to(definition, steps))
            replaced = self.answers.last_bound[name] is not definition
            if earlier.fraction > verdict.fraction or (
                replaced and earlier.fraction == verdict.fraction
            ):
                verdict = earlier
                repair = (
                    f"A later statement changes `{name}` or something that it uses, "
                    f"so it was judged as it stood after {definition.where()}."
                )
        if _met_a_reused_name(verdict) and (reusers := self._reusers(name)):
            without = after([step for step in steps if step not in reusers])
            if without.fraction >= verdict.fraction and not _met_a_reused_name(without):
                verdict = without
                repair = (
                    f"`{name}` was judged without {reusers[0].where()}, which gives a name that "
                    "it needs to something else."
                )
        if repair:
            self._repairs.append(repair)
        return self._explained(name, verdict) if verdict.state == "not_attempted" else verdict

    def uses(self, name: str) -> list[str]:
        """The other exercises that this answer is built on, and that are not built on it."""
        return [
            other
            for other in self.manifest.automatic
            if other != name and other in self._reads(name) and name not in self._reads(other)
        ]

    def source(self, name: str) -> str:
        """The statement that is the answer, or the last attempt at it."""
        attempts = [step for step in self.program.steps if name in step.binds]
        step = self.answers.definitions.get(name) or (attempts[-1] if attempts else None)
        return step.statement.source if step else ""

    def notes(self) -> list[str]:
        """Every repair, and every statement that was skipped."""
        notes = self.program.notes + self.answers.notes + self._repairs
        for step, failure in self.answers.failures.items():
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
        code = "\n".join(cell.source for cell in self.cells if cell.is_code)
        named = re.findall(r'ZipFile\("(\w+)\.zip"\) as handout', code)
        return "" if not named or self.manifest.name in named else named[0]

    def _reusers(self, name: str) -> list[Step]:
        reads, definitions = self._reads(name) - {name}, self.answers.definitions.values()
        return [
            s for s in reusing_names(self.program.steps) if s.binds & reads and s not in definitions
        ]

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

    def _session(self, steps: list[Step], stand_ins: dict[str, Any], oracle: Any) -> Session:
        key = (*steps, *sorted(stand_ins))
        if key not in self._sessions:
            for other in list(self._sessions.values())[1:]:
                other.close()  # so that a submission has two workers at most
            self._sessions[key] = Session(
                self._workers, self.manifest, steps, self.allowance, stand_ins, oracle
            )
        return self._sessions[key]

    def _reads(self, name: str) -> set[str]:
        """Where an exercise's name is reused for something else, only its definition counts."""
        definitions = self.answers.definitions
        functions = {n for n in definitions if self.manifest.exercises[n].kind == "function"}
        steps = [
            step
            for step in self.program.steps
            if all(definitions[bound] is step for bound in step.binds & functions)
        ]
        return closure([name], steps)

    def _may_have_changed(self, name: str) -> bool:
        definition = self.answers.definitions.get(name)
        if definition is None:
            return False
        if self.answers.last_bound[name] is not definition:
            return True
        steps, reads = self.program.steps, self._reads(name)
        is_value = self.manifest.exercises[name].kind == "value"
        for step in steps[steps.index(definition) + 1 :]:
            names = step.statement.names
            if reads & (names.binds | names.alters | names.commands) or "*" in names.binds:
                return True
            if is_value and step.statement.kind == "other" and name in names.reads:
                return True  # a function that it was given to may have altered it
        return False


def _met_a_reused_name(verdict: Verdict) -> bool:
    return bool(re.search("object (is not callable|has no attribute)", " ".join(verdict.messages)))


def with_pointer(verdict: Verdict, helpers: list[str]) -> Verdict:
    """For a self-check, which has no reference to put in a wrong helper's place."""
    if not helpers or any(each.id == "forbidden" for each in verdict.diagnoses):
        return verdict
    message = f"It uses {listing(helpers)}, which does not pass yet. Put that right first."
    return replace(verdict, diagnoses=[], messages=[message])


def listing(names: list[str]) -> str:
    quoted = [f"`{name}`" for name in names]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def rank(file: str, cells: list[Cell], manifest: Manifest) -> tuple[int, bool, bool, str]:
    """Of several files, the highest counts: most answers, then a notebook, then the usual name."""
    answers = len(build_program(cells, manifest).attempted)
    return answers, file.lower().endswith(".ipynb"), file == f"{manifest.name}.ipynb", file
