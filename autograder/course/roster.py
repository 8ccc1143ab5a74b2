"""The class list: reading one, and adding it to the one already loaded."""

import re
from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, datetime
from difflib import get_close_matches
from pathlib import Path

from ..errors import UserError
from ..lms.registry import every_lms, lms_named
from ..lms.shared.matching import Person
from ..lms.shared.students import HandInTime, Student, fold, safe_id, spellings, words
from ..lms.sheets import read_sheet

_ROWS_NAMED = 20


def read_roster(
    path: Path, encoding: str | None = None, warn: Callable[[list[str]], None] = lambda lines: None
) -> list[Student]:
    """The students of a plain list or an LMS's gradebook export, in the file's order."""
    lms, sheet = read_sheet(path, encoding=encoding)
    warnings = list(sheet.table.warnings)
    students: dict[str, tuple[int, str, Student]] = {}
    for row, person in lms.people(sheet):
        where = f"{path}, line {row.line}"
        if not person.id:
            raise UserError(f"{where}: {person.name or 'this row'} has no id.")
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", person.id):
            raise UserError(
                f"{where}: a spreadsheet has rounded the id to {person.id}. "
                "Export the list again, with ids as text."
            )
        times, doubts = lms.hand_in_times(sheet, row, person.id)
        times = [each.model_copy(update={"loaded_at": datetime.now(UTC)}) for each in times]
        warnings += doubts
        details = {
            "groups": (groups := lms.groups(sheet, row)),
            "group_may_be_a_remark": lms.writes_remarks_as_groups and bool(groups),
            "times": times,
        }
        student = as_student(person, sheet.email(row)).model_copy(update=details)
        line, written, first = students.get(fold(student.id), (row.line, person.id, student))
        if written != person.id or _contradict(first, student):
            raise UserError(
                f"{where}: the id {person.id} is also on line {line}, with other details. "
                "Give each student one id of their own."
            )
        students[fold(student.id)] = line, written, _updated(first, student)
    if not students:
        raise UserError(f"{path} has headings but no students.")
    warn(warnings)
    return [student for _, _, student in students.values()]


class Contradiction(UserError):
    """A list would give one student's id, and so their work, to somebody else."""


def merge(old: list[Student], new: list[Student]) -> list[Student]:
    """Update and add. Nobody is dropped, and nobody's id changes, since work is filed under it.

    A student who had left is back if they are in `new`.
    """
    merged = {student.id: student for student in old}
    unpaired, arrivals = dict(merged), {student.id: student for student in new}
    partners: dict[str, Student] = {}
    for keys, agree in EVIDENCE:
        for known, arrival in _pairs(unpaired, arrivals, keys):
            if agree(known, arrival):
                merged[known.id], partners[arrival.id] = _updated(known, arrival), known
                del unpaired[known.id], arrivals[arrival.id]
    taken = {fold(student.id): student for student in old}
    for arrival in arrivals.values():
        if holder := taken.get(fold(arrival.id)):
            raise Contradiction(
                f"The id {arrival.id} is {holder.name or 'somebody else'} on the roster, but "
                f"{arrival.name or 'another student'} in this file. Give both lists emails."
            )
    if rows := [x for each in new if (x := _clash(each, partners.get(each.id), old, merged))]:
        more = f"; and {len(rows) - _ROWS_NAMED} more" * (len(rows) > _ROWS_NAMED)
        raise Contradiction(
            f"Nothing was loaded, since marks could go to the wrong people: "
            f"{'; '.join(rows[:_ROWS_NAMED])}{more}. Give each student the id that they had. If "
            "it is the roster that is wrong, change one detail at a time, to one that nobody has."
        )
    return [*merged.values(), *arrivals.values()]


def _clash(
    arrival: Student, known: Student | None, old: list[Student], merged: dict[str, Student]
) -> str:
    """How a row contradicts the roster, if it does. `known` is the student whom it would update."""
    row = f"the row of {_described(arrival)}"
    is_confirmed = bool(known and _email(arrival) and _email(known) == _email(arrival))
    # A namesake is no clash, and nor is a new name where the address shows who it is.
    for detail, of in [("email", _email), *([] if is_confirmed else [("name", _name)])]:
        if of(arrival) and not (known and of(known) == of(arrival)):
            for other in (each for each in old if of(each) == of(arrival)):
                if known or of(merged[other.id]) != of(other):
                    return f"{row} has the {detail} of {_described(other)}"
    if known is None or is_confirmed or _tags(known) & _tags(arrival):
        return ""
    has_new_email = bool(_email(known) and _email(arrival))
    ours, theirs = set(words(known.name)), set(words(arrival.name))
    # With a new address too, a name must be the same but for its order or a middle name.
    fits = (
        ours <= theirs or theirs <= ours if has_new_email else _is_respelt(known.name, arrival.name)
    )
    return "" if fits else f"{row} would replace {_described(known)}"


