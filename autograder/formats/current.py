"""The release that grading uses, which follows the kit."""

from collections.abc import Callable

from ..bridge.gradebook import has_assignment
from ..course.folder import Course
from ..release.fingerprints import fingerprint
from ..release.record import Release, load_release
from .nbgrader.publish import ordinary_fingerprint, publish_ordinary


def stored_release(course: Course, assignment: str) -> Release | None:
    """None unless it is up to date."""
    stored = load_release(course, assignment)
    if assignment in course.ordinary:
        is_current = stored and stored.fingerprint == ordinary_fingerprint(course, assignment)
    else:
        is_current = stored and stored.fingerprint == fingerprint(course.kit, assignment)
    return stored if is_current and has_assignment(course.gradebook, assignment) else None


def current_release(
    course: Course, assignment: str, tell: Callable[[str], None] = lambda news: None
) -> tuple[Release, list[str]]:
    """The release and its warnings. It is made again first if the kit has changed since."""
    course.kit.assignments(assignment)
    if release := stored_release(course, assignment):
        return release, []
    stored, is_listed = (
        load_release(course, assignment),
        has_assignment(course.gradebook, assignment),
    )
    if assignment in course.ordinary:
        release, warnings = publish_ordinary(course, assignment)
        tell(f"Read the tests of {assignment} from its source{' again' if stored else ''}.")
    else:
        from .kit.publish import publish  # which takes seconds to import

        release, warnings = publish(course, assignment)
        why = ", since its release was out of date" if stored else ""
        tell(f"Released {assignment} first{why}.")
    if stored and not is_listed:
        warnings.append(
            f"{course.gradebook.name} was missing or had lost {assignment}, and is made again. "
            "Hand marks come back from our own log, except any that no autograder command saw."
        )
    return release, warnings
