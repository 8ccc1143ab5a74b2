"""Giving markers different answers."""

import time
from dataclasses import dataclass, field

from .piles import Pile

MINUTES = 10
"""How long an open answer is kept from other markers."""


@dataclass
class Turns:
    """Of one question."""

    _open: dict[str, tuple[str, float]] = field(default_factory=dict)
    """For each marker, a student of the pile that they have open, and since when."""

    def take(self, marker: str, pile: Pile) -> None:
        self._open[marker] = pile.first.student, time.monotonic()

    def leave(self, marker: str) -> None:
        self._open.pop(marker, None)

    def others(self, marker: str) -> dict[str, str]:
        """The markers other than this one, by the student whose answer each has open."""
        recent = time.monotonic() - 60 * MINUTES
        return {s: by for by, (s, since) in self._open.items() if by != marker and since > recent}

    def following(self, marker: str, wanted: list[Pile]) -> Pile | None:
        """The first that is wanted, unless another marker is there.

        Then it is the middle one, so that each marker has a run of similar answers.
        """
        held = self.others(marker).keys()
        free = [pile for pile in wanted if held.isdisjoint(pile.students)]
        if not free:
            return None
        return free[0] if free[0] is wanted[0] else free[len(free) // 2]
