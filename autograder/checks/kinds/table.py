"""An answer that is a DataFrame, or a Series with labels. Its entries are found by their labels."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import numpy as np

from ..declarations import Diagnosis
from ..wire.convert import WrongForm, numbers, words
from ..wire.display import has_labels, show
from . import number
from .key import Key
from .labels import Layout, as_table, key_columns, labelled
from .value import ValueKind, ValueMark, digests_of

_EXCHANGED = Diagnosis(
    "labels_exchanged", "The right entries are there, under other labels. Which belongs to which?"
)
_OF_EVERY_NUMBER = ("sign", "percent", "rounded", "cut_off")


class Table(ValueKind):
    description = "a DataFrame or Series"

    def recognises(self, right: Any) -> bool:
        if not hasattr(right, "iloc") or not right.size:
            return False
        return has_labels(right.index) or (right.ndim == 2 and has_labels(right.columns))

    def read(self, given: Any, wanted: str) -> Any:
        return as_table(given, wanted)

    def form(self, value: Any) -> str:
        return "a table"

    def make_key(
        self, salt: str, right: Any, decimals: int, mistakes: list[tuple[Diagnosis, Any]]
    ) -> Key:
        def stored(answer: Any) -> list[str]:
            layout, table = Layout.of(answer, salt), labelled(answer)
            cells = [sorted(digests_of(salt, _accepted(x, decimals))) for x in _columns(table)]
            return [json.dumps([asdict(layout), cells, _in_any_order(salt, table, decimals)])]

        known, relations = [], []
        for diagnosis, wrong in mistakes:
            with suppress(WrongForm):
                is_table = hasattr(wrong, "iloc")
                known.append((diagnosis, stored(wrong if is_table else self.carried(wrong, right))))
        with suppress(WrongForm):
            table = labelled(right)
            for diagnosis, wrong in number.KIND.relations(numbers(table), decimals):
                if diagnosis.id in _OF_EVERY_NUMBER:
                    relations.append((diagnosis, stored(_filled(right, list(wrong.T)))))
        return Key(self.name, salt, decimals, "a table", "a table", stored(right), known, relations)

    def compare(self, key: Key, given: Any, value: Any, question: str) -> ValueMark:
        def fits(table: Any, stored: list[str]) -> bool:
            return any([] in _wrong_columns(key, each, table) for each in stored)

        if fits(value, key.right):
            return ValueMark(True)
        known = [diagnosis for diagnosis, each in key.mistakes + key.relations if fits(value, each)]
        layout, _, in_any_order = json.loads(key.right[0])
        lined_up = list(Layout(**layout).lined_up(value))
        if not known and max(value.shape) <= 1000 and fits(value.T, key.right):
            known = [number.TRANSPOSED]
        if not lined_up:
            return ValueMark(False, f"As a table, {Layout(**layout).why_not(value)}.", tuple(known))
        if not known and _in_any_order(key.salt, lined_up[0], key.decimals) == in_any_order:
            known = [_EXCHANGED]
        wrong = min(_wrong_columns(key, key.right[0], value), key=len)
        message = "It has the right labels, and not the right values."
        if lined_up[0].shape[1] > 1:
            message = f"It has the right labels, and wrong values under {show(wrong, 80)[1:-1]}."
        return ValueMark(False, message, tuple(dict.fromkeys(known)))

    def tells_apart(self, right: Any, wrong: Any, decimals: int) -> bool:
        return not self.mark(self.make_key("", right, decimals, []), wrong, "")[0].passed

    def carried(self, given: Any, right: Any) -> Any:
        """The student's entries under the reference's labels, or a table of their own as it is."""
        for table in Layout.of(right, "").lined_up(as_table(given, self.description)):
            return _filled(right, [column.to_numpy() for column in _columns(table)])
        if type(given) is not type(right):
            raise WrongForm
        return given

    def differs(self, carried: Any, right: Any) -> bool:
        return not right.equals(carried)

    def resembles(self, carried: Any, right: Any, paper: list[Any]) -> bool:
        with suppress(WrongForm):
            theirs, ours = (numbers(labelled(each)) for each in (carried, right))
            return number.KIND.resembles(theirs, ours, paper)
        return carried.shape == right.shape and np.mean(carried.values == right.values) >= 0.5

    def as_python(self, right: Any, decimals: int) -> str:
        def listed(values: Any) -> str:
            return f"[{', '.join(_literal(each, decimals) for each in values)}]"

        index = f"index={listed(right.index)}"
        if right.index.nlevels > 1:
            index = f"index=pd.MultiIndex.from_tuples({listed(right.index)})"
        if right.ndim == 1:
            return f"pd.Series({listed(right)}, {index})"
        columns = (f"{_literal(label, 15)}: {listed(column)}" for label, column in right.items())
        return f"pd.DataFrame({{{', '.join(columns)}}}, {index})"


KIND = Table()


def _columns(table: Any) -> list[Any]:
    return [table.iloc[:, position] for position in range(table.shape[1])]


def _entries(column: Any) -> np.ndarray | list[str]:
    """A column as numbers, or else as words. All that is missing is alike."""
    values = column.astype(object).where(column.notna(), np.nan).tolist()
    with suppress(WrongForm):
        if (array := numbers(values)).ndim == 1:
            return np.where(np.isnan(array), np.nan, array)
    return words([str(each).removesuffix(" 00:00:00") for each in values]) or []


def _accepted(column: Any, decimals: int) -> Iterator[str]:
    values = _entries(column)
    yield from [str(values)] if isinstance(values, list) else number.KIND.accepted(values, decimals)


def _spellings(column: Any, decimals: int) -> Iterator[str]:
    values = _entries(column)
    yield from (
        [str(values)] if isinstance(values, list) else number.KIND.spellings(values, decimals)
    )


def _wrong_columns(key: Key, stored: str, table: Any) -> list[list[Any]]:
    """For each way to line the table up with a stored one, the columns that differ."""
    layout, cells, _ = json.loads(stored)
    return [
        [
            column.name
            for column, accepted in zip(_columns(each), cells)
            if digests_of(key.salt, _spellings(column, key.decimals)).isdisjoint(accepted)
        ]
        for each in Layout(**layout).lined_up(table)
    ]


def _in_any_order(salt: str, table: Any, decimals: int) -> str:
    """A digest of a table's entries, wherever they stand."""
    columns = map(_entries, _columns(table))
    cells = [
        x for c in columns for x in (c if isinstance(c, list) else np.round(c, decimals) + 0.0)
    ]
    return min(digests_of(salt, [str(sorted(map(str, cells)))]))


def _filled(right: Any, columns: list[np.ndarray]) -> Any:
    """A copy of the right table with other entries, and the same labels."""
    if right.ndim == 1:
        return type(right)(columns[0], right.index, name=right.name)
    table = right.copy()
    for position, column in enumerate(columns, len(key_columns(right))):
        table.isetitem(position, column)
    return table


def _literal(value: Any, decimals: int) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(_literal(each, decimals) for each in value)},)"
    if isinstance(value, int | float | np.number):
        return number.KIND.as_python(np.asarray(value).item(), decimals)
    return repr(bool(value)) if isinstance(value, np.bool_) else repr(str(value))
