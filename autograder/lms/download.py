"""Sorts the files of a class's download into each student's attempts."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import PurePosixPath

from ..config import Config
from ..records import Origin
from . import plain
from .base import Lms
from .registry import every_lms, lms_named
from .shared.archive import Entry
from .shared.items import Claim, Context, Item, list_items
from .shared.matching import Directory, Person
from .shared.students import Student, fold, groups_of, squash

# One of these sentences is added to a problem, to tell the instructor what to do about it.
_ADVICE_TO_RENAME = "Name it after its student's id."
_ADVICE_TO_GRADE_APART = "If it is a student's work, name it after their id and grade it by itself."
_ADVICE_ON_GROUPS = "Group work needs groups=True, and a roster with a `group` column."
_ADVICE_TO_LOAD_ROSTER = (
    "Load a roster that has this student (autograder roster FILE), or name it after their id."
)


@dataclass(frozen=True)
class HandIn:
    """Holds what a student handed in at one time. It has no files if all was typed into the LMS."""

    files: tuple[Entry, ...]
    origin: Origin
    filed_as: str = ""
    """This becomes `Attempt.filed_as`."""


@dataclass(frozen=True)
class Download:
    """Holds a class's download, sorted by student."""

    attempts: dict[str, list[HandIn]]
    """This has each student's attempts, oldest first. Those with no known time come first."""
    unmatched: list[str]
    """This has a sentence for each file or folder that could not be given to a student."""
    unclaimed: list[str]
    """This names those of them that are somebody's work."""


def sort_download(
    entries: list[Entry], assignment: str, roster: list[Student], config: Config
) -> Download:
    """Recognise an LMS's download, or else the plain layout, and give each file to its student."""
    groups = groups_of(roster, assignment) if config.settings(assignment).groups else []
    context = Context(assignment, Directory(roster, groups), config)
    items, inside, unmatched = _unwrap(list_items(entries), context)
    claims, problems = _read_claims(items, inside, context)
    matches = context.directory.match(claim.person for claim in claims)
    spellings = defaultdict(set)
    for student in matches.students.values():
        spellings[fold(student)].add(student)
    owned, strays = defaultdict(list), len(problems)
    for claim in claims:
        owner = matches.students.get(claim.person)
        if owner is None:
            problems.append((claim.item, _why_unmatched(claim.person, matches.doubts, context)))
        elif len(same_but_for_case := spellings[fold(owner)]) > 1:
            ids = " and ".join(sorted(same_but_for_case))
            problems.append(
                (claim.item, f"is unclear: {ids} differ only in case. {_ADVICE_TO_RENAME}")
            )
        else:
            owned[owner].append(claim)
    unmatched += [f"{inside / name} {problem}" for name, problem in sorted(problems)]
    attempts = {student: _attempts(owned[student]) for student in sorted(owned)}
    return Download(attempts, unmatched, sorted({name for name, _ in problems[strays:]}))


def _unwrap(items: list[Item], context: Context) -> tuple[list[Item], PurePosixPath, list[str]]:
    """Step into any folders that only wrap the download.

    Return the items inside, the path to them, and a sentence for each stray file on the way.
    """
    inside, strays = PurePosixPath(), []
    while not _lms_with_index(items):
        work = [item for item in items if not plain.is_stray(item, context)]
        if len(work) != 1 or not work[0].is_folder:
            break
        if not plain.encloses_the_class(work[0], context):
            break
        strays += [
            f"{inside / item.name} {_why_left_out(item)}" for item in items if item is not work[0]
        ]
        inside /= work[0].name
        items = list_items(work[0].renamed(""))
    return items, inside, strays


