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
    """Afterwards `course.with_pulled()` has the due times, excuses and groups that this found.

    Each student's work is logged as it arrives, so a pull that is stopped loses nothing.
    """
    assignment, download = _find(course, name, title, settings, site)
    accounts = site.accounts(assignment)
    enrolled = [each for each in accounts if each.is_enrolled]
    if not enrolled:
        raise UserError(
            f'{site.lms.title} shows no students for "{assignment.name}". If it has some, the '
            "token's owner needs the right to see all groups and sections."
        )
    news, warnings = enrol_accounts(course, name, site.lms, assignment.has_groups, enrolled)
    people = _Class.of(course, name, site.lms.account_tag, enrolled)
    fetcher, work = Fetcher(course, name, site, download), people.work()
    terms = _terms(course, name, assignment, download, people)
    course.keep_pulled(name, terms.model_copy(update={"doubts": _doubts(people, fetcher)}))
    for done, (owner, submissions) in enumerate(work.items(), 1):
        fetcher.take_in(owner, submissions)
        progress(done, len(work))
    course.keep_pulled(name, terms.model_copy(update={"doubts": _doubts(people, fetcher)}))
    if fetcher.refused and not course.handed_in(name):
        raise UserError(f"{site.lms.title} gave none of the files: {min(fetcher.refused)}.")
    warnings += [
        f"The work of {', '.join(owners)} could not be fetched: {reason}."
        for reason, owners in fetcher.refused.items()
    ]
    if strangers := [each.id for each in course.roster(name) if each.id not in people.known]:
        warnings.append(
            f"These are on the roster, and match nobody in {site.lms.title}: "
            f"{', '.join(strangers)}. Students match by email, or by an id that both have."
        )
    gone = people.known.intersection(each.id for each in course.roster()) - people.accounts.keys()
    if gone:
        news.append(f"{site.lms.title} no longer lists: {', '.join(sorted(gone))}.")
    ids = {account.id: student for student, account in people.accounts.items()}
    return Pull(assignment, accounts, ids, fetcher.count, news, warnings)


@dataclass(frozen=True)
class _Class:
    """The LMS's students, by our ids for them."""

    accounts: dict[str, Account]
    known: set[str]
    """All who have ever had an account there."""
    groups: dict[str, str]
    """Our id for the group of each student who is in one of the LMS's."""

    @classmethod
    def of(cls, course: Course, name: str, tag: str, enrolled: list[Account]) -> "_Class":
        roster = course.everyone()
        ids = {key: each.id for each in roster for key in each.ids_in(tag)}
        accounts = {ids[each.id]: each for each in enrolled}
        groups = {
            member: group.id
            for group in groups_of(roster, name)
            for member in group.members
            if member not in accounts or accounts[member].group
        }
        return cls(accounts, set(ids.values()), groups)

    def owners(self, student: str) -> set[str]:
        """Return the ids under which a student's work may be filed."""
        return {student, self.groups.get(student, student)}

    def work(self) -> dict[str, dict[str, tuple[Account, Submission]]]:
        """Return each owner's submissions by their keys, so that a group has each only once."""
        work: dict[str, dict[str, tuple[Account, Submission]]] = defaultdict(dict)
        for student, account in self.accounts.items():
            for each in account.submissions:
                work[self.groups[student] if each.is_groups else student][each.key] = account, each
        return dict(work)


def _terms(
    course: Course, name: str, assignment: OnlineAssignment, download: str, people: _Class
) -> Pulled:
    accounts, before, handed_in = people.accounts, course.pulled(name), course.handed_in(name)
    absent = people.known - {student for student, each in accounts.items() if each.is_assigned}
    with_work = {student for student in absent if people.owners(student) & handed_in}
    group_ids = {each.group.id: people.groups[x] for x, each in accounts.items() if each.group}
    return Pulled(
        download=download,
        lms_name=course.kit.config.settings(name).lms_name,
        due=assignment.due,
        has_groups=assignment.has_groups,
        group_ids=(before.group_ids if before else {}) | group_ids,
        own_due={
            student: None if each.is_never_late else each.due
            for student, each in accounts.items()
            if each.is_never_late or each.due != assignment.due
        },
        excused=[student for student, each in accounts.items() if each.is_excused],
        not_assigned=sorted(absent - with_work),
        not_listed=sorted(with_work),
    )


def _doubts(people: _Class, fetcher: Fetcher) -> dict[str, str]:
    """Return why marks may not be final. Until an owner's work is all in, none of theirs is."""
    work, doubts = people.work(), {}
    waiting = {owner for owner, submissions in work.items() if fetcher.lacks(owner, submissions)}
    joined_with_work = {people.groups[each] for each in work.keys() & people.groups.keys()}
    for student, account in people.accounts.items():
        owners = people.owners(student)
        if owners & waiting:
            doubts[student] = _NOT_FETCHED
        elif owners & joined_with_work:
            doubts[student] = _ALONE
        elif account.doubt:
            doubts[student] = account.doubt
        elif owners.isdisjoint(work) and fetcher.has_pulled(*owners):
            doubts[student] = _REMOVED
    return doubts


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
