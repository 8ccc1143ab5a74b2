"""Runs a submission's statements in a worker, and then calls its answers there.

If a statement ends the worker, a new worker runs the notebook again without that statement.
"""

import math
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..analysis.graph import Graph
from ..analysis.steps import Step
from ..manifest import Manifest
from ..notebook.script import RESTORED
from ..wire.gradients import Leaves
from ..wire.lending import Lent
from ..wire.outcome import Failure, Outcome
from ..wire.remote import Call
from ..wire.values import encode, text
from ..wire.view import View
from .channel import Channel, Stopped
from .processes import Workers

_MAX_DEFINITION_CHAIN = 30
"""An undefined name is traced through at most this many definitions, which may form a circle."""
_MAX_CRASHES = 20
"""Each crash means running the notebook again, so after this many its time counts as used up."""
_MAX_WEIGHT_KEPT = 1 << 18
"""An exercise's cached results are dropped with their worker if their `weight` is above this."""
_USES_THE_LOOP = re.compile(r"\b(create_task|get_running_loop)\(")
_PLOTTING_WORDS = re.compile("matplotlib|pylab|seaborn|plot")
"""A notebook that has one of these words may draw, so its worker imports pyplot first."""


@dataclass
class Allowance:
    """Holds what all the sessions of one submission share: the time left, and known crashes."""

    seconds: float
    fatal: dict[Step, dict[frozenset[str], Failure]] = field(default_factory=dict)
    """For each step that ended a worker, this has the failure under each set of stand-ins used."""


@dataclass
class History:
    """Records what happened when the steps ran."""

    failures: dict[Step, Failure] = field(default_factory=dict)
    definitions: dict[str, Step] = field(default_factory=dict)
    """For each exercise, this has the step that counts as its answer."""
    last_bound: dict[str, Step] = field(default_factory=dict)
    """For each exercise, this has the last step that gave its name a new value."""
    notes: list[str] = field(default_factory=list)


