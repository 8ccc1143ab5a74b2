"""The checks that are made from a solved notebook. Each holds its inputs and the right results."""

import ast
import copy
import io
import json
import pickle
import sys
from base64 import b64decode
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import islice
from operator import getitem
from typing import Any

import numpy as np

from ..wire.compare import assert_close
from ..wire.convert import WrongForm, numbers, shaped_like
from ..wire.display import describe, has_labels
from ..wire.values import decode
from ..wire.view import StudentFailed
from .forms import assert_spread

Step = tuple[str, list[Any], dict[str, Any]]
"""A method's name, or "" for the answer itself, with the arguments and the keywords.

What a method returns is compared, unless its name is given with a leading minus.
"""


@dataclass(frozen=True)
class Scenario:
    """One use of an answer: a call, and then perhaps calls of methods on what it returned."""

    steps: list[Step]
    items: int = 0
    """How many items to take, if the result is an iterator."""
    attributes: list[str] = field(default_factory=list)
    """Those of an object that count among its results."""
    first_only: bool = False
    up_to_sign: list[int] = field(default_factory=list)
    """The positions of the results whose rows or columns may each have the other sign."""
    in_order: bool = False
    """Whether a table's rows must be sorted as the right one's are."""

    @property
    def arguments(self) -> tuple[Any, ...]:
        return tuple(x for _, args, named in self.steps for x in (*args, *named.values()))

    def with_arguments(self, arguments: Any) -> list[Step]:
        rest = iter(arguments)
        return [
            (method, [next(rest) for _ in args], {key: next(rest) for key in named})
            for method, args, named in self.steps
        ]

    def play(self, answer: Any, *arguments: Any) -> Any:
        """What to compare. A function that returns None works in place, on its arguments."""
        (_, args, named), *later = self.with_arguments(arguments)
        result = answer(*args, **named)
        if later or self.attributes:
            results = []
            for method, args, named in later:
                name = method.lstrip("-")
                operator = {"__call__": result, "__len__": partial(len, result)}.get(name)
                operator = partial(getitem, result) if name == "__getitem__" else operator
                returned = (getattr(result, name) if operator is None else operator)(*args, **named)
                results += [] if method.startswith("-") else [returned]
            results += [getattr(result, name) for name in self.attributes]
            return results[0] if len(results) == 1 else tuple(results)
        if self.items:
            if not hasattr(result, "__iter__"):
                raise WrongForm(f"got {describe(result)}, expected something to iterate over")
            return list(islice(result, self.items))
        return result[0] if self.first_only and isinstance(result, tuple) and result else result


def recorded(exercise: str, checks: str) -> Any:
    """Make the checks that `checks` lists as JSON.

    Each has several versions, of which the course's secret picks one. A version is a list of
    cases, all of which must pass.
    """
    import pytest  # imported here, because a worker loads this module and does not need pytest

    line = sys._getframe(1).f_lineno
    parameters = [
        pytest.param(
            each["label"],
            each["versions"],
            id=str(number),
            marks=pytest.mark.exercise(exercise, weight=each["weight"], line=line),
        )
        for number, each in enumerate(json.loads(checks))
    ]

    @pytest.mark.parametrize("label, versions", parameters)
    def check(student: Any, rng: Any, label: str, versions: list[list[dict[str, Any]]]) -> None:
        """{label}"""
        for case in versions[rng.integers(len(versions))]:
            _run(student, exercise, case)

    return check


def _run(student: Any, exercise: str, case: dict[str, Any]) -> None:
    answer = getattr(student, exercise)
    if "scenario" not in case:  # a value, or a model and what to give it
        if "method" in case:
            answer = getattr(answer, case["method"])(decode(case["input"]))
        return _compare(answer, decode(case["expected"]), case)
    steps = unpacked(case["scenario"]["steps"], student)
    scenario = Scenario(**case["scenario"] | {"steps": steps})
    if "raises" in case:
        return _assert_raises(scenario, answer, case["raises"])
    arguments = copy.deepcopy(scenario.arguments) if "spread" in case else scenario.arguments
    result = scenario.play(answer, *arguments)
    if "expected" in case:
        try:
            result = list(arguments) if case.get("in_place") else result
            return _compare(result, decode(case["expected"]), case)
        except AssertionError as error:
            if "spread" not in case or isinstance(error, WrongForm):
                raise
        # It may draw from its seed in another way, which is as good.
        again = scenario.play(answer, *copy.deepcopy(scenario.arguments))
        assert repr(again) == repr(result), "the same seed gives other results the second time"
    if "spread" in case:

        def play(answer: Any, *arguments: Any) -> Any:
            return as_one_run(scenario.play(answer, *arguments), case.get("part"))

        details = case["names"], case["seed"], decode(case["spread"])
        assert_spread(student, exercise, play, scenario.arguments, *details)
    return None


