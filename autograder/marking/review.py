"""One queue of every reason that keeps an assignment's marks from being final."""

from collections import defaultdict
from collections.abc import Iterator

from ..bridge.gradebook import transaction
from ..course.folder import find_course
from ..course.hand.score import doubts_about
from ..course.review import Review, ReviewLog, kept_doubts
from ..formats.current import stored_release
from ..grading.batch import survey
from ..records import Doubt
from .desk import Desk

Cases = list[tuple[str, Doubt]]
"""Doubts, each with the student or group whom it is about."""


def _bring_up_to_date(desk: Desk) -> None:
    """Work the kept doubts out again if hand marks may have changed them.

    Whether an adjustment is too large depends on the whole mark. A running command sees to it too.
    """
    has_adjustments = desk.course.kit.config.settings(desk.name).adjustments
    if has_adjustments and desk.reviewed_at != desk.log.latest and not desk.course.is_in_use():
        with find_course(desk.course.kit.root) as course:
            if release := stored_release(course, desk.name):
                survey(course, release)
        desk.reviewed_at = desk.log.latest


def queue(desk: Desk) -> list[tuple[str, Cases]]:
    """Each reason with its cases. Those that can be accepted come first, the commonest first."""
    _bring_up_to_date(desk)
    log, cases = ReviewLog(desk.course, desk.name), defaultdict(list)
    for owner, doubts in _doubts(desk):
        for doubt in log.still_open(doubts):
            cases[not doubt.key, doubt.reason or doubt.text].append((owner, doubt))
    order = sorted(cases, key=lambda key: (key[0], -len(cases[key]), key[1]))
    return [(key[1], sorted(cases[key], key=lambda case: case[0])) for key in order]


def accepted(desk: Desk) -> list[Review]:
    return ReviewLog(desk.course, desk.name).standing[::-1]


def decide(desk: Desk, marker: str, keys: set[str], reopened: str) -> None:
    """Accept the doubts that have these keys, or undo the review whose id is `reopened`.

    The keys are those that the marker saw, so a doubt that has arrived since stays open.
    """
    reasons = queue(desk)
    with transaction(desk.course.gradebook):  # which admits one writer
        log = ReviewLog(desk.course, desk.name)
        if any(each.id == reopened for each in log.standing):
            log.append(Review(by=marker, undoes=reopened))
        for reason, cases in reasons:
            if accepts := {doubt.key: owner for owner, doubt in cases if doubt.key in keys - {""}}:
                log.append(Review(by=marker, reason=reason, accepts=accepts))


def _doubts(desk: Desk) -> Iterator[tuple[str, list[Doubt]]]:
    excused = set(desk.course.kit.config.settings(desk.name).excused)
    yield from kept_doubts(desk.course, desk.name).items()
    for name in desk.release.manifest.exercises:
        for owner, sheet in desk.stack(name).sheets.items():
            if sheet.change and not set(desk.receipts[owner].students) <= excused:
                yield owner, doubts_about(owner, name, sheet.answer)
