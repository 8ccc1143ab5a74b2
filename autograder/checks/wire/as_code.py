"""Writes a value as Python that gives exactly that value, for a student to paste."""

import sys
from contextlib import suppress
from datetime import date
from typing import Any

import numpy as np

from .display import has_labels
from .values import encode

IMPORTS = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "torch": "import torch",
    "datetime": "import datetime",
}
"""The modules that the code may use."""


class NoCode(Exception):
    """A value cannot be written as code."""


def as_code(value: Any) -> str:
    """Raises `NoCode` unless the code gives a value that is equal in numbers, types and labels."""
    with suppress(Exception):
        code = _code(value)
        names = {"np": np, "pd": sys.modules.get("pandas")}
        names |= {name: sys.modules.get(name) for name in ("torch", "datetime")}
        if repr(encode(eval(code, names))) == repr(encode(value)):
            return code
    raise NoCode


def _code(value: Any) -> str:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not np.isfinite(value):
        return f"np.{value}".replace("np.-", "-np.")
    if value is None or type(value) in (bool, int, float, complex, str, bytes, date):
        return repr(value)
    if type(value).__name__ == "Timestamp":
        return f"pd.Timestamp({str(value).removesuffix(' 00:00:00')!r})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_code(k)}: {_code(x)}" for k, x in value.items()) + "}"
    if type(value) in (list, tuple, set):
        inner = ", ".join(map(_code, value))
        if type(value) is set:
            return f"{{{inner}}}" if value else "set()"
        return f"[{inner}]" if type(value) is list else f"({inner}{',' * (len(value) == 1)})"
    if isinstance(value, np.ndarray):
        if not value.size:
            return f"np.zeros({value.shape}, {str(value.dtype)!r})"
        is_usual = value.dtype == np.array(value.tolist()).dtype
        return f"np.array({_code(value.tolist())}{f', {str(value.dtype)!r}' * (not is_usual)})"
    if hasattr(value, "iloc"):
        return _of_a_table(value)
    if hasattr(value, "detach"):
        return f"torch.tensor({_code(value.detach().numpy())})"
    raise NoCode


def _of_a_table(table: Any) -> str:
    def entries(column: Any) -> str:
        listed = _code(column.tolist())
        is_usual = column.dtype == sys.modules["pandas"].Series(column.tolist()).dtype
        return listed if is_usual else f"pd.array({listed}, {str(column.dtype)!r})"

    index, labels = table.index, ""
    if has_labels(index) or type(index).__name__ != "RangeIndex":
        named = f"pd.Index({entries(index)}, name={index.name!r})"
        labels = f", index={entries(index) if index.name is None else named}"
    if table.ndim == 1:
        name = f", name={_code(table.name)}" * (table.name is not None)
        return f"pd.Series({entries(table)}{labels}{name})"
    columns = ", ".join(f"{_code(name)}: {entries(column)}" for name, column in table.items())
    return f"pd.DataFrame({{{columns}}}{labels})"
