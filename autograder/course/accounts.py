"""Adding the students of an LMS's assignment to the roster, with their groups."""

from collections import Counter

from ..lms.base import Lms
from ..lms.online.base import Account, OnlineGroup
from ..lms.shared.matching import Person
from ..lms.shared.students import Student, fold, id_for_group, spellings, squash
from .enrol import enrol
from .folder import Course
from .regroup import LmsGroups
from .roster import as_student


def enrol_accounts(
    course: Course, assignment: str, lms: Lms, has_groups: bool, accounts: list[Account]
) -> tuple[list[str], list[str]]:
    """Return what has changed, and warnings. Nobody leaves, since a token may not see everybody."""
    tag, roster, before = lms.account_tag, course.everyone(), course.pulled(assignment)
    known = {key: each.id for each in roster for key in each.ids_in(tag)}
    holders = {fold(each.id): each for each in roster}
    groups, listed = _group_names({each.group for each in accounts if each.group}), []
    sets_groups = has_groups or (before and before.has_groups)
    for account in accounts:
        key = known.get(account.id) or _free_id(account, holders.get(account.id), tag)
        student = as_student(Person(None, key, account.name, account.other_ids), account.email)
        group = groups[account.group] if account.group else ""
        details = {
            "aliases": [f"{tag}:{account.id}", *student.aliases],
            "groups": {squash(assignment): group} if sets_groups else {},
        }
        listed.append(student.model_copy(update=details))
    pinned = before.group_ids if before else {}
    ids = {name: pinned[group.id] for group, name in groups.items() if group.id in pinned}
    of_lms = LmsGroups(assignment, ids, set(pinned.values())) if sets_groups else None
    return enrol(course, listed, is_whole=False, of_lms=of_lms)


def _free_id(account: Account, holder: Student | None, tag: str) -> str:
    """A new student's id is their user id, unless another list gave that to somebody else."""
    is_theirs = holder and not holder.ids_in(tag) and squash(account.name) in spellings(holder.name)
    return account.id if is_theirs or not holder else f"user-{account.id}"


def _group_names(groups: set[OnlineGroup]) -> dict[OnlineGroup, str]:
    """The roster knows a group by its name, so those with like names get their ids added."""
    counts = Counter(id_for_group(each.name) for each in groups)
    return {x: x.name if counts[id_for_group(x.name)] == 1 else f"{x.id} {x.name}" for x in groups}
