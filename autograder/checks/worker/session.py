"""A submission's statements, run in a worker that is restarted without whatever ends it."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from ..data.lending import Lent
from ..data.manifest import Manifest
from ..data.outcome import Call, Failure, Outcome
from ..data.values import encode, text
from ..data.view import View
from ..notebook.program import RESTORED, Step, closure
from .channel import Channel, Stopped
from .processes import Workers

_MAX_CHAIN = 30
_DRAWS = re.compile("matplotlib|pylab|seaborn|plot")


@dataclass
class Allowance:
    """What all the sessions of one submission share."""

    seconds: float
    fatal: dict[Step, dict[frozenset[str], Failure]] = field(default_factory=dict)
    """The steps that ended a worker, by the right helpers that they were given."""


@dataclass
class History:
    """What came of running the steps."""

    failures: dict[Step, Failure] = field(default_factory=dict)
    definitions: dict[str, Step] = field(default_factory=dict)
    """For each exercise, the step that is its answer."""
    last_bound: dict[str, Step] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


class Session:
    """`Answers` in a worker, which starts when first needed."""

    def __init__(
        self,
        workers: Workers,
        manifest: Manifest,
        steps: list[Step],
        allowance: Allowance,
        stand_ins: dict[str, Any] | None = None,
        files: dict[str, bytes] | None = None,
    ) -> None:
        self._workers, self._manifest, self.steps = workers, manifest, steps
        self._allowance, self._stand_ins, self.lent = allowance, stand_ins or {}, Lent()
        self._channel: Channel | None = None
        self._outcomes: dict[tuple[str, Call | None], Outcome] = {}
        self._stopped: dict[str, Outcome] = {}
        self._files, self._history = files, History()
        self._has_run, self._awaits = False, any(step.statement.names.awaits for step in steps)

    @property
    def history(self) -> History:
        if not self._has_run:
            self.open()
        return self._history

    @property
    def seconds_used(self) -> float:
        """By the worker that is running, and so not yet taken from the allowance."""
        return self._channel.seconds_used if self._channel else 0.0

    def call(self, name: str, call: Call, remember: bool = True) -> Outcome:
        if remember and (name, call) in self._outcomes:
            return self._outcomes[name, call]
        # An object that draws random numbers must not draw the same ones at every step.
        outcome = self._ask(name, {"call": call, "reseed": call.endswith("}]")})
        if remember and outcome.sent is outcome.encoded:
            self._outcomes[name, call] = outcome
        return outcome

    def value(self, name: str) -> Outcome:
        if (name, None) not in self._outcomes:
            self._outcomes[name, None] = self._ask(name, {"reseed": True})
        outcome = self._outcomes[name, None]
        broken = [step for step in self.history.failures if name in step.binds]
        if broken and (name not in self.history.definitions or outcome.error):
            return Outcome(error=self.first_cause(self.history.failures[broken[-1]]))
        return outcome

    def ask(self, message: dict[str, Any]) -> dict[str, Any]:
        """Any other request. The reply is empty if the worker had to be ended."""
        try:
            return self._request(message, "call_seconds")[1]
        except Stopped:
            self.close()
            return {}

    def edit(self, source: str) -> None:
        """Try other definitions in place of the student's, until the next edit."""
        self._outcomes, self._stopped = {}, {}
        self.ask({"edit": source})

    def first_cause(self, failure: Failure) -> Failure:
        """A name is often undefined only because the statement that defines it failed."""
        for _ in range(_MAX_CHAIN):
            failures = self.history.failures.items()
            causes = [each for step, each in failures if failure.name in step.binds]
            if not causes:
                break
            failure = causes[0]
        return failure

    def open(self) -> Channel:
        while self._channel is None:
            self._channel = Channel(self._workers, self.lent.answer, self._files)
            self._history, self._has_run = History(), True
            lend = View(self, None, is_check=False).refer
            watch = {
                "watch": self._manifest.automatic,
                "stand_ins": {name: encode(x, lend) for name, x in self._stand_ins.items()},
                "draws": any(_DRAWS.search(step.statement.source) for step in self.steps),
            }
            self._channel.request(watch, 60, "the worker did not answer")
            try:
                for step in self.steps:
                    self._run(step, ())
            except Stopped:
                self.close()
        return self._channel

    def close(self) -> None:
        if self._channel:
            channel, self._channel = self._channel, None
            channel.close()
            self._allowance.seconds -= channel.seconds_used

    def _ask(self, name: str, message: dict[str, Any]) -> Outcome:
        if name in self._stopped:  # trying again would cost the whole limit again
            return self._stopped[name]
        self.open()
        try:
            outcome, _ = self._request({"name": name, **message}, "call_seconds")
        except Stopped as stopped:
            self.close()
            self._stopped[name] = Outcome(error=Failure("Stopped", str(stopped)))
            return self._stopped[name]
        return replace(outcome, error=self.first_cause(outcome.error)) if outcome.error else outcome

    def _request(self, message: dict[str, Any], limit: str) -> tuple[Outcome, dict[str, Any]]:
        channel, limits = self.open(), self._manifest.limits
        seconds = limits[limit]
        too_slow = f"it ran past the time limit of {seconds:g} s ({limit})"
        if (left := self._allowance.seconds - channel.seconds_used) < seconds:
            seconds, whole = left, limits["submission_seconds"]
            too_slow = f"the notebook used up its time limit of {whole:g} s (submission_seconds)"
        if seconds <= 0:
            return Outcome(error=Failure("Stopped", too_slow)), {}
        reply = channel.request(message, seconds, too_slow)
        try:
            return Outcome.from_json(reply), reply
        except ValueError:
            channel.reject()

    def _run(self, step: Step, waiting: tuple[Step, ...]) -> None:
        """Run a step. If it lacks a name that is defined further down, run that first."""
        tried: set[str] = set()
        while (failure := self._execute(step)) and failure.name not in {"", *tried}:
            tried.add(failure.name)
            later = self.steps[self.steps.index((*waiting, step)[0]) + 1 :]
            helper = next((s for s in later if failure.name in s.binds and s is not step), None)
            if helper is None or helper in waiting or len(waiting) > _MAX_CHAIN:
                break
            self._run(helper, (*waiting, step))
            if (*waiting, step)[0].cell.number != RESTORED:
                note = f"`{failure.name}` is used before {helper.where()} defines it."
                self.history.notes.append(note)
        if failure:
            self.history.failures[step] = failure
        else:
            self.history.failures.pop(step, None)

    def _execute(self, step: Step) -> Failure | None:
        statement = step.statement
        if statement.syntax_error:
            message, number, line = statement.syntax_error
            return Failure("SyntaxError", message, step.where(number), line)
        fatal = self._allowance.fatal
        if step in fatal and self._helpers(step) in fatal[step]:
            return fatal[step][self._helpers(step)]
        start = step.cell.first_line - 1 + statement.line
        place = {"file": step.file, "line": start, "count": step.count}
        request = {"run": {"source": statement.source, "in_loop": self._awaits, **place}}
        here = {"where": step.where(), "line": statement.source.split("\n")[0][:120]}
        try:
            outcome, reply = self._request(request, "statement_seconds")
        except Stopped as stopped:
            failure = Failure("Stopped", str(stopped), **here)
            fatal.setdefault(step, {})[self._helpers(step)] = failure
            raise
        self._record(step, reply)
        if outcome.error and not outcome.error.where:
            return replace(outcome.error, **here)
        return outcome.error

    def _helpers(self, step: Step) -> frozenset[str]:
        return frozenset(
            self._stand_ins and self._stand_ins.keys() & closure(step.reads, self.steps)
        )

    def _record(self, step: Step, reply: dict[str, Any]) -> None:
        history = self.history
        match reply:
            case {"skipped": [str(command)]}:
                history.notes.append(f"Skipped `{text(command[:60])}` in {step.where()}.")
            case {"moved": [str(path)]}:
                history.notes.append(f"Read the handout's own file for `{text(path[-80:])}`.")
        bound = reply.get("bound")
        for name in self._manifest.automatic if isinstance(bound, dict) else []:
            if not bound or name not in bound or step.statement.kind == "stub":
                continue
            history.last_bound[name] = step
            # `recall = recall(table)`, or importing a namesake, does not define it anew.
            is_value = self._manifest.exercises[name].kind == "value"
            redefines = (is_value or bound[name]) and step.statement.kind != "import"
            if name not in history.definitions or (redefines and not _deletes(step)):
                history.definitions[name] = step


def _deletes(step: Step) -> bool:
    return step.statement.source.startswith("del ")
