"""Lining a student's table up with the right one, by the labels of its rows and columns."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from ..wire.convert import WrongForm, words
from ..wire.display import describe, has_labels, show


@dataclass(frozen=True)
class Layout:
    """The labels of a right table, as digests, since they may be part of the answer."""

    salt: str
    rows: list[str]
    columns: list[str]
    levels: int
    """How many columns it would take to hold the labels of the rows."""
    is_a_series: bool
    rows_may_be_renumbered: bool
    """Whether the rows have only the numbers that pandas gave them."""
    minds_case: bool

    @classmethod
    def of(cls, right: Any, salt: str) -> "Layout":
        table, is_a_series = labelled(right), right.ndim == 1
        axes = (table.index, table.columns)
        minds_case = any(len({_text(x, False) for x in axis}) < axis.nunique() for axis in axes)
        rows, columns = (_digests(axis, salt, minds_case) for axis in axes)
        has_numbers = table.index.dtype.kind == "i" and table.index.name is None
        has_headings = not is_a_series and all(isinstance(each, str) for each in table.columns)
        is_plain = _is_default(table.index) or (has_numbers and has_headings)
        return cls(salt, rows, columns, table.index.nlevels, is_a_series, is_plain, minds_case)

    def lined_up(self, table: Any) -> Iterator[Any]:
        """Each reading of a student's table that has these labels, in their order."""
        for each in self._readings(table):
            if each.shape == (len(self.rows), len(self.columns)):
                for rows, columns in product(self._row_orders(each), self._column_orders(each)):
                    yield each.iloc[rows, columns]

    def why_not(self, table: Any) -> str:
        """For a table that cannot be lined up. It names only the student's own labels."""
        table = min(self._readings(table), key=lambda x: abs(x.shape[1] - len(self.columns)))
        axes = ("column", table.columns, self.columns), ("row", table.index, self.rows)
        for word, axis, ours in axes:
            if len(axis) != len(ours):
                return f"it has {len(axis)} {word}{'s' * (len(axis) != 1)}, expected {len(ours)}"
        for word, axis, ours in axes[self.is_a_series :]:
            strays = [x for x, key in zip(axis, self._digests(axis)) if key not in ours]
            if strays and not _is_default(axis):
                return f"no {word} should have the label {show(strays[0], 40)}"
        return "it does not have the labels that were asked for"

    def _digests(self, axis: Any) -> list[str]:
        return _digests(axis, self.salt, self.minds_case)

    def _readings(self, table: Any) -> Iterator[Any]:
        """As it is, with its labels in columns, or turned so that a single row is a series."""
        yield table
        if table.columns.nlevels > 1:  # as after `agg(["mean"])`
            same = [n for n in range(table.columns.nlevels) if len(table.columns.unique(n)) == 1]
            yield from [table.droplevel(same[-1], axis=1)] if same else []
        if table.attrs.get(_NESTED) and set(self.rows).isdisjoint(self.columns):
            yield table.T
        extra = table.shape[1] - len(self.columns)
        if extra == self.levels:
            others = [
                n for n, x in enumerate(self._digests(table.columns)) if x not in self.columns
            ]
            yield _indexed_by(table, others if len(others) == extra else list(range(extra)))
        if self.is_a_series and len(table) == 1:
            yield table.T
        if len(self.rows) == 1 == table.shape[1]:
            yield table.T
        if extra < 0 and has_labels(table.index):
            yield table.reset_index(allow_duplicates=True)

    def _row_orders(self, table: Any) -> Iterator[list[int]]:
        theirs = self._digests(table.index)
        has_our_labels = set(theirs) == set(self.rows)
        if has_our_labels:
            yield _order(theirs, self.rows)
        is_bare = type(table.index).__name__ == "RangeIndex" and _is_default(table.index)
        if (
            self.rows_may_be_renumbered
            or (is_bare and not has_our_labels)
            or is_bare
            and table.attrs.get(_UNLABELLED)
        ):
            yield list(range(len(theirs)))

    def _column_orders(self, table: Any) -> Iterator[list[int]]:
        theirs = self._digests(table.columns)
        if set(theirs) == set(self.columns) and not table.attrs.get(_UNLABELLED):
            yield _order(theirs, self.columns)
        elif self.is_a_series or table.attrs.get(_SERIES) or _is_default(table.columns):
            yield list(range(len(theirs)))


_UNLABELLED, _SERIES, _NESTED = "was an array", "was a series", "was a dict"


def as_table(given: Any, wanted: str) -> Any:
    """A DataFrame, from a table, a Series, a dict, an array or lists."""
    import pandas as pd

    if isinstance(given, pd.DataFrame):
        return given
    try:
        if isinstance(given, dict) and all(map(np.isscalar, given.values())):
            given = pd.Series(given)
        if isinstance(given, pd.Series | dict | list | tuple | np.ndarray):
            table = pd.DataFrame(given)
            is_bare = not isinstance(given, pd.Series | dict) and _is_default(table.columns)
            table.attrs.update({_UNLABELLED: is_bare, _SERIES: isinstance(given, pd.Series)})
            table.attrs[_NESTED] = isinstance(given, dict)
            return table
    except (ValueError, TypeError, AttributeError):
        pass
    raise WrongForm(f"got {describe(given)}, expected {wanted}")


def labelled(right: Any) -> Any:
    """As a DataFrame whose index has the rows' labels, even if its first columns held them."""
    table = right.to_frame() if right.ndim == 1 else right
    keys = key_columns(right)
    return _indexed_by(table, keys) if keys else table


def key_columns(right: Any) -> list[int]:
    """In a table whose index is only a count, the first columns if they tell the rows apart."""
    if right.ndim == 1 or right.index.dtype.kind != "i" or right.index.name is not None:
        return []
    for count in range(1, right.shape[1]):
        column = right.iloc[:, count - 1]
        counts_up = column.dtype.kind in "iuf" and column.is_monotonic_increasing and len(right) > 2
        if column.dtype.kind != "O" and not counts_up:
            break
        if not right.iloc[:, :count].astype(str).duplicated().any():
            return list(range(count))
    return []


def _indexed_by(table: Any, positions: list[int]) -> Any:
    rest = table.iloc[:, [n for n in range(table.shape[1]) if n not in positions]]
    return rest.set_index([table.iloc[:, n] for n in positions])


def _order(theirs: list[str], ours: list[str]) -> list[int]:
    place = {label: position for position, label in enumerate(theirs)}
    return [place[label] for label in ours]


def _is_default(axis: Any) -> bool:
    return axis.names == [None] and list(map(str, axis)) == list(map(str, range(len(axis))))


def _digests(axis: Any, salt: str, minds_case: bool) -> list[str]:
    """Labels that are repeated keep their order among themselves."""
    seen, digests = Counter[str](), []
    for text in (_text(label, minds_case) for label in axis):
        seen[text] += 1
        marked = f"{salt}/{text}/{seen[text]}".encode(errors="replace")
        digests.append(hashlib.sha256(marked).hexdigest()[:10])
    return digests


def _text(label: Any, minds_case: bool) -> str:
    """One spelling for 1, 1.0 and "1", and for a day with or without its midnight."""
    if isinstance(label, tuple):
        return "/".join(_text(each, minds_case) for each in label)
    text = str(label).removesuffix(" 00:00:00")
    try:
        return f"{float(text):.12g}"
    except ValueError:
        return text if minds_case else "".join(words(text) or [])
