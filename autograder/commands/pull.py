"""`autograder pull`, whose steps `push` takes first, so that it never sends an old mark."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from zoneinfo import ZoneInfo

from ..course.folder import Course, find_course
from ..course.lateness import due_time
from ..errors import UserError
from ..formats.current import current_release
from ..grading.batch import take_in
from ..intake.pull import Pull, pull
from ..lms.online.base import Site
from ..lms.online.connect import connect
from ..output import summary
from .arguments import AsJson, Assignment, Jobs
from .grade import release_and_grade, summarise
from .terminal import progress_bar, tell, warn


def run(assignment: Assignment, as_json: AsJson = False, jobs: Jobs = None) -> None:
    with pulled_course(assignment) as (course, _, pulled):
        batch = release_and_grade(course, assignment, jobs=jobs)
        if as_json:
            warnings = pulled.warnings + batch.warnings
            print(json.dumps(summary.as_json(assignment, batch.marks, warnings)))
        else:
            summarise(course, batch)


@contextmanager
def pulled_course(name: str) -> Iterator[tuple[Course, Site, Pull]]:
    """Open the course, with all that the LMS now has for this assignment."""
    with find_course() as course:
        course.kit.assignments(name)
        if not (settings := course.kit.config.lms):
            example = 'Canvas(url="https://...", course=123)'
            raise UserError(f"Name your Canvas or Moodle: {course.how_to_set('lms', example)}.")
        site = connect(settings)
        release, warnings = current_release(course, name, tell)
        warn(warnings + take_in(course, name))
        with progress_bar("Fetching") as progress:
            pulled = pull(course, name, release.manifest.title, settings, site, progress)
        warn(pulled.warnings + _two_due_times(course, name, site, pulled))
        tell(
            f'Pulled "{pulled.assignment.name}" from {site.lms.title}. '
            f"Students: {len(pulled.students)}. New attempts: {pulled.fetched}."
        )
        for line in pulled.news:
            tell(line)
        yield course.with_pulled(), site, pulled


def _two_due_times(course: Course, name: str, site: Site, pulled: Pull) -> list[str]:
    config = course.own_config
    ours, theirs = due_time(config, name), pulled.assignment.due
    if not (ours and theirs) or abs(ours - theirs) < timedelta(minutes=1):
        return []
    here, there = (
        f"{each.astimezone(ZoneInfo(config.timezone)):%Y-%m-%d %H:%M %Z}" for each in (ours, theirs)
    )
    return [f"{name} is due at {here} here, and at {there} in {site.lms.title}. The later counts."]