def _read_claims(
    items: list[Item], inside: PurePosixPath, context: Context
) -> tuple[list[Claim], list[tuple[str, str]]]:
    """Return a claim for each item that names its owner, and a problem for each that does not."""
    indexed_lms = _lms_with_index(items, inside.name)
    claims = (
        indexed_lms.read_download(items, context) if indexed_lms else _read_names(items, context)
    )
    done = {claim.item for claim in claims} | ({indexed_lms.index_file} if indexed_lms else set())
    done.update(*(lms_named(claim.person.lms).extra_files for claim in claims))
    rest = [item for item in items if item.name not in done]
    work_count = sum(not plain.is_stray(item, context) for item in rest)
    from_an_lms = indexed_lms or len(claims) >= max(work_count, 1)
    problems = []
    for item in rest:
        name = plain.owner(item)
        known = context.directory.knows(name)
        if indexed_lms and indexed_lms.why_unread(item):
            problem = indexed_lms.why_unread(item)
        elif plain.is_stray(item, context):
            problem = _why_left_out(item)
        elif item.is_folder and plain.holds_a_class(item, context):
            problem = "seems to hold a whole class. Grade that folder by itself."
        elif from_an_lms and not known:
            problem = f"is not named like the rest of the download. {_ADVICE_TO_GRADE_APART}"
        elif work_count > 1 and not known and squash(name) == squash(context.assignment):
            problem = f"is named after the assignment, not a student. {_ADVICE_TO_RENAME}"
        else:
            claims += plain.LMS.read_download([item], context)
            continue
        problems.append((item.name, problem))
    return claims, problems


def _lms_with_index(items: list[Item], folder: str = "") -> Lms | None:
    """Return the LMS that made this download, if it is one that lists the owners in a file."""
    names = {item.name for item in items}
    return next(
        (x for x in every_lms() if x.index_file in names or x.names_a_download(folder)), None
    )


def _read_names(items: list[Item], context: Context) -> list[Claim]:
    """Return claims for the items that are named as some LMS names them.

    A name can fit two LMSs, by chance or because a student chose it. The LMS that fits more of the
    download's names then reads it.
    """
    unknown = [item for item in items if not context.directory.with_id(plain.owner(item))]
    fits = [[lms for lms in every_lms() if lms.names_work(item.name)] for item in unknown]
    counts = Counter(lms for systems in fits for lms in systems)
    named = defaultdict(list)
    for item, systems in zip(unknown, fits):
        if systems:
            named[max(systems, key=counts.__getitem__)].append(item)
    return [claim for lms, own in named.items() for claim in lms.read_download(own, context)]


def _why_left_out(item: Item) -> str:
    """Return the clause that says why an item that is no student's work was left out."""
    if item.name.lower().endswith(".zip"):
        return "does not name a student. If it is a class's download, grade it by itself."
    return "does not look like a student's work, and was left out."


def _why_unmatched(person: Person, doubts: dict[Person, str], context: Context) -> str:
    """Return the clause that says why a person was not matched to a student, and what to do."""
    if person in doubts:
        return f"{doubts[person]}. {_ADVICE_TO_RENAME}"
    if several := context.directory.named_together(person.id):
        return f"names {' and '.join(sorted(several))}, who are not one group. {_ADVICE_ON_GROUPS}"
    if reason := lms_named(person.lms).why_unmatched(person):
        return reason
    who = f"{person.id} ({person.name})" if person.name else person.id
    if person.may_be_a_group and not context.directory.groups:
        return (
            f"is from {who}, who is not on the roster. {_ADVICE_TO_LOAD_ROSTER} {_ADVICE_ON_GROUPS}"
        )
    return f"is from {who}, who is not on the roster. {_ADVICE_TO_LOAD_ROSTER}"


def _attempts(claims: list[Claim]) -> list[HandIn]:
    """Group one student's claims into attempts, oldest first."""
    groups = defaultdict(list)
    for claim in claims:
        time = claim.submitted_at.timestamp() if claim.submitted_at else float("-inf")
        folder = claim.folder if lms_named(claim.person.lms).folder_is_an_attempt else ""
        groups[time, claim.late, folder].append(claim)
    return [_attempt(groups[key]) for key in sorted(groups)]


def _attempt(claims: list[Claim]) -> HandIn:
    claim = max(claims, key=lambda claim: claim.person.lms is not None)
    origin = Origin(
        name=claim.person.name,
        lms=claim.person.lms,
        lms_id=claim.person.id if claim.person.lms else "",
        folder=claim.folder,
        submitted_at=claim.submitted_at,
        marked_late=claim.late,
        upload=max(each.upload for each in claims),
    )
    return HandIn(tuple(entry for each in claims for entry in each.files), origin)
