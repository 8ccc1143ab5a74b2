"""Values as JSON, which is the only form in which anything leaves a worker.

`encode` runs beside the student's code, so `decode` trusts nothing: it builds only numbers, text,
dates, containers, arrays, tensors, tables and plots, and raises `ValueError` for anything else.
"""

import re
import sys
from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple, dataclass
from datetime import date, datetime, timedelta
from functools import partial
from typing import Any

from numpy import asarray, empty, frombuffer, generic, ndarray

from .bounds import MAX_DEPTH, are_plain, require_bounded
from .plots import Panel, Plot, Series
from .tables import decode_pandas, encode_pandas

_DTYPES = re.compile(r"\|[biu]1|<[iu][248]|<f[248]|<c(8|16)|<[Mm]8\[[a-zA-Z]{1,2}\]")
_WIDEST = {"b": "|b1", "i": "<i8", "u": "<u8", "f": "<f8", "c": "<c16"}
_SCALARS = frozenset({float, bool, str, type(None)})
_MAX_TEXT = 2000

Refer = Callable[[Any, Any], Any]
"""Given an object and its encoding as data, which may be opaque, what to send for it."""
Resolve = Callable[[dict[str, Any]], Any]
"""Given what a `Refer` sent, the object."""


@dataclass(frozen=True)
class Opaque:
    """Stands for an object that is not data."""

    type_name: str


@dataclass(frozen=True)
class Symbolic(Opaque):
    """Stands for a SymPy expression that is not a plain number."""

    text: str


class Named(tuple[Any, ...]):
    """A named tuple."""

    _fields: tuple[str, ...] = ()

    def __getattr__(self, name: str) -> Any:
        if name not in self._fields:
            raise AttributeError(name)
        return self[self._fields.index(name)]


def encode(value: Any, refer: Refer | None = None) -> Any:
    """Raises `UnusableResult` for a value that holds itself, or that would be vast as JSON."""
    if type(value) not in _SCALARS:
        require_bounded(value)
    return _encode_part(value, refer, 0)


def _encode_part(value: Any, refer: Refer | None, depth: int) -> Any:
    if type(value) in _SCALARS:
        return value
    if depth > MAX_DEPTH:
        return {"opaque": "deeply nested container"}
    if type(value) is list and are_plain(value):
        return list(value)
    if type(value) is ndarray and value.dtype.kind in _WIDEST:
        return _encode_numbers(value)
    data = _encode(value, partial(_encode_part, refer=refer, depth=depth + 1))
    return refer(value, data) if refer and type(value) not in (int, list, ndarray) else data


def _encode(value: Any, inner: Callable[[Any], Any]) -> Any:
    if type(value) is Symbolic:
        return {"opaque": value.type_name, "text": value.text}
    if isinstance(value, Opaque):
        return {"opaque": value.type_name}
    if isinstance(value, generic) and value.dtype.kind not in "Mm":
        value = float(value) if value.dtype.kind == "f" else value.item()
    if value is None or isinstance(value, bool | str | float):
        return value
    if isinstance(value, int):
        return value if value.bit_length() < 63 else float(max(min(value, 1e308), -1e308))
    if isinstance(value, complex):
        return {"complex": [value.real, value.imag]}
    if isinstance(value, list | range):
        return list(map(inner, value))
    if isinstance(value, tuple):
        fields = {"fields": list(value._fields)} if hasattr(value, "_fields") else {}
        return {"tuple": list(map(inner, value)), **fields}
    if isinstance(value, set | frozenset):
        return {"set": sorted(map(inner, value), key=repr)}
    if isinstance(value, dict):
        return {"dict": [[inner(key), inner(part)] for key, part in value.items()]}
    if isinstance(value, ndarray):
        return _encode_array(asarray(value), inner)
    return _encode_object(value, inner)


def _encode_array(array: ndarray, inner: Callable[[Any], Any]) -> Any:
    kind = array.dtype.kind
    if kind in _WIDEST or _DTYPES.fullmatch(array.dtype.str):
        return _encode_numbers(array)
    items = array.reshape(-1).tolist() if kind != "O" else list(array.flat)
    return {"items": [array.shape, inner(items)], **({"text": True} if kind == "U" else {})}


def _encode_numbers(array: ndarray) -> Any:
    if not _DTYPES.fullmatch(dtype := array.dtype.str):
        array = array.astype(dtype := _WIDEST[array.dtype.kind])
    return {"array": [array.shape, dtype, b64encode(array.tobytes()).decode()]}


