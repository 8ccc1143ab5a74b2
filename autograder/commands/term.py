"""The steps that `export` and `report` take when no assignment is named."""

from ..course.folder import Course
from ..course.groups import is_overdue
from ..course.history import journal
from ..course.term import Term, check_categories, strays, work_out
from ..errors import UserError
from ..records import Mark
from .grade import grade_first
from .terminal import warn


def settle_term(course: Course, provisional: bool = False) -> Term:
    """An assignment that has no work is not released for this."""
    config = course.kit.config
    if unknown := strays(course):
        raise UserError(unknown[0])
    check_categories(config, course.kit.assignments())
    counted = {name for category in config.term.values() for name in category.assignments}
    marks: dict[str, list[Mark]] = {}
    for name in course.kit.assignments():
        if course.handed_in(name) or journal(course.store, name).path.exists():
            marks[name] = grade_first(course, name).marks
        elif name in counted or course.folder("release", ".", name).exists():
            marks[name] = []
            is_counted = name in counted or not (counted or config.settings(name).replaces)
            if is_counted and is_overdue(course, name)(""):
                warn([f"No work has been taken in for {name}, which counts as 0."])
    term = work_out(course, marks, provisional)
    if not term.rows:
        raise UserError("There are no students yet. Load a roster, or grade an assignment.")
    return term