def _is_respelt(old: str, new: str) -> bool:
    """Whether they share a word or nearly, or the old one was read in the wrong code page."""
    a, b = words(old), words(new)
    is_misread = "?" not in old.encode("cp1252", "replace").decode("cp1252") and not old.isascii()
    if is_misread and old.encode("ascii", "replace") == new.encode("ascii", "replace"):
        return True
    return not (a and b) or any(get_close_matches(word, b, cutoff=0.8) for word in a)


def _email(student: Student) -> str:
    return fold(student.email) if "@" in student.email else ""


def _name(student: Student) -> str:
    return " ".join(sorted(words(student.name)))


def _described(student: Student) -> str:
    details = ", ".join(filter(None, [student.name, student.email]))
    return f"{student.id} ({details})" if details else student.id


def as_student(person: Person, email: str) -> Student:
    own = safe_id(person.id)
    tag = [f"{person.lms}:{person.id}"] if lms_named(person.lms).sheets_have_download_ids else []
    aliases = [key for key in (*tag, person.id, *person.other_ids) if key not in (own, email)]
    return Student(id=own, name=person.name, email=email, aliases=list(dict.fromkeys(aliases)))


def _contradict(a: Student, b: Student) -> bool:
    details = [(a.name, b.name), (a.email, b.email), (" ".join(a.aliases), " ".join(b.aliases))]
    details += [(name, b.groups[key]) for key, name in a.groups.items()]
    return any(x and y and fold(x) != fold(y) for x, y in details)


def _updated(known: Student, arrival: Student) -> Student:
    ids = [] if _is_numbered(arrival) else [arrival.id]
    aliases = dict.fromkeys([*known.aliases, *arrival.aliases, *ids])
    return Student(
        id=known.id,
        name=arrival.name or known.name,
        email=arrival.email or known.email,
        aliases=[alias for alias in aliases if fold(alias) != fold(known.id)],
        groups=known.groups | arrival.groups,
        group_may_be_a_remark=(arrival if "" in arrival.groups else known).group_may_be_a_remark,
        times=joined_times(known.times, arrival.times),
    )


def joined_times(old: list[HandInTime], new: list[HandInTime]) -> list[HandInTime]:
    """Each time once, as it was last loaded."""
    return list({(x.participant, x.at, x.late, x.is_groups): x for x in old + new}.values())


def _pairs(
    old: dict[str, Student], new: dict[str, Student], keys: Callable[[Student], set[str]]
) -> list[tuple[Student, Student]]:
    """The old and new students who share a key with each other and with nobody else."""
    holders = defaultdict(set)
    for student in old.values():
        for key in keys(student):
            holders[key].add(student.id)
    links = {s.id: {known for key in keys(s) for known in holders[key]} for s in new.values()}
    suitors = defaultdict(list)
    for arrival, linked in links.items():
        for known in linked:
            suitors[known].append(arrival)
    return [
        (old[known], new[arrivals[0]])
        for known, arrivals in suitors.items()
        if len(arrivals) == 1 and len(links[arrivals[0]]) == 1
    ]


def _is_numbered(student: Student) -> bool:
    """Whether the id is an LMS's own number, which another list may use for somebody else."""
    systems = [each for each in every_lms() if each.ids_are_serial_numbers]
    return any(
        student.id in student.ids_in(x.name) | student.ids_in(x.account_tag) for x in systems
    )


def _tags(student: Student) -> set[str]:
    return {
        f"{tag}:{key}"
        for lms in every_lms()
        if lms.sheets_have_download_ids
        for tag in (lms.name, lms.account_tag)
        for key in student.ids_in(tag)
    }


def _other_ids(student: Student) -> set[str]:
    ids = [] if _is_numbered(student) else [student.id]
    return {fold(key) for key in [*ids, student.email, *student.aliases] if key}


def _one_account(a: Student, b: Student) -> bool:
    accounts = [(a.ids_in(lms.account_tag), b.ids_in(lms.account_tag)) for lms in every_lms()]
    return not any(x and y and x != y for x, y in accounts)


def _no_coincidence(a: Student, b: Student) -> bool:
    if not (_is_numbered(a) or _is_numbered(b)) or not (a.name and b.name):
        return True
    x, y = set(words(a.name)), set(words(b.name))
    return x <= y or y <= x or (a.email != "" and fold(a.email) == fold(b.email))


def _name_suffices(a: Student, b: Student) -> bool:
    """Two lists of our own that give one name two ids mean two people. An LMS has its own ids."""
    return bool(_tags(a) or _tags(b)) and _one_account(a, b) and not (a.email and b.email)


# What shows two entries to be one person, strongest first, each with what must also hold.
EVIDENCE: list[tuple[Callable[[Student], set[str]], Callable[[Student, Student], bool]]] = [
    (_tags, lambda a, b: True),
    (lambda student: {fold(student.id)}, _no_coincidence),
    (lambda student: {fold(student.email)} if "@" in student.email else set(), _one_account),
    (lambda student: _other_ids(student) - {"-", "n/a", "none"}, _one_account),
    (lambda student: spellings(student.name), _name_suffices),
]
