"""Work that is named after a group, when that name has passed from one group to another."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from ..course.folder import Course
from ..errors import UserError
from ..lms.download import HandIn
from ..lms.shared.students import groups_of, id_for_group
from ..records import Attempt, Doubt
from .submitted import checksums

_TWO_HOLDERS = "Work under one name was taken in for two groups, as the names changed in between."


class GroupNames:
    """Which group's work has been taken in under which name."""

    def __init__(self, course: Course, assignment: str) -> None:
        self._course, self._assignment = course, assignment

    def filed(self, hand_ins: dict[str, list[HandIn]]) -> tuple[dict[str, list[HandIn]], list[str]]:
        """A download's work by its owner, and warnings. What a group already has stays theirs."""
        filed, warnings = defaultdict(list), []
        for named, own in hand_ins.items():
            for hand_in in own:
                owner = named
                if named in self._names:
                    hand_in = replace(hand_in, filed_as=id_for_group(self._names[named]))
                    holders = self._holders_of(hand_in)
                    owner = named if named in holders else min(holders, default=named)
                if owner != named:
                    warnings.append(
                        f"The work named {self._names[named]} was taken in before for the group "
                        f"now called {self._names[owner]}, and stays theirs. If the names were "
                        "wrong then, withdraw that download and grade it again."
                    )
                filed[owner].append(hand_in)
        return dict(filed), warnings

    def doubts(self, owner: str) -> list[Doubt]:
        others = {
            self._names[each.student]
            for attempts in self._attempts.values()
            if any(each.student == owner for each in attempts)
            for each in attempts
            if each.student != owner
        }
        text = f"{_TWO_HOLDERS} Check that none of this work is from {', '.join(sorted(others))}."
        return [Doubt(reason=_TWO_HOLDERS, text=text)] if others else []

    def _holders_of(self, hand_in: HandIn) -> set[str]:
        content = set(checksums(hand_in.files, self._course.kit.config.limits).values())
        return {
            each.student
            for each in self._attempts.get(hand_in.filed_as, [])
            if {file.sha256 for file in each.files} - {""} == content - {""}
        }

    @cached_property
    def _names(self) -> dict[str, str]:
        """Of today's groups, by their ids."""
        if not self._course.kit.config.settings(self._assignment).groups:
            return {}
        return {each.id: each.name for each in groups_of(self._course.everyone(), self._assignment)}

    @cached_property
    def _attempts(self) -> dict[str, list[Attempt]]:
        """The groups' own attempts that stand, by the name that each came under."""
        found = defaultdict(list)
        for group in self._names:
            with suppress(UserError):  # the group's receipt says so
                for each in self._course.log(group, self._assignment).standing:
                    if each.kind == "hand-in" and each.source != "submitted":
                        found[each.filed_as or group].append(each)
        return dict(found)
