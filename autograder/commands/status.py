"""`autograder status`."""

from collections import Counter

from ..course.figures import Figures
from ..course.folder import Course, find_course
from ..course.term import strays
from ..formats.current import stored_release
from ..formats.registry import format_of
from ..grading.batch import survey
from ..output.mail.letters import Outbox
from ..output.push.log import has_been_pushed
from ..output.status import Progress, print_status
from ..release.record import paper_path, release_path
from .terminal import warn


def run() -> None:
    with find_course() as course:
        warn(strays(course))
        print_status([_progress(course, name) for name in course.kit.assignments()], course)


def _progress(course: Course, name: str) -> Progress:
    release = stored_release(course, name)
    if release is None:
        count = len(course.handed_in(name))
        by_nbgrader = "yes" if course.folder("release", ".", name).exists() else "no"
        state = "out of date" if release_path(course, name).exists() else by_nbgrader
        has_a_handout = not format_of(course, name).why_no_handout(name)
        return Progress(name, state, count, to_grade=count, has_a_handout=has_a_handout)
    marks, stale, warnings = survey(course, release)
    warn(warnings)
    outbox, waiting = Outbox(course, release), sum(len(each.members) or 1 for each in stale)
    figures, pushed = Figures(marks), has_been_pushed(course, name, marks)
    unpushed = [each for each in marks if not pushed.get(each.student)]
    mailed, to_mail = outbox.tally(outbox.feedback(unpushed))
    return Progress(
        name,
        "yes",
        handed_in=figures.handed_in + waiting,
        to_grade=waiting,
        graded=len(figures.graded),
        to_mark=figures.to_mark,
        to_look_at=len(figures.needs_a_person),
        doubts=Counter(x.reason or x.text for mark in figures.needs_a_person for x in mark.doubts),
        papers=outbox.tally(outbox.papers()),
        feedback=(mailed + sum(pushed.values()), to_mail),
        to_push=list(pushed.values()).count(False),
        is_personal=release.manifest.personal,
        lacks_papers=release.manifest.personal
        and any(not paper_path(course, name, s.id).exists() for s in course.roster(name)),
    )
