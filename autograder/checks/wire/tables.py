"""Encodes pandas objects as JSON and decodes them, keeping their index, columns and dtypes.

The JSON may come from a student's code, so decoding checks sizes, dtypes and time zones first.
"""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

Codec = Callable[[Any], Any]
"""This encodes or decodes the values inside a pandas object. `values.py` supplies it."""
_LIST_DTYPES = re.compile(r"object|str|string|boolean|U?Int(8|16|32|64)|Float(32|64)")
"""A column that is sent as a list of values may have one of these dtypes."""
_TIME_ZONE = re.compile(r"(?!dateutil)[A-Za-z_]+(/[\w+-]+){0,2}|(UTC)?[+-]\d\d:\d\d")
_FREQUENCY = re.compile(r"\d{0,6}[A-Za-z]{1,5}(-[A-Z0-9]{1,4})?")
_MAX_EMPTY_ROWS = 100_000
"""A range index takes a few bytes to send, so without data it could claim any number of rows."""
_MAX_COLUMNS = 5000
"""Each column is decoded as a Series of its own, which is slow however short it is."""


def encode_pandas(value: Any, encode: Codec) -> Any:
    """Return a pandas object as JSON data, or None if the value is not from pandas."""
    import pandas as pd

    if isinstance(value, pd.DataFrame):
        columns = [_encode_column(column, encode) for _, column in value.items()]
        return {
            "table": [
                _encode_index(value.index, encode),
                _encode_index(value.columns, encode),
                columns,
            ]
        }
    if isinstance(value, pd.Series):
        return {
            "series": [
                _encode_index(value.index, encode),
                encode(value.name),
                _encode_column(value, encode),
            ]
        }
    if isinstance(value, pd.Index):
        return {"index": _encode_index(value, encode)}
    if value is pd.NA or value is pd.NaT:
        return {"missing": value is pd.NaT}
    if isinstance(value, pd.Timestamp | pd.Timedelta | pd.Period | pd.Interval):
        return {"entry": _encode_column(pd.Series([value]), encode)}
    return None


def _encode_index(index: Any, encode: Codec) -> Any:
    names = encode(list(index.names))
    if type(index).__name__ == "RangeIndex":
        return {"names": names, "range": [int(index.start), int(index.step), len(index)]}
    levels = [_encode_column(index.get_level_values(n), encode) for n in range(index.nlevels)]
    return {"names": names, "levels": levels, "every": getattr(index, "freqstr", None)}


def _encode_column(column: Any, encode: Codec) -> Any:
    import pandas as pd

    kind, array = column.dtype, column.array
    if isinstance(kind, pd.CategoricalDtype):
        return {
            "codes": [
                encode(array.codes),
                _encode_index(kind.categories, encode),
                bool(kind.ordered),
            ]
        }
    if isinstance(kind, pd.DatetimeTZDtype):
        zone = str(kind.tz) if _TIME_ZONE.fullmatch(str(kind.tz)) else "UTC"
        return {"times": [encode(np.asarray(array.tz_convert(None))), zone]}
    if isinstance(kind, pd.PeriodDtype):
        return {"periods": [encode(array.asi8), array.freqstr]}
    if isinstance(kind, pd.IntervalDtype):
        return {
            "intervals": [
                *(_encode_column(x, encode) for x in (array.left, array.right)),
                kind.closed,
            ]
        }
    if isinstance(kind, np.dtype) and kind.kind != "O":
        return {"numpy": encode(np.asarray(column))}
    name = str(kind) if _LIST_DTYPES.fullmatch(str(kind)) else "object"
    return {"listed": [encode(column.tolist()), name]}


def decode_pandas(data: Any, decode: Codec) -> Any:
    """Rebuild the object that `encode_pandas` encoded, or raise an error if the data is bad."""
    import pandas as pd

    match data:
        case {"table": [index, labels, list(columns)]} if len(columns) <= _MAX_COLUMNS:
            content = {n: _decode_column(column, decode) for n, column in enumerate(columns)}
            table = pd.DataFrame(content)
            table.index = _decode_index(index, decode, len(table) if content else None)
            table.columns = _decode_index(labels, decode, len(content))
            return table
        case {"series": [index, name, column]}:
            series = _decode_column(column, decode)
            series.index, series.name = _decode_index(index, decode, len(series)), decode(name)
            return series
        case {"index": index}:
            return _decode_index(index, decode)
        case {"missing": bool(is_time)}:
            return pd.NaT if is_time else pd.NA
        case {"entry": column}:
            return _decode_column(column, decode).iloc[0]
    raise ValueError("not an encoded value")


def _decode_index(data: Any, decode: Codec, length: int | None = None) -> Any:
    """Rebuild an index. If `length` is given, the index must have that many entries."""
    import pandas as pd

    match data:
        case {"range": [int(start), int(step), int(count)]} if count <= (length or _MAX_EMPTY_ROWS):
            index = pd.RangeIndex(start, start + step * count, step)
        case {"levels": [level], "every": every}:
            index = pd.Index(column := _decode_column(level, decode), dtype=column.dtype)
            if every and _FREQUENCY.fullmatch(every) and not isinstance(index, pd.PeriodIndex):
                index.freq = every
        case {"levels": list(levels)} if len(levels) <= 32:
            index = pd.MultiIndex.from_arrays([_decode_column(each, decode) for each in levels])
        case _:
            raise ValueError("not an index")
    if length not in (None, len(index)):
        raise ValueError("an index of the wrong length")
    return index.set_names(decode(data["names"]))


def _decode_column(data: Any, decode: Codec) -> Any:
    import pandas as pd

    match data:
        case {"numpy": {"array": _} as array}:
            return pd.Series(decode(array))
        case {"listed": [list(items), str(kind)]} if _LIST_DTYPES.fullmatch(kind):
            return pd.Series(decode(items), dtype=kind)
        case {"codes": [codes, categories, bool(is_ordered)]}:
            known = _decode_index(categories, decode)
            return pd.Series(pd.Categorical.from_codes(decode(codes), known, is_ordered))
        case {"times": [array, str(zone)]} if _TIME_ZONE.fullmatch(zone):
            return pd.Series(decode(array)).dt.tz_localize("UTC").dt.tz_convert(zone)
        case {"periods": [array, str(every)]} if _FREQUENCY.fullmatch(every):
            return pd.Series(pd.arrays.PeriodArray(decode(array), dtype=pd.PeriodDtype(every)))
        case {"intervals": [{"numpy": _} | {"times": _} as left, right, str(closed)]}:
            ends = (_decode_column(each, decode) for each in (left, right))
            return pd.Series(pd.arrays.IntervalArray.from_arrays(*ends, closed=closed))
    raise ValueError("not a column")
