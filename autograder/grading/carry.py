"""One mistake costs once: an answer is judged as if the answers that it builds on were right."""

import warnings
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..checks.compare import entries, numbers, shaped_like, words
from ..checks.notebook import Cell
from ..checks.processes import Workers
from ..checks.rubric import Rubric, Verdict
from ..checks.session import Session
from ..checks.submission import Submission, listing, with_pointer
from ..checks.values import decode, encode
from ..rubrics import build_key
from ..solutions import Solutions


@dataclass
class Judge:
    submission: Submission
    rubric: Rubric
    solutions: Solutions
    paper: Mapping[str, Any]
    model_functions: list[str]
    workers: Workers
    costs_once: bool
    stack: ExitStack
    _own: dict[str, Verdict] = field(default_factory=dict)

    def verdict(self, name: str) -> Verdict:
        verdict = self.own(name)
        if verdict.state != "failed":
            return verdict
        wrong = [other for other in self.submission.uses(name) if self.own(other).state != "passed"]
        if not self.costs_once:
            return with_pointer(verdict, wrong)
        if wrong:
            verdict = self._with_right_helpers(name, verdict, wrong)
        if verdict.state == "failed" and name in self.rubric.keys:
            verdict = self._followed_through(name, verdict)
        return verdict

    def own(self, name: str) -> Verdict:
        if name not in self._own:
            self._own[name] = self.submission.judge(self.rubric, name)
        return self._own[name]

    def _with_right_helpers(self, name: str, own: Verdict, wrong: list[str]) -> Verdict:
        pins = {
            other: {"value": encode(self.solutions.answer(other, self.paper))}
            if other in self.rubric.keys
            else {}
            for other in wrong
        }

        def oracle(helper: str, call: str) -> dict[str, Any]:
            if pins.get(helper) != {}:
                return {}
            outcome = self._model.call(helper, call, remember=False)
            return {} if outcome.error else {"value": outcome.encoded}

        carried = self.submission.judge(self.rubric, name, pins, oracle)
        same = carried.state == "failed" and carried.behaviour == own.behaviour
        if same or carried.fraction < own.fraction:
            return own
        if carried.state == "passed":
            message = f"This is right, and keeps its marks. The fault is in {listing(wrong)}."
            return replace(carried, messages=[message], value=own.value)
        # Its own words could repeat what the right helpers told it, so only ours are passed on.
        findings = [
            each
            for each in carried.findings
            if each.id != "changed_argument" or each in own.findings
        ]
        message = f"It uses {listing(wrong)}, which is not right. It also has a fault of its own."
        messages = [message, *map(str, findings)]
        return replace(
            carried, state="failed", findings=findings, messages=messages, value=own.value
        )

    @cached_property
    def _model(self) -> Session:
        """The student chooses the arguments, so the model answers run in a worker of their own."""
        cells = [Cell(True, source, n) for n, source in enumerate(self.model_functions, 1)]
        model = Submission(cells, self.submission.manifest, self.workers)
        return self.stack.enter_context(model).answers

    def _followed_through(self, name: str, own: Verdict) -> Verdict:
        """A typed answer that is right for the student's own earlier answers."""
        earlier = sorted(self.solutions.depends_on(name) & self.rubric.keys.keys())
        theirs = {other: self._as_given(other) for other in earlier}
        theirs = {other: value for other, value in theirs.items() if value is not None}
        if not theirs:
            return own
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("error", RuntimeWarning)
                key = build_key(
                    self.rubric.manifest, self.solutions, name, {**self.paper, **theirs}
                )
        except Exception:  # nothing follows from an answer such as a singular matrix
            return own
        followed = self.submission.judge(replace(self.rubric, keys={name: key}), name)
        if followed.fraction <= own.fraction:
            return followed if followed.findings and not own.findings and not own.fraction else own
        sources = [other for other in theirs if self.own(other).state != "passed"] or list(theirs)
        message = f"Marked as following from your answer to {listing(sources)}."
        return replace(followed, messages=[message, *followed.messages])

    def _as_given(self, name: str) -> Any:
        """A typed answer in the reference's own form, or None if it has another."""
        encoded = self.own(name).value
        try:
            return _conform(decode(encoded), self.solutions.answer(name, self.paper))
        except (AssertionError, KeyError):
            return None


def _conform(given: Any, right: Any) -> Any:
    if isinstance(right, dict):
        parts = entries(given)
        return {key: _conform(parts["".join(words(str(key)) or [])], x) for key, x in right.items()}
    if (wanted := words(right)) is not None:
        spelled = words(given) or []
        assert len(spelled) == len(wanted)
        return spelled[0] if isinstance(right, str) else spelled
    return shaped_like(given, numbers(right))[()]
