"""Working with a value of whichever kind it is. Code outside this package starts here."""

from contextlib import suppress
from typing import Any

from ..declarations import Diagnosis
from ..wire.convert import WrongForm
from .key import Key
from .registry import kind_of, value_kinds
from .value import ValueMark, with_likeliest_causes


def make_key(salt: str, right: Any, decimals: int, mistakes: list[tuple[Diagnosis, Any]]) -> Key:
    """Raises `WrongForm` if the right answer is of no known kind."""
    wrong = [(diagnosis, value) for diagnosis, value in mistakes if value is not None]
    return kind_of(right).make_key(salt, right, decimals, wrong)


def needs_checks(key: Key) -> bool:
    return any(value_kinds()[name].needs_checks for name in key.kinds)


def is_guessable(key: Key) -> bool:
    return any(value_kinds()[name].is_guessable for name in key.kinds)


def is_an_object(right: Any) -> bool:
    """Whether a value in a reference can be judged only by checks."""
    with suppress(WrongForm):
        parts = right.values() if isinstance(right, dict) else [right]
        return any(kind_of(each).needs_checks for each in [right, *parts])
    return False


def judge_typed(key: Key, given: Any, question: str = "") -> list[ValueMark]:
    return with_likeliest_causes(key, value_kinds()[key.kind].mark(key, given, question))


def tells_apart(right: Any, wrong: Any, decimals: int) -> bool:
    """Whether no rounding or spelling that is allowed could turn one answer into the other."""
    return kind_of(right).tells_apart(right, wrong, decimals)


def as_given(right: Any) -> Any:
    """A value from a reference or its catalogue, as a student would have it."""
    with suppress(WrongForm):
        return kind_of(right).as_given(right)
    return right


def as_python(right: Any, decimals: int = 10) -> str:
    return kind_of(right).as_python(right, decimals)


def as_asked(key: Key, given: Any) -> Any:
    return value_kinds()[key.kind].as_asked(key, given)


def remark(key: Key, given: Any) -> str:
    return value_kinds()[key.kind].remark(key, given)
