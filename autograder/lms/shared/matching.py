"""Deciding which student a file or a gradebook row belongs to, without guessing."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from .students import Group, Student, fold, id_for_group, safe_id, spellings, squash, words

_ANONYMOUS = {"participant", "teilnehmer"}


def is_same_name(a: str, b: str) -> bool:
    """Whether two names may be one person's. An unknown name may be anybody's."""
    x, y = ({word for word in words(name) if not word.isdigit()} for name in (a, b))
    return not (x and y) or bool(x & y or (x | y) & _ANONYMOUS)


@dataclass(frozen=True)
class Person:
    """Somebody, in the words of a download or a gradebook."""

    lms: str | None
    id: str
    name: str = ""
    other_ids: tuple[str, ...] = ()
    id_lasts: bool = False
    """Whether the LMS gives a student this one id for good."""
    may_be_a_group: bool = False
    """Whether the LMS could have given this id to a group instead."""


@dataclass(frozen=True)
class Matches:
    students: dict[Person, str]
    doubts: dict[Person, str]
    """Why a person who fits somebody was not matched. One who fits nobody is in neither."""


class Directory:
    """A roster, indexed by everything that can identify a student."""

    def __init__(self, roster: Iterable[Student], groups: Iterable[Group] = ()) -> None:
        self.groups = list(groups)
        self.students = {student.id: student for student in roster}
        self._ids = {fold(student): student for student in self.students}
        self._aliases: dict[str, set[str]] = defaultdict(set)
        self._names: dict[str, set[str]] = defaultdict(set)
        for student in self.students.values():
            for alias in filter(None, [student.email, *student.aliases]):
                self._aliases[fold(alias)].add(student.id)
            for spelling in spellings(student.name):
                self._names[spelling].add(student.id)

    def knows(self, text: str) -> bool:
        return bool(
            self.with_id(text) or squash(text) in self._names or self._groups(Person(None, text))
        )

    def named_together(self, text: str) -> set[str]:
        """The students in a name such as `bob+cy`, if it is made of nothing else."""
        for separator in (r"[+&,]| and ", r"_and_", r"_", r"-", r" "):
            parts = [part.strip() for part in re.split(separator, text)]
            found = [self.with_id(part) or self._names.get(squash(part), set()) for part in parts]
            if len(found) > 1 and all(len(each) == 1 for each in found):
                return set().union(*found)
        return set()

    def with_id(self, key: str) -> set[str]:
        own = self._ids.get(fold(key))
        return {own} if own else self._aliases.get(fold(key), set())

    def match(self, people: Iterable[Person]) -> Matches:
        """Give each person one student at most, and no student two people of one LMS."""
        claims: dict[str, list[tuple[Person, bool]]] = defaultdict(list)
        students, doubts = {}, {}
        for person in dict.fromkeys(people):
            found, by_id = self._candidates(person)
            groups = self._groups(person)
            if len(groups) == 1 and self._is_for(groups[0], person, found):
                students[person] = groups[0].id
            elif len(found) == 1 and self._has_another_name(person, min(found)):
                doubts[person] = (
                    f"has the number of {self._describe(min(found))} but another name, "
                    "so it may be a group's, which needs groups=True and a roster with groups"
                )
            elif len(found) == 1:
                claims[min(found)].append((person, by_id))
            elif found:
                doubts[person] = f"could be {' or '.join(map(self._describe, sorted(found)))}"
        for student, claimants in claims.items():
            strongest = [person for person, by_id in claimants if by_id]
            strongest = strongest or [person for person, _ in claimants]
            for person, _ in claimants:
                rivals = [other for other in strongest if other.lms == person.lms]
                # A roster can show two plain file names, say an id and an email, to be one student.
                if person in strongest and (len(rivals) == 1 or (self.students and not person.lms)):
                    students[person] = student
                else:
                    doubts[person] = f"fits {self._describe(student)}, but so does somebody else"
        return Matches(students, doubts)

    def _candidates(self, person: Person) -> tuple[set[str], bool]:
        """The students who fit, and whether an id says so or only a name."""
        if not self.students:
            return {safe_id(person.id)}, safe_id(person.id) == person.id
        if tagged := self._aliases.get(fold(f"{person.lms}:{person.id}")):
            return tagged, True
        by_id = {found for key in (person.id, *person.other_ids) for found in self.with_id(key)}
        by_name = self._names.get(squash(person.name if person.lms else person.id), set())
        if person.id_lasts:  # whoever has another id in this LMS is somebody else
            by_id, by_name = (
                {found for found in group if not self.students[found].ids_in(person.lms)}
                for group in (by_id, by_name)
            )
        if person.lms and by_id and not by_id & by_name:
            # An LMS's number can equal somebody's roster id by chance. The name then objects.
            return by_id | by_name, True
        return by_id or by_name, bool(by_id)

    def _groups(self, person: Person) -> list[Group]:
        """The groups that the name fits. A member's name may follow the group's."""
        name = person.name if person.lms else person.id
        if not self.groups or not squash(name):
            return []
        several = self.named_together(name)
        fits = [
            [group for group in self.groups if fold(name) in (fold(group.name), group.id)],
            [group for group in self.groups if squash(name) == squash(group.name)],
            [
                g
                for g in self.groups
                if several and several <= {*g.members} and not g.may_be_a_remark
            ],
            [g for g in self.groups if person.may_be_a_group and self._ends_in_member(name, g)],
            [g for g in self.groups if person.may_be_a_group and name.startswith(f"{g.name}-")],
            [group for group in self.groups if id_for_group(name) == group.id],  # its first name
        ]
        return next(filter(None, fits), [])

    def _ends_in_member(self, name: str, group: Group) -> bool:
        """Whether it is some group's name, a hyphen, and the name of a member of this group."""
        return any(
            len(named := self._names.get(squash(name[hyphen.end() :]), set())) == 1
            and named <= set(group.members)
            and any(name[: hyphen.start()] == each.name for each in self.groups)
            for hyphen in re.finditer("-", name)
        )

    def _is_for(self, group: Group, person: Person, found: set[str]) -> bool:
        """Whether work is the group's, rather than that of the student whom it also fits."""
        if not found or not person.lms:
            return not found
        known = self.students[min(found)].name
        return squash(person.name) == squash(group.name) != squash(known) or self._has_another_name(
            person, min(found)
        )

    def _has_another_name(self, person: Person, student: str) -> bool:
        """Whether the id is the student's only by chance, and is really a group's."""
        known = self.students.get(student)
        return person.may_be_a_group and bool(known and not is_same_name(known.name, person.name))

    def _describe(self, student: str) -> str:
        name = self.students[student].name if student in self.students else ""
        return f"{student} ({name})" if name else student
