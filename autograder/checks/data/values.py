"""Values as JSON, which is the only form in which anything leaves a worker.

`encode` runs beside the student's code, so `decode` trusts nothing: it builds only numbers, text,
containers, arrays, tables and plots, and raises `ValueError` for anything else.
"""

import sys
from base64 import b64decode, b64encode
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from numpy import asarray, empty, frombuffer, generic, ndarray

from .plots import Plot, Series

_DTYPES = {"b": "|b1", "i": "<i8", "u": "<i8", "f": "<f8", "c": "<c16"}
_MAX_DEPTH = 20


@dataclass(frozen=True)
class Opaque:
    """Stands for an object that is not data."""

    type_name: str


def encode(value: Any, depth: int = 0) -> Any:
    if depth > _MAX_DEPTH:
        return {"opaque": "deeply nested container"}
    if isinstance(value, generic):
        value = float(value) if value.dtype.kind == "f" else value.item()
    if value is None or isinstance(value, bool | str | float):
        return value
    if isinstance(value, int):
        return value if value.bit_length() < 63 else float(max(min(value, 1e308), -1e308))
    if isinstance(value, complex):
        return {"complex": [value.real, value.imag]}
    if isinstance(value, list | range):
        return [encode(item, depth + 1) for item in value]
    if isinstance(value, tuple):
        return {"tuple": [encode(item, depth + 1) for item in value]}
    if isinstance(value, set | frozenset):
        return {"set": sorted((encode(item, depth + 1) for item in value), key=repr)}
    if isinstance(value, dict):
        return {"dict": [[encode(k, depth + 1), encode(v, depth + 1)] for k, v in value.items()]}
    if isinstance(value, ndarray):
        return _encode_array(asarray(value), depth)
    return _encode_object(value, depth)


def _encode_array(array: ndarray, depth: int) -> Any:
    dtype = _DTYPES.get(array.dtype.kind)
    if dtype is None:
        return {"items": [array.shape, [encode(item, depth + 1) for item in array.flat]]}
    return {"array": [array.shape, dtype, b64encode(array.astype(dtype).tobytes()).decode()]}


def _encode_object(value: Any, depth: int) -> Any:
    if isinstance(value, Plot):
        labels = [value.xlabel, value.ylabel, value.title, value.xscale, value.yscale]
        series = [[each.label, each.x.tolist(), each.y.tolist()] for each in value.series]
        return {"plot": [labels, value.legend, series]}
    if isinstance(value, Opaque):
        return {"opaque": value.type_name}
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(value, pandas.DataFrame):
        columns = [[encode(name), encode(column, depth + 1)] for name, column in value.items()]
        return {"table": [encode(value.index, depth + 1), columns]}
    if pandas and isinstance(value, pandas.Series) and value.index.inferred_type == "string":
        return {"series": [list(value.index), _encode_array(asarray(value), depth)]}
    if not isinstance(value, type):
        with suppress(TypeError, ValueError):
            if hasattr(value, "toarray"):  # a sparse matrix
                return _encode_array(value.toarray(), depth)
            if hasattr(value, "__array__"):
                return _encode_array(asarray(value), depth)
            if hasattr(value, "__float__"):  # a Fraction, Decimal or sympy number
                number = complex(value)
                return encode(number if number.imag else number.real)
    return {"opaque": type(value).__name__}


def decode(data: Any) -> Any:
    try:
        return _decode(data, 0)
    except (TypeError, KeyError, IndexError, OverflowError, MemoryError) as error:
        raise ValueError(f"not an encoded value: {error}") from None


def _decode(data: Any, depth: int) -> Any:
    if depth > 2 * _MAX_DEPTH:
        raise ValueError("nested too deeply")
    depth += 1
    match data:
        case None | bool() | float():
            return data
        case str():
            return text(data)
        case int() if data.bit_length() < 63:
            return data
        case list():
            return [_decode(item, depth) for item in data]
        case {"array": [list(shape), dtype, str(content)]} if dtype in _DTYPES.values():
            return _shaped(frombuffer(b64decode(content), dtype).copy(), shape)
        case {"tuple": list(items)}:
            return tuple(_decode(items, depth))
        case {"set": list(items)}:
            return set(_decode(items, depth))
        case {"dict": list(pairs)}:
            return dict(_decode(pairs, depth))
        case {"complex": [float(real), float(imaginary)]}:
            return complex(real, imaginary)
        case {"items": [list(shape), list(items)]}:
            array = empty(len(items), dtype=object)
            for index, item in enumerate(items):
                array[index] = _decode(item, depth)
            return _shaped(array, shape)
        case {"opaque": str(name)}:
            return Opaque(text(name[:80]))
        case {"plot": [list(labels), list(legend), list(series)]} if len(labels) == 5:
            xlabel, ylabel, title, xscale, yscale = map(text, labels)
            lines = tuple(Series(text(label), _floats(x), _floats(y)) for label, x, y in series)
            return Plot(xlabel, ylabel, title, xscale, yscale, tuple(map(text, legend)), lines)
        case {"series": [list(index), content]}:
            import pandas

            return pandas.Series(_column(content, depth), index=list(map(text, index)))
        case {"table": [index, list(columns)]}:
            import pandas

            content = [_column(column, depth) for _, column in columns]
            table = pandas.DataFrame(dict(enumerate(content)), index=_column(index, depth))
            table.columns = [_decode(name, depth) for name, _ in columns]
            return table
    raise ValueError("not an encoded value")


def text(data: Any) -> str:
    """Text that can be written to any file: JSON allows lone surrogates, and UTF-8 does not."""
    if not isinstance(data, str):
        raise ValueError("not text")
    return data.encode(errors="replace").decode()


def _shaped(array: ndarray, shape: list[Any]) -> ndarray:
    # An empty array may claim any number of rows, which would cost that much to walk.
    if len(shape) > 8 or max(shape, default=0) > max(array.size, 100_000):
        raise ValueError("not a usable shape")
    if array.size == 0 and len(shape) > 2:
        return array
    return array.reshape(shape)


def _floats(data: Any) -> ndarray:
    return asarray(data, dtype=float).reshape(-1)


def _column(data: Any, depth: int) -> list[Any]:
    return asarray(_decode(data, depth)).reshape(-1).tolist()
