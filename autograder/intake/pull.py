"""Taking an assignment's students, terms and work from the LMS, as if they were a download."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from .. import files
from ..config import Canvas, Moodle
from ..course.accounts import enrol_accounts
from ..course.folder import Course
from ..course.pulled import Pulled
from ..errors import UserError
from ..lms.online.base import Account, OnlineAssignment, Site, Submission
from ..lms.shared.columns import named_like
from ..lms.shared.students import groups_of
from .fetch import Fetcher

_NOT_FETCHED = "Work that they handed in could not be fetched from the LMS."
_ALONE = "One member handed in work before joining this group, and it may count for them all."
_REMOVED = "The LMS no longer holds any work of theirs, so this mark is for work that was removed."


@dataclass(frozen=True)
class Pull:
    assignment: OnlineAssignment
    accounts: list[Account]
    students: dict[str, str]
    """Our id for each account that is enrolled, by the account's id."""
    fetched: int
    """How many attempts were new."""
    news: list[str]
    warnings: list[str]


def pull(
    course: Course,
    name: str,
    title: str,
    settings: Canvas | Moodle,
    site: Site,
    progress: Callable[[int, int], None],
) -> Pull:
    """The course must be opened again afterwards, since its due times may have changed.

    Each student's work is logged as it arrives, so a pull that is stopped loses nothing.
    """
    assignment, download = _find(course, name, title, settings, site)
    accounts, before = site.accounts(assignment), course.pulled(name)
    enrolled = [each for each in accounts if each.is_enrolled]
    if not enrolled:
        raise UserError(
            f'{site.lms.title} shows no students for "{assignment.name}". If it has some, the '
            "token's owner needs the right to see all groups and sections."
        )
    news, warnings = enrol_accounts(course, name, site.lms, assignment.has_groups, enrolled)
    roster = course.everyone()
    students = {key: each.id for each in roster for key in each.ids_in(site.lms.account_tag)}
    absent = set(students.values()) - {students[each.id] for each in enrolled if each.is_assigned}
    own = {students[each.id]: each for each in enrolled}
    groups = {member: each.id for each in groups_of(roster, name) for member in each.members}
    work: dict[str, dict[str, tuple[Account, Submission]]] = defaultdict(dict)
    for student, account in own.items():
        for each in account.submissions:
            work[groups[student] if each.is_groups else student][each.key] = account, each
    with_work = course.handed_in(name)
    had_work = {each for each in students.values() if with_work & {each, groups.get(each)}}
    pulled = Pulled(
        download=download,
        id=assignment.id,
        lms_name=course.kit.config.settings(name).lms_name,
        due=assignment.due,
        has_groups=assignment.has_groups,
        group_ids=(before.group_ids if before else {})
        | {each.group.id: groups[student] for student, each in own.items() if each.group},
        own_due={
            student: None if each.is_never_late else each.due
            for student, each in own.items()
            if each.is_never_late or each.due != assignment.due
        },
        excused=[student for student, each in own.items() if each.is_excused],
        not_assigned=sorted(absent - had_work),
        not_listed=sorted(absent & had_work),
    )
    fetcher = Fetcher(course, name, site, download)
    doubts = {student: each.doubt for student, each in own.items() if each.doubt}
    for student in (x for x in had_work & own.keys() if groups.get(x, x) not in work):
        if not own[student].submissions and fetcher.has_pulled(student, groups.get(student)):
            doubts[student] = _REMOVED
    joined_with_work = {groups[each] for each in work.keys() & groups.keys()}
    doubts |= {
        each: _ALONE
        for each, group in groups.items()
        if group in joined_with_work and pulled.has_groups
    }

    def keep_terms() -> None:
        """Until an owner's work is all in, no mark of theirs may pass for final."""
        waiting = {owner for owner in work if fetcher.lacks(owner, work[owner])}
        unfetched = {x: _NOT_FETCHED for x in own if waiting & {x, groups.get(x)}}
        course.keep_pulled(name, pulled.model_copy(update={"doubts": doubts | unfetched}))

    keep_terms()
    for done, (owner, submissions) in enumerate(work.items(), 1):
        fetcher.take_in(owner, submissions)
        progress(done, len(work))
    keep_terms()
    if fetcher.refused and not fetcher.count and not with_work:
        raise UserError(f"{site.lms.title} gave none of the files: {min(fetcher.refused)}.")
    warnings += [
        f"The work of {', '.join(owners)} could not be fetched: {reason}."
        for reason, owners in fetcher.refused.items()
    ]
    if strangers := [x.id for x in course.roster(name) if x.id not in students.values()]:
        warnings.append(
            f"These are on the roster, and match nobody in {site.lms.title}: "
            f"{', '.join(strangers)}. Students match by email, or by an id that both have."
        )
    if gone := sorted((absent - own.keys()) & {each.id for each in course.roster()}):
        news.append(f"{site.lms.title} no longer lists {', '.join(gone)} for this assignment.")
    ids = {account.id: student for student, account in own.items()}
    return Pull(assignment, accounts, ids, fetcher.count, news, warnings)


def _find(
    course: Course, name: str, title: str, settings: Canvas | Moodle, site: Site
) -> tuple[OnlineAssignment, str]:
    """Return the LMS's assignment, and its id as a download. It stays found if it is renamed."""

    def download(each: OnlineAssignment) -> str:
        return files.digest(site.lms.name, str(settings.course), str(each.id))[:8]

    listed, wanted = site.assignments(), course.kit.config.settings(name).lms_name
    before, labels = course.pulled(name), {f"{each.name} ({each.id})": each for each in listed}
    found = [
        x for x in listed if before and (download(x), wanted) == (before.download, before.lms_name)
    ]
    found = found or [each for label, each in labels.items() if label == wanted]
    found = found or named_like(
        listed, lambda each: each.name, [wanted] if wanted else [name, title]
    )
    if len(found) != 1:
        counts = Counter(each.name for each in listed)
        choices = ", ".join(
            f'"{each.name if counts[each.name] == 1 else label}"'
            for label, each in labels.items()
            if each in (found or listed)
        )
        raise UserError(
            f"{site.lms.title} has {'several assignments' if found else 'no assignment'} called "
            f'"{wanted or name}". Set lms_name for {name} to one of: {choices or "it has none"}.'
        )
    if before and before.download != download(found[0]):
        has_pulled = Fetcher(course, name, site, before.download).has_pulled
        if has_pulled(*course.handed_in(name)):
            command = shlex.join(["autograder", "withdraw", name, before.download])
            raise UserError(
                f'{name} has work that was pulled from another assignment than "{found[0].name}". '
                f"If that one was wrong, run: {command}"
            )
    return found[0], download(found[0])
