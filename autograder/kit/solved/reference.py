"""Tries the lecturer's own function, to learn what it returns and which inputs are fair."""

import copy
import json
import random
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any
from unittest.mock import patch

import numpy as np

from ...checks.chance.runs import SEED_NAMES
from ...checks.manifest import Tolerance
from ...checks.suite.recorded import Scenario, with_signs_of
from ...checks.wire.compare import alike
from ...checks.wire.convert import WrongForm, numbers
from ...checks.wire.remote import error_family
from ...checks.wire.values import decode, encode
from ...checks.worker.surroundings import reseed
from .calls import Call
from .leaves import leaves_of, put_together
from .redraw import is_whole
from .running import TooSlow, time_limit

_DOCUMENTS_SEVERAL = re.compile(r"(?i)\b(tuple|pair|both|and|as well as)\b|^\W*\w+, \w+")


class ByHand(Exception):
    """No fair check can be made of an answer. The message is a clause that says why."""


@dataclass(frozen=True)
class Result:
    value: Any
    """As a check would get it. What is not data is `Opaque`."""
    changed_in_place: bool = False

    @property
    def text(self) -> str:
        return _rounded(self.value)

    @property
    def is_finite(self) -> bool:
        return not re.search("'-?(nan|inf)'", self.text)


@dataclass(frozen=True)
class Reference:
    answer: Any
    seconds: float
    """The limit on one call."""

    def run(self, scenario: Scenario, arguments: tuple[Any, ...], seed: int = 0) -> Result | None:
        """None if it fails, warns of its arithmetic, or is slow."""
        with suppress(Exception, TooSlow):
            given = copy.deepcopy(arguments)
            value = self.raw(scenario, given, seed)
            if value is None and encode(list(given)) != encode(list(arguments)):
                return Result(as_received(list(given)), changed_in_place=True)
            return Result(as_received(value))
        return None

    def raises(self, call: Call) -> bool:
        """Whether a call that failed in the notebook fails in the same way by itself."""
        try:
            self.raw(call.scenario, copy.deepcopy(call.scenario.arguments))
        except (Exception, TooSlow) as error:
            return error_family(error) == call.raised
        return False

    def raw(self, scenario: Scenario, arguments: tuple[Any, ...], seed: int = 0) -> Any:
        reseed(seed)
        try:
            with warnings.catch_warnings(), time_limit(self.seconds):
                warnings.simplefilter("error", RuntimeWarning)
                return scenario.play(self.answer, *arguments)
        finally:
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                pyplot.close("all")

    def is_well_conditioned(
        self, scenario: Scenario, names: list[str], result: Result, is_example: bool = False
    ) -> bool:
        """Whether rounding errors, which differ between right methods, leave the result alone.

        An example may put an entry on a threshold on purpose, at 0.5 or at the value of another
        argument. Such an entry is taken as exact.
        """
        arguments, rng = scenario.arguments, np.random.default_rng(0)
        leaves, is_single = (
            leaves_of(arguments, names),
            uses_single_precision([arguments, result.value]),
        )
        nudge = 2e-7 if is_single else 1e-13
        thresholds = [0.5, *(x.data for x in leaves if isinstance(x.data, float))] * is_example

        def nudged(array: np.ndarray) -> np.ndarray:
            noise = _noise(array, rng) * ~np.isin(array, thresholds)
            return (array * (1 + nudge * noise)).astype(array.dtype)

        data = [
            nudged(x.data)
            if x.is_array and x.data.dtype.kind == "f" and not is_whole(x.data)
            else x.data
            for x in leaves
        ]
        again = self.run(scenario, put_together(arguments, leaves, data))
        tight = Tolerance(2e-5, 2e-7) if is_single else Tolerance(2e-8, 2e-10)
        return again is not None and are_alike(again.value, result.value, scenario, tight)


def _noise(array: np.ndarray, rng: Any) -> Any:
    """It keeps a symmetric matrix so."""
    noise = rng.uniform(-1, 1, array.shape)
    return (noise + noise.T) / 2 if array.ndim == 2 and len(array) == array.shape[1] else noise


def are_alike(one: Any, other: Any, scenario: Scenario, tolerance: Tolerance = Tolerance()) -> bool:  # noqa: B008
    with suppress(WrongForm):
        one = with_signs_of(other, one, scenario.up_to_sign)
    return alike(one, other, tolerance)