def _encode_object(value: Any, inner: Callable[[Any], Any]) -> Any:
    if isinstance(value, Plot):
        labels = [value.xlabel, value.ylabel, value.title, value.xscale, value.yscale]
        series = [
            [each.label, inner(each.x), inner(each.y), [*astuple(each.panel)], each.look]
            for each in value.series
        ]
        return {"plot": [labels, value.legend, series, value.panels]}
    if "pandas" in sys.modules and (table := encode_pandas(value, inner)):
        return {"pandas": table}
    if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor):
        dense = value.detach().to_dense()
        dense = dense.float() if dense.dtype == torch.bfloat16 else dense  # which NumPy lacks
        return {"tensor": _encode_array(dense.numpy(force=True), inner)}
    if isinstance(value, date):
        return {"date": value.isoformat()}
    if isinstance(value, timedelta):
        return {"seconds": value.total_seconds()}
    if isinstance(value, bytes):
        return {"bytes": b64encode(value).decode()}
    kind = type(value)
    if _is_symbolic(value):
        return {"opaque": kind.__name__, "text": str(value)[:_MAX_TEXT]}
    with suppress(TypeError, ValueError):
        if hasattr(kind, "toarray"):  # a sparse matrix
            return _encode_array(value.toarray(), inner)
        if hasattr(kind, "__array__"):
            return _encode_array(asarray(value), inner)
        if hasattr(kind, "__float__"):  # a Fraction, Decimal or sympy number
            number = complex(value)
            return inner(number if number.imag else number.real)
    return {"opaque": kind.__name__}


def _is_symbolic(value: Any) -> bool:
    """SymPy would give a number for an integral that the student has left to it."""
    sympy = sys.modules.get("sympy")
    if not sympy or not isinstance(value, sympy.Expr) or isinstance(value, sympy.MatrixBase):
        return False
    return bool(value.free_symbols or value.has(sympy.Derivative, sympy.Integral))


def decode(data: Any, resolve: Resolve | None = None) -> Any:
    """Without `resolve`, an object that stayed behind comes out as data or as `Opaque`."""
    try:
        return _decode(data, resolve, 0)
    except Exception as error:  # pandas raises many kinds
        raise ValueError(f"not an encoded value: {error}") from None


def _decode(data: Any, resolve: Resolve | None, depth: int) -> Any:
    if data is None or type(data) in (bool, float):
        return data
    if depth > 2 * MAX_DEPTH + 5:
        raise ValueError("nested too deeply")
    if type(data) is list and are_plain(data):
        return list(data)
    if type(data) is int and data.bit_length() < 63:
        return data
    inner = partial(_decode, resolve=resolve, depth=depth + 1)
    match data:
        case str():
            return text(data)
        case list():
            return list(map(inner, data))
        case {"array": [list(shape), str(dtype), str(content)]} if _DTYPES.fullmatch(dtype):
            return _shaped(frombuffer(b64decode(content), dtype).copy(), shape)
        case {"tuple": list(items), "fields": list(fields)} if len(fields) == len(items):
            named = Named(inner(items))
            named._fields = tuple(map(text, fields))
            return named
        case {"tuple": list(items)}:
            return tuple(inner(items))
        case {"set": list(items)}:
            return set(inner(items))
        case {"dict": list(pairs)}:
            return dict(inner(pairs))
        case {"complex": [float(real), float(imaginary)]}:
            return complex(real, imaginary)
        case {"items": [list(shape), list(items)]}:
            return _shaped(_items(inner(items), "text" in data), shape)
        case {"opaque": str(name), "ref": _}:
            if resolve:
                return resolve(data)
            return inner(data["like"]) if "like" in data else Opaque(text(name[:80]))
        case {"opaque": str(name), "text": str(written)}:
            return Symbolic(text(name[:80]), text(written[:_MAX_TEXT]))
        case {"opaque": str(name)}:
            return Opaque(text(name[:80]))
        case {"plot": [list(labels), list(legend), list(series), int(panels)]} if len(labels) == 5:
            xlabel, ylabel, title, xscale, yscale = map(text, labels)
            lines = tuple(
                Series(
                    text(label),
                    _floats(inner(x)),
                    _floats(inner(y)),
                    Panel(int(n), *map(text, axes)),
                    text(look),
                )
                for label, x, y, (n, *axes), look in series
            )
            return Plot(
                xlabel, ylabel, title, xscale, yscale, tuple(map(text, legend)), lines, panels
            )
        case {"tensor": {"array": _} as array}:  # a student's result must not cause an import
            torch = sys.modules.get("torch")
            return torch.from_numpy(inner(array)) if torch else inner(array)
        case {"pandas": table}:
            return decode_pandas(table, inner)
        case {"date": str(day)}:
            return (datetime if "T" in day else date).fromisoformat(day)
        case {"seconds": float(seconds)}:
            return timedelta(seconds=seconds)
        case {"bytes": str(content)}:
            return b64decode(content)
    raise ValueError("not an encoded value")


def text(data: Any) -> str:
    """Text that can be written to any file: JSON allows lone surrogates, and UTF-8 does not."""
    if not isinstance(data, str):
        raise ValueError("not text")
    return data.encode(errors="replace").decode()


def _items(items: list[Any], is_text: bool) -> ndarray:
    # An array of text gives every entry the room of the longest.
    if is_text and len(items) * max(map(len, map(text, items)), default=0) < 1 << 22:
        return asarray(items, dtype=str)
    array = empty(len(items), dtype=object)
    for index, item in enumerate(items):
        array[index] = item
    return array


def _shaped(array: ndarray, shape: list[Any]) -> ndarray:
    # An empty array may claim any number of rows, which would cost that much to walk.
    if len(shape) > 8 or max(shape, default=0) > max(array.size, 100_000):
        raise ValueError("not a usable shape")
    if array.size == 0 and len(shape) > 2:
        return array
    return array.reshape(shape)


def _floats(data: Any) -> ndarray:
    return asarray(data, dtype=float).reshape(-1)
