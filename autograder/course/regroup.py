"""Keeping each group's id, and so its work and marks, when a roster changes its name or members."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

from ..errors import UserError
from ..lms.shared.students import Group, Student, fold, groups_of, id_for_group, squash
from ..records import Record
from .folder import Course
from .groups import working_groups
from .journal import Journal

_LOG = "groups.jsonl"


class KnownGroup(Record):
    """A group as some roster had it."""

    id: str
    name: str
    members: list[str]


@dataclass(frozen=True)
class LmsGroups:
    """An assignment's groups where an LMS says which is which, whoever their members are."""

    assignment: str
    ids: dict[str, str]
    """The id of each that has one already, by its name today."""
    taken: set[str]
    """The ids of all that the LMS has had, which no other group may get."""


def with_group_ids(
    course: Course, roster: list[Student], of_lms: LmsGroups | None = None
) -> tuple[list[Student], list[str]]:
    """The roster with its groups' lasting ids, and warnings."""
    journal, old = Journal(KnownGroup, course.store / _LOG), course.everyone()
    known = journal.read_new()
    current = [group for column in _columns(old) for group in _known(old, column)]
    journal.append([each for each in current if each not in known])
    ids: dict[str, dict[str, str]] = {student.id: {} for student in roster}
    for column in _columns(roster):
        before = _known(old, column)
        given = (
            of_lms if of_lms and squash(of_lms.assignment) == column else LmsGroups("", {}, set())
        )
        for group, key in _recognised(groups_of(roster, column), before, known + current, given):
            for member in group.members:
                ids[member][column] = key
    roster = [each.model_copy(update={"group_ids": ids[each.id]}) for each in roster]
    return roster, [
        line
        for name in course.kit.assignments()
        for line in _changes(course, name, roster, bool(of_lms and of_lms.assignment == name))
    ]


def group_ids(course: Course) -> set[str]:
    """Of every group that there has been."""
    roster, known = course.everyone(), Journal(KnownGroup, course.store / _LOG).read_new()
    current = (group for column in _columns(roster) for group in groups_of(roster, column))
    return {each.id for each in known} | {each.id for each in current}


def _known(roster: list[Student], column: str) -> list[KnownGroup]:
    return [KnownGroup(id=x.id, name=x.name, members=x.members) for x in groups_of(roster, column)]


def _columns(roster: list[Student]) -> list[str]:
    return sorted({column for student in roster for column in student.groups})


def _recognised(
    groups: list[Group], before: list[KnownGroup], ever: list[KnownGroup], given: LmsGroups
) -> list[tuple[Group, str]]:
    """Each group with its id. Its members say more than its name, which is only a label."""

    def shared(a: Group, b: KnownGroup) -> int:
        return len({*a.members} & {*b.members})

    def has_its_members(a: Group, b: KnownGroup) -> bool:
        return {*a.members} == {*b.members}

    def has_its_name(a: Group, b: KnownGroup) -> bool:
        return fold(a.name) == fold(b.name)

    evidence: list[tuple[list[KnownGroup], Callable[[Group, KnownGroup], bool]]] = [
        (before, lambda a, b: has_its_members(a, b) and has_its_name(a, b)),
        (ever[::-1], lambda a, b: has_its_members(a, b) and has_its_name(a, b)),
        (before, has_its_members),
        (before, lambda a, b: 2 * shared(a, b) > len(b.members)),
        (before, has_its_name),
        (before, lambda a, b: 2 * shared(a, b) >= len(b.members)),
    ]
    ids = dict(given.ids)

    def is_free(key: str) -> bool:
        return key not in given.taken and key not in ids.values()

    for candidates, fits in evidence:
        for group in (each for each in groups if each.name not in ids):
            free = (x.id for x in candidates if fits(group, x) and is_free(x.id))
            if key := next(free, None):
                ids[group.name] = key
    for group in (each for each in groups if each.name not in ids):
        keys = (
            id_for_group(f"{group.name[:80]}{'-' * count}" if count else group.name)
            for count in itertools.count()
        )
        ids[group.name] = next(filter(is_free, keys))
    return [(group, ids[group.name]) for group in groups]


def _changes(course: Course, assignment: str, roster: list[Student], is_pulled: bool) -> list[str]:
    """Warns where work that is in goes to other students, and refuses to leave it with nobody."""
    if not course.kit.config.settings(assignment).groups:
        return []
    handed_in, advice = course.handed_in(assignment), f"a column headed `group {assignment}`"
    after, changed = {each.id: each for each in groups_of(roster, assignment)}, []
    for group in working_groups(course, assignment, course.everyone()):
        members = set(after[group.id].members) if group.id in after else set()
        if group.id in handed_in and members.isdisjoint(group.members) and not is_pulled:
            raise UserError(
                f"{group.name} has handed {assignment} in, and this roster would take that work "
                f"from all of its members. Keep the old groups in {advice}. If they were wrong, "
                "withdraw the download first."
            )
        if members != set(group.members) and handed_in & {group.id, *group.members, *members}:
            changed.append(group.name)
    warning = f"The groups of {assignment} have changed, and its marks will follow them: "
    remedy = f" If the new groups are for other work, load the old ones again in {advice}."
    return [f"{warning}{', '.join(changed)}.{remedy * (not is_pulled)}"] * bool(changed)