def _compare(result: Any, expected: Any, case: dict[str, Any]) -> None:
    form = case.get("scenario", case)
    result = with_signs_of(expected, result, form.get("up_to_sign", []))
    if (part := case.get("part")) is not None:
        result, expected = part_of(result, part), expected[part[0]]
    assert_close(result, expected)
    if form.get("in_order") and hasattr(expected, "iloc") and hasattr(result, "iloc"):
        assert _orders(expected) <= _orders(result), "its rows are right, but not their order"


def _orders(table: Any) -> set[tuple[Any, str]]:
    """Each column by which a table is sorted, and which way. Equal rows may be in any order."""
    columns = table.items() if table.ndim == 2 else [("", table)]
    return {
        (name, direction)
        for name, column in [*columns, (None, table.index)]
        for direction in ("is_monotonic_increasing", "is_monotonic_decreasing")
        if getattr(column, direction) and (name is not None or has_labels(table.index))
    }


def part_of(result: Any, part: list[int] | None) -> Any:
    """`part` is the position of one of several results, and how many there should be."""
    if part is None:
        return result
    is_sequence = isinstance(result, list | tuple) or getattr(result, "ndim", 0) > 0
    if not is_sequence or len(result) != part[1]:
        raise WrongForm(f"got {describe(result)}, expected {part[1]} results")
    return (result if isinstance(result, list | tuple) else np.asarray(result))[part[0]]


def as_one_run(result: Any, part: list[int] | None) -> Any:
    """What is looked at in a run of a random answer. A history is quicker to describe whole."""
    result = part_of(result, part)
    with suppress(WrongForm):
        return numbers(result) if isinstance(result, list) and part else result
    return result


def with_signs_of(expected: Any, result: Any, positions: list[int]) -> Any:
    """The result, with the signs of its vectors turned to the expected ones at these positions.

    The signs of eigenvectors, and of what is projected on them, depend on the method.
    """
    if not positions:
        return result
    if isinstance(expected, tuple):
        parts = [part_of(result, [n, len(expected)]) for n in range(len(expected))]
        pairs = enumerate(zip(expected, parts))
        return tuple(with_signs_of(a, b, [0] * (n in positions)) for n, (a, b) in pairs)
    with suppress(WrongForm):
        given = shaped_like(result, right := numbers(expected))
        sums = [(given * right).sum(axis, keepdims=True) for axis in range(given.ndim)]
        turned = [np.where(each < 0, -given, given) for each in sums]
        return min([given, *turned], key=lambda each: np.abs(each - right).sum())
    return result


def _assert_raises(scenario: Scenario, answer: Any, family: str) -> None:
    try:
        scenario.play(answer, *scenario.arguments)
    except StudentFailed as error:
        if family in [kind.__name__ for kind in type(error).__mro__]:
            return
        raise
    raise AssertionError(f"it should raise {family}")


def unpacked(data: Any, student: Any) -> Any:
    """Arguments, in which an object is a pickle and a function of the notebook is its source."""

    def code(reference: str) -> Any:
        source, expression = json.loads(reference)
        return (
            getattr(student, expression) if source is None else eval(expression, _defined(source))
        )

    def resolve(packed: dict[str, Any]) -> Any:
        class Unpickler(pickle.Unpickler):
            persistent_load = staticmethod(code)

        return Unpickler(io.BytesIO(b64decode(packed["ref"]))).load()

    return decode(data, resolve)


@cache
def _defined(source: str) -> dict[str, Any]:
    names = {"__name__": "_kit_notebook"}
    exec(source, names)
    return names


def carried_over(
    exercise: str, source: str, label: str, weight: float, names: dict[str, Any], own: list[str]
) -> Any:
    """Make a check of one of the notebook's own tests, which reads the notebook's `names`.

    Those in `own` are the student's. A test that ends in a comparison must end in a true one.
    """
    import pytest

    @pytest.mark.exercise(exercise, weight=weight, line=sys._getframe(1).f_lineno)
    def check(student: Any) -> None:
        run_test(source, names | {name: getattr(student, name) for name in own})

    check.__doc__ = label
    return check


def run_test(source: str, names: dict[str, Any]) -> None:
    tree = ast.parse(source)
    match tree.body:
        case [*_, ast.Expr(value)]:
            tree.body.pop()
        case _:
            value = ast.parse("None", mode="eval").body
    with redirect_stdout(io.StringIO()):
        exec(compile(tree, "<test>", "exec"), names)
        last = eval(compile(ast.Expression(value), "<test>", "eval"), names)
    assert not isinstance(last, bool | np.bool_) or last


def is_defined(exercise: str) -> Callable[..., None]:
    """Make the public check of a function whose real checks are all hidden."""
    import pytest

    @pytest.mark.exercise(exercise)
    def check(student: Any) -> None:
        """It is defined. The checks that give its marks are hidden."""

    return check
