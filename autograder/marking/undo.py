"""Taking back a marker's own saves and edits, the latest first."""

from ..course.hand.log import LogEntry
from .access import Marker
from .decisions import Refused, writing
from .desk import Desk
from .rubric import holders


def last_change(desk: Desk, marker: Marker, exercise: str) -> tuple[str, int]:
    """Return the id of what `undo` would take back, or "", and how many later changes must stay.

    A change stays if something later rests on it, such as another marker's save of that answer.
    """
    students, items, passed_over = set[str](), set[str](), 0
    for entry in reversed(desk.log.entries.values()):
        if entry.exercise != exercise or entry.undoes or entry.id in desk.log.undone:
            continue
        own_items = {each.id for each in entry.items}
        if entry.by == marker.name and (marker.is_instructor or not own_items):
            if students.isdisjoint(entry.marks) and items.isdisjoint(own_items):
                return entry.id, passed_over
            passed_over += 1
        students.update(entry.marks)
        items.update(own_items, *(each.items for each in entry.marks.values()))
    return "", passed_over


def undo(desk: Desk, marker: Marker, exercise: str, key: str) -> LogEntry:
    """`key` is what the marker's page offered to undo."""
    log = desk.log
    change = log.entries.get(key)
    if not change or (change.by, change.exercise) != (marker.name, exercise):
        raise Refused("You have nothing to undo on this question.")
    students = [*change.marks, *holders(desk, exercise, {each.id for each in change.items})]
    with writing(desk, exercise, students):
        if key in log.undone:  # a request may come twice
            return change
        possible, _ = last_change(desk, marker, exercise)
        if key != possible:
            later = (
                x for s in change.marks for x in log.of_answer(s, exercise) if x.at > change.at
            )
            who = next((each.by for each in later), "")
            why = f"{who} has saved that answer since" if who else "more has been saved since"
            more = " Press U again for the change that can be undone." * bool(possible)
            raise Refused(f"Your last change here cannot be undone, because {why}.{more}")
        log.append(LogEntry(by=marker.name, exercise=exercise, undoes=key))
    return change
