"""Lets a check call a student's code as if it were in the same process."""

import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import lru_cache
from json import loads
from types import GeneratorType
from typing import Any, NamedTuple, NoReturn

import numpy as np

from .gradients import is_shared
from .outcome import Answers, Failure, Outcome
from .remote import Call, Link, Remote, error_type, make_remote, pack
from .values import decode, text

# A student's iterator may never end. These limit what one check may do with returned objects.
_MAX_OPERATIONS, _MAX_ITEMS_MB = 10_000, 32
MAX_USES = 40
_EXERCISE_OPERATIONS = ("__call__", "__getattr__", "__instancecheck__")
"""A check may do these with the function or class that an exercise defines."""
_ITERATION_OPERATIONS = {"__iter__", "__next__", "__len__"}
"""A check may do only these with an object that came where the reference gave plain data."""
_GRAPH = "what lies behind a tensor"
"""This labels the calls that PyTorch makes by itself, which a student is not shown."""
LENDS = "lends"
"""This is added to `View.found` when the check passes an object to the student's code."""
RANDOM = "random"
"""This is added to `View.found` by a check that compares many runs. None of them is cached."""
IN_PLACE = " in place"
"""In `View.found`, this ends the label of a call that changed its arguments and returned None."""


class StudentFailed(Exception):
    """The student's code raised an error, or had to be stopped.

    The instance also belongs to the built-in type that was raised, so that a check can use
    `pytest.raises(ValueError)`.
    """

    def __init__(self, failure: Failure) -> None:
        Exception.__init__(self, failure.text)
        self.failure = failure

    def __str__(self) -> str:
        return self.failure.text


@lru_cache(maxsize=100)
def _failed_as(family: str) -> type[StudentFailed]:
    kind = error_type(family)
    return StudentFailed if kind is Exception else type(kind.__name__, (StudentFailed, kind), {})


class Use(NamedTuple):
    """One call or other operation that a check asked of an exercise or of its objects."""

    exercise: str
    call: Call
    outcome: Outcome

    @property
    def is_a_start(self) -> bool:
        """Whether it calls the exercise itself."""
        return len(loads(self.call)) == 2


