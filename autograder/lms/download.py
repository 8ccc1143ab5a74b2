"""Sorting a class's download into each student's attempts."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import PurePosixPath

from ..config import Config
from ..records import Origin
from . import gradescope, plain
from .names import read_names
from .shared.archive import Entry
from .shared.items import Context, Item, Part, list_items
from .shared.matching import Directory, Person
from .shared.students import Student, fold, groups_of, squash

RENAME = "Name it after its student's id."
APART = "If it is a student's work, name it after their id and grade it by itself."
GROUPS = "Group work needs groups=True, and a roster with a `group` column."
LOAD = "Load a roster that has this student (autograder roster FILE), or name it after their id."


@dataclass(frozen=True)
class HandIn:
    """What a student handed in at one time. It has no files if all was typed into the LMS."""

    files: tuple[Entry, ...]
    origin: Origin


@dataclass(frozen=True)
class Download:
    attempts: dict[str, list[HandIn]]
    """By student id, oldest first. One with no known time comes before those that have one."""
    unmatched: list[str]
    """A sentence for each file or folder that was given to nobody."""


def sort_download(
    entries: list[Entry], assignment: str, roster: list[Student], config: Config
) -> Download:
    """Recognise an LMS's download, or else the plain layout, and give each file to its student."""
    groups = groups_of(roster, assignment) if config.settings(assignment).groups else []
    context = Context(assignment, Directory(roster, groups), config)
    items, inside, unmatched = _unwrap(list_items(entries), context)
    parts, problems = _read(items, inside, context)
    matches = context.directory.match(part.person for part in parts)
    spellings = defaultdict(set)
    for student in matches.students.values():
        spellings[fold(student)].add(student)
    owned = defaultdict(list)
    for part in parts:
        owner = matches.students.get(part.person)
        if owner is None:
            problems.append((part.item, _why_not(part.person, matches.doubts, context)))
        elif len(twins := spellings[fold(owner)]) > 1:
            ids = " and ".join(sorted(twins))
            problems.append((part.item, f"is unclear: {ids} differ only in case. {RENAME}"))
        else:
            owned[owner].append(part)
    unmatched += [f"{inside / name} {problem}" for name, problem in sorted(problems)]
    return Download({student: _attempts(owned[student]) for student in sorted(owned)}, unmatched)


def _unwrap(items: list[Item], context: Context) -> tuple[list[Item], PurePosixPath, list[str]]:
    """Step into enclosing folders. Also gives their path, and reports the strays beside them."""
    inside, strays = PurePosixPath(), []
    while not any(item.name == gradescope.METADATA for item in items):
        work = [item for item in items if not plain.is_stray(item, context)]
        if len(work) != 1 or not work[0].is_folder:
            break
        if not plain.encloses_the_class(work[0], context):
            break
        strays += [f"{inside / item.name} {_stray(item)}" for item in items if item is not work[0]]
        inside /= work[0].name
        items = list_items(work[0].renamed(""))
    return items, inside, strays


def _read(
    items: list[Item], inside: PurePosixPath, context: Context
) -> tuple[list[Part], list[tuple[str, str]]]:
    """Whose each item says it is, and what is wrong with those that do not say."""
    is_export = gradescope.EXPORT.fullmatch(inside.name) is not None
    is_export |= any(item.name == gradescope.METADATA for item in items)
    unknown = [item for item in items if not context.directory.with_id(plain.owner(item))]
    parts = gradescope.read_export(items, context) if is_export else read_names(unknown, context)
    done = {part.item for part in parts} | {gradescope.METADATA}
    if any(part.person.lms == "brightspace" for part in parts):
        done.add("index.html")
    rest = [item for item in items if item.name not in done]
    work = sum(not plain.is_stray(item, context) for item in rest)
    from_an_lms = is_export or len(parts) >= max(work, 1)
    problems = []
    for item in rest:
        name = plain.owner(item)
        known = context.directory.knows(name)
        if is_export and gradescope.SUBMISSION.fullmatch(item.name):
            problem = f"has no readable student in {gradescope.METADATA}. Export it again."
        elif plain.is_stray(item, context):
            problem = _stray(item)
        elif item.is_folder and plain.holds_a_class(item, context):
            problem = "seems to hold a whole class. Grade that folder by itself."
        elif from_an_lms and not known:
            problem = f"is not named like the rest of the download. {APART}"
        elif work > 1 and not known and squash(name) == squash(context.assignment):
            problem = f"is named after the assignment, not a student. {RENAME}"
        else:
            parts += filter(None, [plain.read_item(item, context)])
            continue
        problems.append((item.name, problem))
    return parts, problems


def _stray(item: Item) -> str:
    if item.name.lower().endswith(".zip"):
        return "does not name a student. If it is a class's download, grade it by itself."
    return "does not look like a student's work, and was left out."


def _why_not(person: Person, doubts: dict[Person, str], context: Context) -> str:
    if person in doubts:
        return f"{doubts[person]}. {RENAME}"
    if several := context.directory.named_together(person.id):
        return f"names {' and '.join(sorted(several))}, who are not one group. {GROUPS}"
    if person.lms == "canvas" and person.id.startswith("anon_"):
        return "is anonymous, so no roster can match it. Download it with names shown."
    who = f"{person.id} ({person.name})" if person.name else person.id
    return f"is from {who}, who is not on the roster. {LOAD}"


def _attempts(parts: list[Part]) -> list[HandIn]:
    groups = defaultdict(list)
    for part in parts:
        time = part.submitted_at.timestamp() if part.submitted_at else float("-inf")
        # Brightspace's folder tells attempts apart even when their dates cannot be read.
        folder = part.folder if part.person.lms == "brightspace" else ""
        groups[time, part.late, folder].append(part)
    return [_attempt(groups[key]) for key in sorted(groups)]


def _attempt(parts: list[Part]) -> HandIn:
    part = max(parts, key=lambda part: part.person.lms is not None)
    origin = Origin(
        name=part.person.name,
        lms=part.person.lms,
        lms_id=part.person.id if part.person.lms else "",
        folder=part.folder,
        submitted_at=part.submitted_at,
        marked_late=part.late,
        upload=max(each.upload for each in parts),
    )
    return HandIn(tuple(entry for each in parts for entry in each.files), origin)
