"""The release that grading uses, which follows every edit to the assignment."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout

from ..bridge.gradebook import has_assignment
from ..course.folder import Course
from ..release.record import Release, inputs_secret, load_release
from .registry import format_of
from .tasks import Job


def stored_release(course: Course, assignment: str) -> Release | None:
    """The stored release, or None unless it is up to date."""
    stored, its_format = load_release(course, assignment), format_of(course, assignment)
    is_current = stored and stored.fingerprint == its_format.fingerprint(course, stored)
    return stored if is_current and has_assignment(course.gradebook, assignment) else None


def current_release(
    course: Course, assignment: str, tell: Callable[[str], None] = lambda news: None
) -> tuple[Release, list[str]]:
    """The release and its warnings. It is made again first if the assignment has changed since."""
    course.kit.assignments(assignment)
    if release := stored_release(course, assignment):
        return release, []
    was_released = load_release(course, assignment) is not None
    is_in_the_gradebook = has_assignment(course.gradebook, assignment)
    its_format = format_of(course, assignment)
    with redirect_stdout(sys.stderr):  # standard output is for `--json`, whatever a check prints
        release, warnings = its_format.release(course, assignment, reissue=False)
    tell(its_format.news_of_release(assignment, is_again=was_released))
    if was_released and not is_in_the_gradebook:
        warnings.append(
            f"{course.gradebook.name} was missing or had lost {assignment}, and is made again. "
            "Hand marks come back from our own log, except any that no autograder command saw."
        )
    return release, warnings


def job_for(course: Course, release: Release) -> Job:
    config, name = course.kit.config, release.manifest.name
    its_format = format_of(course, name)
    return Job(
        its_format.source_folder(course, name),
        release.manifest,
        release.functions,
        release.specimen,
        inputs_secret(course, name),
        config.one_mistake_costs_once,
        config.sandbox,
        its_format.name,
        release.details,
        course.names_of(name)[:-1],
    )
