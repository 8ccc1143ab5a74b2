"""One wrong answer on one input, which can be run again with some of its values replaced."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from ..manifest import Tolerance
from ..wire.compare import alike
from .known import Known, same
from .sites import Line, Site
from .watch import WATCHER, Event, Key, Pass, Patch, Run, as_array

_BUDGET = 100_000
"""The statements that one search may run. It counts no seconds, so every machine agrees."""


class Fault(NamedTuple):
    statement: int
    kind: str
    """A key of `slips/edits/questions.py`."""
    is_sure: bool = True
    """If it is not, a small edit elsewhere that repairs the answer is the better guide."""


class Spent(Exception):
    """The search has used its budget."""


@dataclass
class Trial:
    function: Any
    sites: list[Site]
    lines: list[Line]
    known: Known
    tolerance: Tolerance
    reseed: Callable[[int], None]
    budget: int = _BUDGET
    goal: set[int] = field(default_factory=set)
    """The positions of the results that a patch, which replaces values, must leave right."""
    patches: dict[Key, Patch] = field(default_factory=dict)
    """These undo the faults found so far, so that the next one shows."""
    order: list[tuple[int, bool]] = field(default_factory=list)
    """Where each result is among those returned, and whether it is the last entry of that."""

    def run(self, patches: dict[Key, Patch], records: bool = False) -> Run:
        if self.budget < 0:
            raise Spent
        run = WATCHER.run(self.function, self.known.arguments, self.patches | patches, records)
        self.budget -= (run.statements + 5) * (1 + 9 * records)
        return run

    @property
    def expected(self) -> list[Any]:
        result = self.known.result
        return list(result) if isinstance(result, tuple) else [result]

    @cached_property
    def _expected_arrays(self) -> list[Any]:
        return list(map(as_array, self.expected))

    def part(self, run: Run, part: int) -> Any:
        position, is_last = self.order[part]
        with suppress(TypeError, LookupError):
            has_several = isinstance(self.known.result, tuple)
            value = run.result[position] if has_several else run.result
            return value[-1] if is_last else value
        return None

    def is_right(self, run: Run, part: int) -> bool:
        got, expected = as_array(self.part(run, part)), self._expected_arrays[part]
        return got is not None and expected is not None and alike(got, expected, self.tolerance)

    def wrong_parts(self, run: Run) -> set[int]:
        return {part for part in range(len(self.order)) if not self.is_right(run, part)}

    def serves(self, key: Key, patch: Patch) -> bool:
        """Whether it makes this part right, and spoils none that is right already."""
        run = self.run({key: patch})
        return not run.error and all(self.is_right(run, part) for part in self.goal)

    def role(self, event: Event) -> str:
        return self.sites[event.key[0]].role

    def keys(self, run: Run, *roles: str) -> Iterator[tuple[Key, list[Event]]]:
        """The expressions in these roles that hold numbers, and are not patched, in order."""
        for key, events in run.by_key().items():
            is_numbers = all(each.array is not None for each in events)
            if self.role(events[0]) in roles and is_numbers and key not in self.patches:
                yield key, events

    def reads(self, during: Pass) -> list[Event]:
        return [x for x in during.events if self.role(x) == "read" and x.array is not None]

    def maker(self, run: Run, event: Event) -> Event | None:
        """The first expression that had this very object. An argument has none."""
        first = next(x for x in run.events if x.given is event.given)
        return None if self.role(first) == "read" else first

    def inputs(self, run: Run, during: Pass) -> list[Event]:
        """The data that a statement takes from others: by a variable, or from a helper."""
        events = (
            each
            for each in during.events
            if each.array is not None or isinstance(each.given, dict) or hasattr(each.given, "iloc")
        )
        makers = {each: self.maker(run, each) for each in events}
        return [
            x for x, made in makers.items() if made and made.during.statement != during.statement
        ]

    def changes(self, before: Run, after: Run, part: int) -> bool:
        one, other = (as_array(self.part(each, part)) for each in (before, after))
        return (one is None) != (other is None) or one is not None and not same(one, other)
