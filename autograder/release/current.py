"""The release that grading uses, which follows the kit."""

from collections.abc import Callable

from ..course.folder import Course
from .record import Release, fingerprint, load_release


def current_release(
    course: Course, assignment: str, tell: Callable[[str], None] = lambda news: None
) -> tuple[Release, list[str]]:
    """The release and its warnings. It is made again first if the kit has changed since."""
    course.kit.assignments(assignment)
    stored = load_release(course, assignment)
    is_current = stored and stored.fingerprint == fingerprint(course.kit, assignment)
    if stored and is_current and course.gradebook.exists():
        return stored, []
    from .publish import publish  # which takes seconds to import

    made = publish(course, assignment)
    tell(
        f"Released {assignment} first" + (", since its release was out of date." if stored else ".")
    )
    return made
