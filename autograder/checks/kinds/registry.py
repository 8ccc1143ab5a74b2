"""The list of the kinds of answer."""

from functools import cache
from importlib import import_module
from typing import Any

from ..wire.convert import WrongForm
from ..wire.display import describe
from .base import Kind
from .value import ValueKind

KINDS = (
    "function",
    "written",
    "entries",
    "choice",
    "formula",
    "table",
    "word",
    "number",
    "object",
)
"""Each is a file here that sets `KIND`. A value is of the first kind that recognises it."""


@cache
def kind_named(name: str) -> Kind:
    kind: Kind = import_module(f".{name}", __package__).KIND
    return kind


@cache
def value_kinds() -> dict[str, ValueKind]:
    kinds = {name: kind_named(name) for name in KINDS}
    return {name: kind for name, kind in kinds.items() if isinstance(kind, ValueKind)}


def kind_of(right: Any) -> ValueKind:
    """The kind of a value in a reference. Raises `WrongForm` if it is of none."""
    for kind in value_kinds().values():
        if kind.recognises(right):
            return kind
    raise WrongForm(f"got {describe(right)}, expected {describe_kinds()}")


def describe_kinds() -> str:
    """Those that need no checks of their own."""
    kinds = reversed(value_kinds().values())
    *some, last = (kind.description for kind in kinds if not kind.needs_checks)
    return f"{', '.join(some)}, or {last}"
