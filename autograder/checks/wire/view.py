"""A student's code as one check sees it: as if it were in the same process."""

import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import lru_cache
from types import GeneratorType
from typing import Any, NoReturn

import numpy as np

from .outcome import Answers, Failure, Outcome
from .remote import Call, Link, Remote, error_type, make_remote, pack
from .values import decode, text

_MAX_OPERATIONS, _MAX_ITEMS_MB = 10_000, 32
_OF_A_NAME = ("__call__", "__getattr__", "__instancecheck__")
_OF_ANYTHING = {"__iter__", "__next__", "__len__"}
LENDS, IN_PLACE = "lends", " in place"


class StudentFailed(Exception):
    """The student's code raised. This is also of the built-in type that it raised."""

    def __init__(self, failure: Failure) -> None:
        Exception.__init__(self, failure.text)
        self.failure = failure

    def __str__(self) -> str:
        return self.failure.text


@lru_cache(maxsize=100)
def _failed_as(family: str) -> type[StudentFailed]:
    kind = error_type(family)
    return StudentFailed if kind is Exception else type(kind.__name__, (StudentFailed, kind), {})


class View:
    """`expected` is the `found` of the reference's views, or None to take things as they come.

    An object is trusted with operations only where the reference gave one too. Anywhere else, one
    whose `equals` or `<` always says yes would pass a check that was written for data.
    """

    def __init__(
        self, answers: Answers, expected: Collection[str] | None, is_check: bool = True
    ) -> None:
        self._answers, self._expected, self._is_check = answers, expected, is_check
        self._held: dict[tuple[int, bool], Remote] = {}
        self._exercise, self._operations, self._size = "", 0, 0
        self.found: set[str] = set()
        """The labels of the results that held objects, and those objects' classes."""
        self.calls: list[tuple[str, Call]] = []
        """Each exercise that was called, and each method as `.name`."""
        self.asked: list[tuple[str, Call, Outcome]] | None = []
        """All that it learnt of the student's code, unless that took more than lone calls."""
        self.last = Outcome()
        self.changed: tuple[str, ...] = ()
        self.stopped: Failure | None = None
        """No check may catch this one."""

    def function(self, name: str, then: Callable[[Any], Any] = lambda result: result) -> Remote:
        def do(*args: Any, **kwargs: Any) -> Any:
            return then(self._do(*args, **kwargs))

        return make_remote("function", _OF_A_NAME, Link(name, self._answers.lent, do, name))

    def value(self, name: str) -> Any:
        return self._do(self.function(name), "value")

    def refer(self, value: Any, data: Any) -> Any:
        sent = self._answers.lent.refer(value, data, self)
        if sent is not data:
            self.found.add(LENDS)
        return sent

    def resolve(self, data: dict[str, Any], label: str) -> Any:
        self.found.add(label)
        is_expected, name = self._is_expected(label), text(data["opaque"][:80])
        if not is_expected and ("like" in data or "can" not in data):
            return decode(data)
        if "can" not in data:
            return self._answers.lent[data["ref"]]
        key = int(data["ref"]), is_expected
        if key not in self._held:
            kinds = list(map(text, data["kinds"][:30])) if is_expected else []
            self.found.update(kinds)
            seems = next(filter(None, map(_imported, filter(self._is_expected, kinds))), None)
            is_builtin = not kinds or (kinds[0].startswith("builtins:") and name != "type")
            like = decode(data.get("like"))
            link = Link(key[0], self._answers.lent, self._do, label, like, seems, is_builtin)
            can = data["can"] if is_expected else _OF_ANYTHING.intersection(data["can"])
            self._held[key] = make_remote(name, can, link)
        return self._held[key]

    def _is_expected(self, label: str) -> bool:
        return self._expected is None or label in self._expected

    def _do(self, target: Remote, operation: str, /, *args: Any, **kwargs: Any) -> Any:
        link = target.__link__
        self._exercise = link.ref if isinstance(link.ref, str) else self._exercise
        labels = {"__call__": f"{link.label}()", "value": link.label}
        label = args[0] if operation == "__getattr__" else labels.get(operation, operation)
        is_plain = isinstance(link.ref, str) and operation == "__call__"
        if is_plain:
            call = pack(args, kwargs, self.refer)
        else:
            call = pack([target, *args], kwargs, self._refer_to(target), operation)
        if self._is_check and operation == "__call__":
            self.calls.append((link.label if is_plain else f".{link.label}", call))
        outcome = self._outcome(call, is_plain)
        if self._is_check:
            self._count(operation, is_plain, outcome)
        if outcome.error:
            self._raise(outcome.error)
        try:
            if outcome.changed and outcome.value is None:
                self.found.add(label + IN_PLACE)
            if label + IN_PLACE in (self.found if self._expected is None else self._expected):
                _write_back(dict(enumerate(args)) | kwargs, outcome)
            return decode(outcome.sent, lambda data: self.resolve(data, label))
        except ValueError:
            self._raise(Failure("Stopped", "it interfered with the grader's connection"))

    def _refer_to(self, target: Remote) -> Any:
        def refer(value: Any, data: Any) -> Any:
            return (
                data | {"ref": target.__link__.ref} if value is target else self.refer(value, data)
            )

        return refer

    def _outcome(self, call: Call, is_plain: bool) -> Outcome:
        if self.stopped:
            return Outcome(error=self.stopped)
        self._answers.lent.messages += 1
        # A result is used again only if neither an object nor the same call can have a say in it.
        is_alone = is_plain and not self.found and self.calls.count((self._exercise, call)) == 1
        outcome = self._answers.call(self._exercise, call, is_alone)
        if is_alone and self.asked is not None and outcome.sent is outcome.encoded:
            self.asked.append((self._exercise, call, outcome))
        else:
            self.asked = None
        return outcome

    def _count(self, operation: str, is_plain: bool, outcome: Outcome) -> None:
        ends_loop = outcome.error and outcome.error.family == "StopIteration"
        self.last = self.last if ends_loop else outcome
        self.changed += outcome.changed
        self._operations += not is_plain
        self._size += len(str(outcome.sent)) if operation in ("__next__", "__getitem__") else 0
        if self._operations > _MAX_OPERATIONS or self._size > _MAX_ITEMS_MB << 20:
            limit = f"{_MAX_OPERATIONS:,} steps or {_MAX_ITEMS_MB} MB"
            self._raise(Failure("Stopped", f"its result had not ended after {limit}"))

    def _raise(self, failure: Failure) -> NoReturn:
        if failure.kind == "Stopped" and self._is_check:
            self.stopped, self.last = failure, Outcome(error=failure)
        raise _failed_as(failure.family)(failure)


def _imported(kind: str) -> type | None:
    """A library's class, such as `sklearn.pipeline:Pipeline`, if this process has it."""
    module, _, name = kind.partition(":")
    if module in ("builtins", "__main__") or module not in sys.modules:
        return GeneratorType if kind == "builtins:generator" else None
    found = vars(sys.modules[module]).get(name)
    return found if isinstance(found, type) and not module.startswith("_kit") else None


def _write_back(given: dict[Any, Any], outcome: Outcome) -> None:
    for key, original in given.items():
        if str(key) in outcome.after:
            after = decode(outcome.after[str(key)])
            with suppress(ValueError, TypeError):  # it is left as it was, and so fails the check
                if isinstance(original, np.ndarray):
                    original[...] = after.reshape(original.shape)
                elif type(after) is type(original):
                    getattr(original, "clear", list)()
                    original.__init__(after)