class View:
    """Connects one check to a student's answers, and records what the check does with them.

    `expected` lists where the reference returned objects and not plain data: it is the `found` of
    the views that ran the checks on the reference. None allows objects everywhere.

    A student's object gets all its operations only where the reference returned an object too.
    Anywhere else, an object whose `equals` or `<` always says yes would pass a check that was
    written for data.

    With `is_check=False`, as for a stand-in, calls are not recorded and operations are not limited.
    """

    def __init__(
        self, answers: Answers, expected: Collection[str] | None, is_check: bool = True
    ) -> None:
        self._answers, self._expected, self._is_check = answers, expected, is_check
        self._remotes: dict[tuple[int, bool], Remote] = {}
        self._exercise, self._operations, self._item_bytes = "", 0, 0
        self.found: set[str] = set()
        """This has the label of each result that held an object, and each such object's classes."""
        self.calls: list[tuple[str, Call]] = []
        """This lists the calls made, each under its exercise's name, or as `.name` for a method."""
        self.uses: list[Use] = []
        """This lists the first operations of every kind, to write them down as code."""
        self.last = Outcome()
        """This is the latest outcome that the check saw, apart from the end of an iteration."""
        self.changed: tuple[str, ...] = ()
        """These are the arguments that the student's code changed."""
        self.stopped: Failure | None = None
        """If the code had to be stopped, this says why. The check fails even if it catches that."""

    def function(self, name: str, then: Callable[[Any], Any] = lambda result: result) -> Remote:
        """Return a handle on an exercise's function or class. `then` is applied to each result."""

        def do(*args: Any, **kwargs: Any) -> Any:
            return then(self._operate(*args, **kwargs))

        return make_remote(
            "function", _EXERCISE_OPERATIONS, Link(name, self._answers.lent, do, name)
        )

    def value(self, name: str) -> Any:
        """Return the value that the student gave to this name."""
        return self._operate(self.function(name), "value")

    def refer(self, value: Any, data: Any) -> Any:
        """Return what to send for an argument, and record it if an object is lent or copied."""
        sent = self._answers.lent.refer(value, data, self)
        if sent is not data:
            self.found.add(LENDS)
        return sent

    def resolve(self, data: dict[str, Any], label: str) -> Any:
        """Return what the check gets for a handle in the result that `label` names."""
        self.found.add(label)
        is_expected, name = self._is_expected(label), text(data["opaque"][:80])
        if not is_expected and ("like" in data or "can" not in data):
            return decode(data)
        if is_shared(data):
            return self._answers.lent.leaves.receive(data, lambda x: self.resolve(x, _GRAPH))
        if "can" not in data:
            return self._answers.lent[data["ref"]]
        key = int(data["ref"]), is_expected
        if key not in self._remotes:
            kinds = list(map(text, data["kinds"][:30])) if is_expected else []
            self.found.update(kinds)
            seems = next(filter(None, map(_imported_class, filter(self._is_expected, kinds))), None)
            is_builtin = not kinds or (kinds[0].startswith("builtins:") and name != "type")
            like = decode(data.get("like"))
            link = Link(key[0], self._answers.lent, self._operate, label, like, seems, is_builtin)
            can = data["can"] if is_expected else _ITERATION_OPERATIONS.intersection(data["can"])
            self._remotes[key] = make_remote(name, can, link)
        return self._remotes[key]

    def may_change(self, part: str) -> bool:
        """Return whether the check sees a change to the `data` or `grad` of a tensor that it gave.

        It does only if the reference makes one too, as for any other argument.
        """
        self.found.add(label := f"a tensor's {part}{IN_PLACE}")
        return self._is_expected(label)

    def _is_expected(self, label: str) -> bool:
        return self._expected is None or label in self._expected

    def _operate(self, target: Remote, operation: str, /, *args: Any, **kwargs: Any) -> Any:
        """Have the student's side do an operation, and return its result or raise its error."""
        link = target.__link__
        self._exercise = link.ref if isinstance(link.ref, str) else self._exercise
        labels = {"__call__": f"{link.label}()", "value": link.label}
        label = args[0] if operation == "__getattr__" else labels.get(operation, operation)
        calls_exercise = isinstance(link.ref, str) and operation == "__call__"
        leaves = self._answers.lent.leaves
        if calls_exercise:
            # An independent call has no changes in it, so that it is the same for every student.
            call = pack(args, kwargs, self.refer, leaves=leaves if self.found else None)
        else:
            call = pack([target, *args], kwargs, self._refer_to(target), operation, leaves)
        if self._is_check and operation == "__call__" and link.label != _GRAPH:
            self.calls.append((link.label if calls_exercise else f".{link.label}", call))
        outcome = self._outcome(call, calls_exercise)
        if self._is_check:
            self.uses += [Use(self._exercise, call, outcome)] * (len(self.uses) <= MAX_USES)
            self._count(operation, calls_exercise, outcome)
        try:
            leaves.take(outcome.tensors, self.may_change)
        except ValueError:
            self._raise(
                Failure("ValueError", "it changed the shape or type of a tensor it was given")
            )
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
        """Return a version of `refer` that sends `target` as a reference to the student's own."""

        def refer(value: Any, data: Any) -> Any:
            return (
                data | {"ref": target.__link__.ref} if value is target else self.refer(value, data)
            )

        return refer

    def _outcome(self, call: Call, calls_exercise: bool) -> Outcome:
        if self.stopped:
            return Outcome(error=self.stopped)
        self._answers.lent.messages += 1
        # A result may be cached only if it cannot depend on an object, or on the same call having
        # been made earlier in this check.
        is_independent = (
            calls_exercise and not self.found and self.calls.count((self._exercise, call)) == 1
        )
        return self._answers.call(self._exercise, call, is_independent)

    def _count(self, operation: str, calls_exercise: bool, outcome: Outcome) -> None:
        """Record an outcome, and stop the check if it has gone over the limits on objects."""
        ends_loop = outcome.error and outcome.error.family == "StopIteration"
        self.last = self.last if ends_loop else outcome
        self.changed += outcome.changed
        self._operations += not calls_exercise
        self._item_bytes += (
            len(str(outcome.sent)) if operation in ("__next__", "__getitem__") else 0
        )
        if self._operations > _MAX_OPERATIONS or self._item_bytes > _MAX_ITEMS_MB << 20:
            limit = f"{_MAX_OPERATIONS:,} steps or {_MAX_ITEMS_MB} MB"
            self._raise(Failure("Stopped", f"its result had not ended after {limit}"))

    def _raise(self, failure: Failure) -> NoReturn:
        if failure.kind == "Stopped" and self._is_check:
            self.stopped, self.last = failure, Outcome(error=failure)
        raise _failed_as(failure.family)(failure)


def _imported_class(kind: str) -> type | None:
    """Return the library class that a name like `sklearn.pipeline:Pipeline` stands for.

    Return None unless this process has already imported it. The name comes from the worker, so it
    must not cause an import.
    """
    module, _, name = kind.partition(":")
    if module in ("builtins", "__main__") or module not in sys.modules:
        return GeneratorType if kind == "builtins:generator" else None
    found = vars(sys.modules[module]).get(name)
    return found if isinstance(found, type) and not module.startswith("_kit") else None


def _write_back(given: dict[Any, Any], outcome: Outcome) -> None:
    """Copy the changes that the student's code made to its arguments into the check's own."""
    for key, original in given.items():
        if str(key) in outcome.after:
            after = decode(outcome.after[str(key)])
            # An argument that cannot take the change is left as it was, and so fails the check.
            with suppress(ValueError, TypeError, RuntimeError):
                if isinstance(original, np.ndarray):
                    original[...] = after.reshape(original.shape)
                elif hasattr(original, "copy_"):  # a tensor
                    original.copy_(after.reshape(original.shape))
                elif type(after) is type(original):
                    getattr(original, "clear", list)()
                    original.__init__(after)