class Session:
    """Gives access to a student's answers in a worker, which starts when it is first needed.

    It implements `Answers`. `stand_ins` are right answers to use in place of the student's own, and
    `files` go into the worker's folder.
    """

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
        self._has_large_results: set[str] = set()
        """These exercises gave a result so large that no edited copies of them are tried."""
        self._weights: Counter[str] = Counter()
        """For each exercise, this has the total `weight` of its cached results."""
        self.room: dict[str, int] = {}
        """An exercise's results may have this total `weight`, if it is more than `result_mb`."""
        self.errors: dict[str, list[Failure]] = {}
        self.denied: dict[str | Step, str] = {}
        """For each exercise and step, this has something that the sandbox denied while it ran."""
        self._has_run, self._needs_a_loop = False, any(map(_needs_a_loop, steps))

    @property
    def history(self) -> History:
        if not self._has_run:
            self.open()
        return self._history

    @cached_property
    def _steps_binding(self) -> dict[str, list[Step]]:
        """Map each name to the steps that bind it."""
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
        """Return the running worker's time, which is taken from the allowance when it closes."""
        return self._channel.seconds_used if self._channel else 0.0

    def call(self, name: str, call: Call, remember: bool = True) -> Outcome:
        """Call an exercise or operate on an object. With `remember`, plain results are cached."""
        if remember and (name, call) in self._outcomes:
            return self._outcomes[name, call]
        # Only an independent call starts from a fixed random seed. The calls of a sequence go on
        # from the state that the one before left.
        outcome = self._ask(name, {"call": call, "reseed": remember}, remember)
        if remember and outcome.sent is outcome.encoded:
            self._outcomes[name, call] = outcome
        return outcome

    def value(self, name: str) -> Outcome:
        """Return a name's value, or the error of the statement that should have set it."""
        if (name, None) not in self._outcomes:
            self._outcomes[name, None] = self._ask(name, {"reseed": True}, True)
        outcome = self._outcomes[name, None]
        broken = [step for step in self.history.failures if name in step.binds]
        if broken and (name not in self.history.definitions or outcome.error):
            return Outcome(error=self.first_cause(self.history.failures[broken[-1]]))
        return outcome

    def ask(self, message: dict[str, Any]) -> dict[str, Any]:
        """Send any other request, and return the reply. It is empty if the worker was ended."""
        # Edited copies of an answer with large results would give large results too.
        if message.get("trial") in self._has_large_results:
            return {}
        try:
            return self._request(message, "call_seconds", math.inf)[1]
        except Stopped:
            self.close()
            return {}

    def edit(self, source: str, is_metered: bool = False) -> None:
        """Use the definitions in `source` in place of the student's, until the next edit.

        An empty `source` restores the student's own. With `is_metered`, the edited code is stopped
        if it runs too many lines.
        """
        self._outcomes, self._stopped, self._weights = {}, {}, Counter()
        if source or self._channel:
            self.ask({"edit": source, "metered": is_metered})

    def is_stopped(self, name: str) -> bool:
        """Return whether this exercise has ended a worker, and so will not be run again."""
        return name in self._stopped

    def first_cause(self, failure: Failure) -> Failure:
        """Trace a `NameError` back to the failure of the statement that should define the name."""
        for _ in range(_MAX_DEFINITION_CHAIN):
            steps = self._steps_binding.get(failure.name, [])
            if not (
                causes := [self.history.failures[s] for s in steps if s in self.history.failures]
            ):
                break
            failure = causes[0]
        return failure

    def open(self) -> Channel:
        """Return the worker's channel. If there is no worker, start one and run all the steps."""
        while self._channel is None:
            self._channel = Channel(self._workers, self.lent.answer, self._files)
            self._history, self._has_run = History(), True
            lend = View(self, None, is_check=False).refer
            watch = {
                "watch": self._manifest.automatic,
                "stand_ins": {name: encode(x, lend) for name, x in self._stand_ins.items()},
                "draws": any(_PLOTTING_WORDS.search(step.statement.source) for step in self.steps),
            }
            self._channel.request(watch, 60, "the worker did not answer")
            try:
                for step in self.steps:
                    self._run(step, ())
            except Stopped:
                self.close()
                if len(self._allowance.fatal) > _MAX_CRASHES:
                    self._allowance.seconds = 0
        return self._channel

    def close(self) -> None:
        """End the worker, charge its time to the allowance, and drop large cached results."""
        if self._channel:
            channel, self._channel = self._channel, None
            channel.close()
            self.lent.leaves = Leaves("check")  # the next worker has no twins of tensors
            self._allowance.seconds -= channel.seconds_used
            heavy = {name for name, weight in self._weights.items() if weight > _MAX_WEIGHT_KEPT}
            self._outcomes = {k: x for k, x in self._outcomes.items() if k[0] not in heavy}
            self._weights.subtract({name: self._weights[name] for name in heavy})

    def _ask(self, name: str, message: dict[str, Any], is_kept: bool) -> Outcome:
        """Send a request about one exercise. `is_kept` says whether its result will be cached."""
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
            if channel.weight > max(_MAX_WEIGHT_KEPT, self.room.get(name, 0)):
                self._has_large_results.add(name)
        self._weights[name] += channel.weight if is_kept else 0
        if channel.denied:
            self.denied[name] = channel.denied
        if outcome.error:
            cause = self.first_cause(outcome.error)
            # Keep the first 20 errors and the latest one.
            self.errors.setdefault(name, [])[20:] = [cause]
            return replace(outcome, error=cause)
        return outcome

    def _request(
        self, message: dict[str, Any], limit: str, room: float
    ) -> tuple[Outcome, dict[str, Any]]:
        """Send a request under the time limit that `limit` names. `room` limits the reply."""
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
        """Run a step. If it needs a name that is defined further down, run that step first.

        `waiting` holds the steps that are waiting for this one, outermost first.
        """
        tried: set[str] = set()
        while (failure := self._execute(step)) and failure.name not in {"", *tried}:
            tried.add(failure.name)
            here = self._position[(*waiting, step)[0]]
            steps = self._steps_binding.get(failure.name, [])
            helper = next((s for s in steps if self._position[s] > here and s is not step), None)
            if helper is None or helper in waiting or len(waiting) > _MAX_DEFINITION_CHAIN:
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
        """Run one step and return its failure, if any. One known to end the worker is not run."""
        statement = step.statement
        if statement.syntax_error:
            message, number, line = statement.syntax_error
            return Failure("SyntaxError", message, step.where(number), line)
        fatal = self._allowance.fatal
        if step in fatal and self._stand_ins_used(step) in fatal[step]:
            return fatal[step][self._stand_ins_used(step)]
        start = step.cell.first_line - 1 + statement.line
        place = {"file": step.file, "line": start, "count": step.count}
        request = {"run": {"source": statement.source, "in_loop": self._needs_a_loop, **place}}
        limit = self._manifest.limits["result_mb"] << 20
        here = {"where": step.where(), "line": statement.source.split("\n")[0][:120]}
        try:
            outcome, reply = self._request(request, "statement_seconds", limit)
        except Stopped as stopped:
            failure = Failure("Stopped", str(stopped), **here)
            fatal.setdefault(step, {})[self._stand_ins_used(step)] = failure
            raise
        self._record(step, reply)
        if outcome.error and not outcome.error.where:
            return replace(outcome.error, **here)
        return outcome.error

    def _stand_ins_used(self, step: Step) -> frozenset[str]:
        """Return the names that a step depends on and that have been replaced by stand-ins."""
        if not self._stand_ins:
            return frozenset()
        return frozenset(self._stand_ins.keys() & Graph(self.steps).names_behind(step.reads))

    def _record(self, step: Step, reply: dict[str, Any]) -> None:
        """Add a step's notes to the history, and record which exercises it defined."""
        history = self.history
        if self._channel and self._channel.denied:
            self.denied[step] = self._channel.denied
        match reply:
            case {"skipped": [str(command)]}:
                self.denied[step] = f"`{text(command[:60])}`"
                history.notes.append(f"Skipped `{text(command[:60])}` in {step.where()}.")
            case {"moved": [str(path)]}:
                history.notes.append(f"Read the handout's own file for `{text(path[-80:])}`.")
        bound = reply.get("bound")
        for name in self._manifest.automatic if isinstance(bound, dict) else []:
            if not bound or name not in bound or step.statement.kind == "stub":
                continue
            history.last_bound[name] = step
            # Neither `recall = recall(table)` nor an import of the same name replaces the answer.
            is_value = self._manifest.exercises[name].is_value
            redefines = (is_value or bound[name]) and step.statement.kind != "import"
            if name not in history.definitions or (redefines and not _deletes(step)):
                history.definitions[name] = step


def _needs_a_loop(step: Step) -> bool:
    """Return whether a step needs a running event loop, as a kernel always has."""
    statement = step.statement
    return statement.names.awaits or (
        statement.kind == "other" and bool(_USES_THE_LOOP.search(statement.source))
    )


def _deletes(step: Step) -> bool:
    return step.statement.source.startswith("del ")
