"""A submission's statements, run in a worker that is restarted without whatever ends it."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..analysis.graph import Graph
from ..analysis.steps import Step
from ..manifest import Manifest
from ..notebook.program import RESTORED
from ..wire.lending import Lent
from ..wire.outcome import Failure, Outcome
from ..wire.remote import Call
from ..wire.values import encode, text
from ..wire.view import View
from .channel import Channel, Stopped
from .processes import Workers

_MAX_CHAIN = 30
_MAX_CRASHES = 20
_LIGHT = 1 << 18
"""The weight of the results that a session keeps for an exercise once its worker is gone."""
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
        self._bulky: set[str] = set()
        self._weights: Counter[str] = Counter()
        self.room: dict[str, int] = {}
        """The weight that an exercise's results may have, where that is more than `result_mb`."""
        self.errors: dict[str, list[Failure]] = {}
        self._has_run, self._awaits = False, any(step.statement.names.awaits for step in steps)

    @property
    def history(self) -> History:
        if not self._has_run:
            self.open()
        return self._history

    @cached_property
    def _binding(self) -> dict[str, list[Step]]:
        """The steps that bind each name."""
        found: dict[str, list[Step]] = {}
        for step in self.steps:
            for name in step.binds:
                found.setdefault(name, []).append(step)
        return found

    @cached_property
    def _position(self) -> dict[Step, int]:
        return {step: position for position, step in enumerate(self.steps)}

    @property
    def seconds_used(self) -> float:
        """By the worker that is running, and so not yet taken from the allowance."""
        return self._channel.seconds_used if self._channel else 0.0

    def call(self, name: str, call: Call, remember: bool = True) -> Outcome:
        if remember and (name, call) in self._outcomes:
            return self._outcomes[name, call]
        # Only a call that stands by itself starts from a fixed seed. A sequence goes on from there.
        outcome = self._ask(name, {"call": call, "reseed": remember}, remember)
        if remember and outcome.sent is outcome.encoded:
            self._outcomes[name, call] = outcome
        return outcome

    def value(self, name: str) -> Outcome:
        if (name, None) not in self._outcomes:
            self._outcomes[name, None] = self._ask(name, {"reseed": True}, True)
        outcome = self._outcomes[name, None]
        broken = [step for step in self.history.failures if name in step.binds]
        if broken and (name not in self.history.definitions or outcome.error):
            return Outcome(error=self.first_cause(self.history.failures[broken[-1]]))
        return outcome

    def ask(self, message: dict[str, Any]) -> dict[str, Any]:
        """Any other request. The reply is empty if the worker had to be ended."""
        if message.get("trial") in self._bulky:  # each of its edited copies would be as costly
            return {}
        try:
            return self._request(message, "call_seconds", math.inf)[1]
        except Stopped:
            self.close()
            return {}

    def edit(self, source: str, is_metered: bool = False) -> None:
        """Try other definitions in place of the student's, until the next edit."""
        self._outcomes, self._stopped, self._weights = {}, {}, Counter()
        if source or self._channel:
            self.ask({"edit": source, "metered": is_metered})

    def is_stopped(self, name: str) -> bool:
        return name in self._stopped

    def first_cause(self, failure: Failure) -> Failure:
        """A name is often undefined only because the statement that defines it failed."""
        for _ in range(_MAX_CHAIN):
            steps = self._binding.get(failure.name, [])
            if not (
                causes := [self.history.failures[s] for s in steps if s in self.history.failures]
            ):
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
                if len(self._allowance.fatal) > _MAX_CRASHES:  # each one runs the notebook again
                    self._allowance.seconds = 0
        return self._channel

    def close(self) -> None:
        if self._channel:
            channel, self._channel = self._channel, None
            channel.close()
            self._allowance.seconds -= channel.seconds_used
            heavy = {name for name, weight in self._weights.items() if weight > _LIGHT}
            self._outcomes = {k: x for k, x in self._outcomes.items() if k[0] not in heavy}
            self._weights.subtract({name: self._weights[name] for name in heavy})

    def _ask(self, name: str, message: dict[str, Any], is_kept: bool) -> Outcome:
        if name in self._stopped:  # trying again would cost the whole limit again
            return self._stopped[name]
        channel = self.open()
        room = max(self._manifest.limits["result_mb"] << 20, self.room.get(name, 0))
        try:
            request = {"name": name, **message}
            outcome, _ = self._request(request, "call_seconds", room - self._weights[name])
        except Stopped as stopped:
            self.close()
            self._stopped[name] = Outcome(error=Failure("Stopped", str(stopped)))
            return self._stopped[name]
        finally:
            if channel.weight > max(_LIGHT, self.room.get(name, 0)):
                self._bulky.add(name)
        self._weights[name] += channel.weight if is_kept else 0
        if outcome.error:
            cause = self.first_cause(outcome.error)
            self.errors.setdefault(name, [])[20:] = [cause]
            return replace(outcome, error=cause)
        return outcome

    def _request(
        self, message: dict[str, Any], limit: str, room: float
    ) -> tuple[Outcome, dict[str, Any]]:
        channel, limits = self.open(), self._manifest.limits
        seconds = limits[limit]
        too_slow = f"it ran past the time limit of {seconds:g} s ({limit})"
        if (left := self._allowance.seconds - channel.seconds_used) < seconds:
            seconds, whole = left, limits["submission_seconds"]
            too_slow = f"the notebook used up its time limit of {whole:g} s (submission_seconds)"
        if seconds <= 0:
            return Outcome(error=Failure("Stopped", too_slow)), {}
        channel.room = room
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
            here, steps = self._position[(*waiting, step)[0]], self._binding.get(failure.name, [])
            helper = next((s for s in steps if self._position[s] > here and s is not step), None)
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
        limit = self._manifest.limits["result_mb"] << 20
        here = {"where": step.where(), "line": statement.source.split("\n")[0][:120]}
        try:
            outcome, reply = self._request(request, "statement_seconds", limit)
        except Stopped as stopped:
            failure = Failure("Stopped", str(stopped), **here)
            fatal.setdefault(step, {})[self._helpers(step)] = failure
            raise
        self._record(step, reply)
        if outcome.error and not outcome.error.where:
            return replace(outcome.error, **here)
        return outcome.error

    def _helpers(self, step: Step) -> frozenset[str]:
        """The names among those that a step depends on for which it was given right answers."""
        if not self._stand_ins:
            return frozenset()
        return frozenset(self._stand_ins.keys() & Graph(self.steps).names_behind(step.reads))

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
            is_value = self._manifest.exercises[name].is_value
            redefines = (is_value or bound[name]) and step.statement.kind != "import"
            if name not in history.definitions or (redefines and not _deletes(step)):
                history.definitions[name] = step


def _deletes(step: Step) -> bool:
    return step.statement.source.startswith("del ")
