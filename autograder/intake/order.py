"""What is known of the order in which attempts were made. Attempts go by their place in the log."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from functools import cache

from ..records import Attempt, Origin


class Order:
    def __init__(self, attempts: Sequence[Attempt]) -> None:
        self._attempts = attempts
        self._replaced_by = cache(self._latest_before)

    def precedes(self, a: int, b: int) -> bool:
        """Whether `a` is known to be the earlier. When it is not, neither need `b` be."""
        first, second = self._attempts[a], self._attempts[b]
        if "earlier" in (first.kind, second.kind):
            return second.kind != "earlier"
        if second.is_staff_copy:
            return self._is_covered(a, b)
        if first.is_staff_copy:
            return not self._is_covered(b, a) and all(
                self.precedes(n, b) for n in self._replaced_by(a)
            )
        return _made_before(first.origin, second.origin)

    def latest(self, numbers: Iterable[int]) -> list[int]:
        """Those that may be the last. The likeliest, whose files were seen last, is at the end."""
        numbers = list(numbers)
        last = [a for a in numbers if not any(self.precedes(a, b) for b in numbers)]
        return sorted(last or numbers, key=self._first_seen)

    def in_turn(self, numbers: list[int]) -> list[int]:
        return sorted(numbers, key=lambda a: sum(self.precedes(b, a) for b in numbers))

    def is_behind(self, a: int, b: int) -> bool:
        """Whether `b` would count in place of `a`, if both could be read."""
        return self.latest([a, b])[-1] == b

    def arrived_within(self, a: int, b: int, span: timedelta) -> bool:
        first, second = (self._attempts[n].origin.submitted_at for n in (a, b))
        return bool(first and second and abs(second - first) <= span)

    def _is_covered(self, a: int, staff_copy: int) -> bool:
        """A staff copy replaces all that was known when it was made, and all that is no newer."""
        if a <= staff_copy or self._attempts[a].is_staff_copy:
            return a < staff_copy
        return any(
            self.precedes(a, n) or self._repeats(a, n) for n in self._replaced_by(staff_copy)
        )

    def _repeats(self, a: int, b: int) -> bool:
        """Whether `a` is `b` again, with no other hand-in between them."""
        again, first = self._attempts[a], self._attempts[b]
        return again.checksums == first.checksums and not any(
            _made_before(first.origin, other.origin) and _made_before(other.origin, again.origin)
            for other in self._attempts
            if other.kind == "hand-in" and other.checksums != first.checksums
        )

    def _latest_before(self, staff_copy: int) -> list[int]:
        return self.latest(n for n in range(staff_copy) if self._attempts[n].kind == "hand-in")

    def _first_seen(self, number: int) -> tuple[int, int]:
        seen: set[str] = set()
        for place, attempt in enumerate(self._attempts[:number]):
            seen |= attempt.checksums
            if (
                not self._attempts[number].is_staff_copy
                and self._attempts[number].checksums <= seen
            ):
                return place, number
        return number, number


def _made_before(a: Origin, b: Origin) -> bool:
    if a.submitted_at and b.submitted_at:
        return a.submitted_at < b.submitted_at
    return 0 < a.upload < b.upload
