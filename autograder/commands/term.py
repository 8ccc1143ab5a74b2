"""The steps that `export` and `report` take when no assignment is named."""

from ..course.folder import Course
from ..course.groups import due_times
from ..course.history import journal
from ..course.journal import now
from ..course.term import Term, check_categories, strays, work_out
from ..errors import UserError
from ..grading.batch import Batch
from ..records import Mark
from .grade import grade_first
from .terminal import warn


def settle_term(course: Course, provisional: bool = False) -> tuple[Term, list[Batch]]:
    """Return the term, and the gradings behind it. No assignment is released for this."""
    config = course.kit.config
    if unknown := strays(course):
        raise UserError(unknown[0])
    check_categories(config, course.kit.assignments())
    counted = {name for category in config.term.values() for name in category.assignments}
    marks: dict[str, list[Mark]] = {}
    batches = []
    for name in course.kit.assignments():
        if course.handed_in(name) or journal(course.store, name).path.exists():
            batches.append(grade_first(course, name))
            marks[name] = batches[-1].marks
        elif name in counted or course.folder("release", ".", name).exists():
            marks[name] = []
            is_counted = name in counted or not (counted or config.settings(name).replaces)
            if is_counted and (due := due_times(course, name)("")) and due < now():
                warn([f"No work has been taken in for {name}, which counts as 0."])
    term = work_out(course, marks, provisional)
    if not term.rows:
        raise UserError("There are no students yet. Load a roster, or grade an assignment.")
    return term, batches