@contextmanager
def other_signs() -> Iterator[None]:
    """Makes NumPy give eigenvectors and singular vectors other signs, as another method may."""

    def flipped(function: Any) -> Any:
        def call(*args: Any, **kwargs: Any) -> Any:
            result = function(*args, **kwargs)
            if isinstance(result, tuple):
                result[1 if len(result) == 2 else 0][..., 0] *= -1
                for rows in result[2:]:
                    rows[..., 0, :] *= -1
            return result

        return call

    with ExitStack() as stack:
        for name in ("eig", "eigh", "svd"):
            stack.enter_context(patch.object(np.linalg, name, flipped(getattr(np.linalg, name))))
        yield


def scenario_of(call: Call, reference: Reference, task: str, is_class: bool) -> Scenario:
    """How to use the answer so that it gives data to compare. Raises `ByHand` if nothing does."""
    first = Scenario(call.steps[:1])
    try:
        made = reference.raw(first, copy.deepcopy(first.arguments))
        if is_class:
            return _of_a_class(call, made, task)
    except (Exception, TooSlow):  # which a variation, being smaller, may still get past
        return call.scenario
    if isinstance(made, Iterator):
        return replace(first, items=12)
    if is_data(made):  # a table too has a `transform`
        return first
    matrices = [x for x in first.arguments if len(getattr(x, "shape", ())) == 2]
    for method in (x for x in ("predict", "transform") if hasattr(made, x) and matrices):
        if not names_the_model(made, task):
            raise ByHand("it returns a model whose class the task does not name")
        return Scenario([*first.steps, (method, matrices[:1], {})])
    return first


def _of_a_class(call: Call, instance: Any, task: str) -> Scenario:
    steps = call.steps[:1]
    for method, args, named in call.steps[1:]:
        args_copy, named_copy = copy.deepcopy((args, named))
        is_compared = is_data(getattr(instance, method)(*args_copy, **named_copy))
        is_compared &= (
            not method.startswith(("fit", "train")) or "transform" in method or "predict" in method
        )
        steps = [*steps, (method if is_compared else f"-{method}", args, named)]
    given = {encode(x) for x in Scenario(steps[:1]).arguments if np.isscalar(x)}
    attributes = [
        name
        for name, value in getattr(instance, "__dict__", {}).items()
        if re.search(rf"[.`]{name}\b", task) and not name.startswith("_") and is_data(value)
        if not (np.isscalar(value) and encode(value) in given)
    ]
    return Scenario(steps, attributes=attributes)


def names_the_model(model: Any, task: str) -> bool:
    """Whether the task names its class, or each class in its pipeline, in code or in words."""
    parts = [each for _, each in getattr(model, "steps", [("", model)])]
    plain = re.sub(r"[^a-z]", "", task.lower())
    return all(
        re.sub(r"classifier|regressor", "", type(x).__name__.lower()) in plain for x in parts
    )


def asks_only_for_the_first(result: Any, secret: str, task: str, uses: str) -> bool:
    """Whether the lecturer's function returns more than the task says, for their own convenience.

    `uses` is the code in which students see it called.
    """
    returned = re.findall(r"(?m)^\s*return \(?(\w+(?:, *\w+)+)\)?\s*$", secret)
    section = re.search(
        r"(?is)(?:\breturns?:|:returns?:|returns\n\s*-+)\s*(.*?)(\n\s*\n|\"\"\"|''')", task
    )
    if not (isinstance(result, tuple) and returned and section) or uses or ">>>" in task:
        return False
    entries = re.findall(r"(?m)^\s*[\w-]+ ?:", section[1])
    others = re.findall(r"\w+", returned[-1])[1:]
    is_named = any(re.search(rf"(?i)\b{name[:4]}", section[1]) for name in others if len(name) > 2)
    return len(entries) <= 1 and not is_named and not _DOCUMENTS_SEVERAL.search(section[1])


def with_other_seeds(arguments: tuple[Any, ...], names: list[str]) -> tuple[Any, ...]:
    def other(value: Any, name: str) -> Any:
        if isinstance(value, np.random.Generator):
            return np.random.default_rng(12345)
        if isinstance(value, np.random.RandomState | random.Random):
            return type(value)(12345)
        return value + 1 if name in SEED_NAMES and isinstance(value, int | np.integer) else value

    return tuple(map(other, arguments, names))


def as_received(value: Any) -> Any:
    """As it would reach a check from a worker."""
    return decode(json.loads(json.dumps(encode(value))))


def is_data(value: Any) -> bool:
    with suppress(Exception):
        return value is not None and "'opaque':" not in str(encode(value))
    return False


def uses_single_precision(value: Any) -> bool:
    with suppress(Exception):
        return "'<f4'" in str(encode(value))
    return False


def _rounded(value: Any) -> str:
    if isinstance(value, tuple):
        return str([_rounded(each) for each in value])
    with suppress(WrongForm):
        array = numbers(value)
        return f"{array.shape}{[f'{x:.8g}' for x in array.flat]}"
    return str(encode(value))
