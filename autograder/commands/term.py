"""The steps that `export` and `report` take when no assignment is named."""

from ..course.folder import Course
from ..course.journal import now
from ..course.lateness import due_time
from ..course.term import Term, check_categories, work_out
from ..errors import UserError
from ..records import Mark
from .grade import grade_first
from .terminal import warn


def settle_term(course: Course) -> Term:
    """An assignment that has no work is not released for this."""
    config = course.kit.config
    check_categories(config, course.kit.assignments())
    counted = {name for category in config.term.values() for name in category.assignments}
    marks: dict[str, list[Mark]] = {}
    for name in course.kit.assignments():
        if course.handed_in(name):
            marks[name] = grade_first(course, name).marks
            doubtful = ", ".join(m.student for m in marks[name] if m.is_final and m.attention)
            if doubtful:
                warn([f"{name} needs a person for {doubtful}. See: autograder report {name}"])
        elif name in counted or course.folder("release", ".", name).exists():
            marks[name] = []
            due = due_time(config, name)
            if (name in counted or not counted) and (due is None or due < now()):
                warn([f"No work has been taken in for {name}, which counts as 0."])
    term = work_out(config, course.roster(), marks, now())
    if not term.rows:
        raise UserError("There are no students yet. Load a roster, or grade an assignment.")
    return term
