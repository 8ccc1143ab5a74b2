"""Which attempt counts: a pure function of the log, so no download replaces another."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from ..checks.notebook.cells import Unreadable
from ..records import Attempt, Chosen, Original
from .order import Order
from .work import Work

_ONE_SITTING = timedelta(hours=1)


class Damaged(Exception):
    """A stored original is not as it was received. The message is a clause."""


@dataclass(frozen=True)
class Counted:
    number: int
    """The attempt's place in the log."""
    timed_by: int
    """The attempt in which the same work first arrived."""
    files: list[Original]
    work: Work | Unreadable | Damaged
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    """What a choice by the instructor would settle."""


def which_counts(
    attempts: Sequence[Attempt], chosen: Chosen | None, read: Callable[[list[Original]], Work]
) -> Counted:
    """The instructor's choice, or else the latest attempt that can be read."""

    def reading(files: list[Original]) -> Work | Unreadable | Damaged:
        try:
            return read(files)
        except (Unreadable, Damaged) as error:
            return error

    order, alone = Order(attempts), [reading(attempt.files) for attempt in attempts]
    works = {n: each for n, each in enumerate(alone) if isinstance(each, Work)}
    live = [n for n, attempt in enumerate(attempts) if attempt.kind != "earlier"]
    owners = _supplements({n: works[n] for n in live if n in works}, order)
    candidates = [n for n in live if n in works and n not in owners]
    picked = _picked(attempts, chosen)
    number = order.latest(candidates or live)[-1] if picked is None else picked
    rivals = [n for n in live if n != number and owners.get(n) != number]
    if chosen and picked is not None:
        rivals = [n for n in rivals if attempts[n].received_at > chosen.at]
    else:
        for n in rivals:
            if isinstance(alone[n], Damaged) and not order.is_behind(n, number):
                return Counted(n, n, attempts[n].files, alone[n])

    parts = [number, *(n for n, owner in owners.items() if owner == number)]
    parts.sort(key=lambda a: sum(order.precedes(b, a) for b in [number, *owners]))
    files = list({each.name: each for n in parts for each in attempts[n].files}.values())
    if len(parts) == 1:
        files = attempts[number].files
    work = reading(files) if len(parts) > 1 else alone[number]
    if not isinstance(work, Work):
        return Counted(number, number, files, work)

    twins = [n for n in live if n in works and works[n].digest == work.digest]
    twins += [
        n for n in live if attempts[n].checksums == attempts[number].checksums and len(parts) == 1
    ]
    timed_by = min([parts[-1], *twins], key=lambda n: _earliness(attempts[n]))
    if attempts[number].kind == "repair":
        timed_by = number
    notes, doubts = _notes(attempts, number, parts, timed_by, picked is not None), []
    for n in rivals:
        other = alone[n]
        if isinstance(other, Damaged):
            doubts.append(f"Attempt {n + 1} no longer counts, but {other}.")
        elif order.precedes(n, number) or n in twins or n in owners:
            continue
        elif isinstance(other, Unreadable):
            if not order.is_behind(n, number):
                notes.append(f"A later attempt could not be read: {other}.")
                doubts.append(
                    f"Attempt {n + 1} could not be read ({other}), so attempt {number + 1} counts."
                )
        elif picked is not None:
            doubts.append(f"Attempt {n + 1} arrived after attempt {number + 1} was chosen.")
        elif n in order.latest(candidates):
            doubts.append(
                f"The order of attempts {min(n, number) + 1} and {max(n, number) + 1} cannot be "
                f"known. Attempt {number + 1} counts, because it was taken in last."
            )
    if picked is None and attempts[number].kind != "repair":
        agreed = {attempts[n].student for n in [*parts, *twins]}
        if others := sorted({attempts[n].student for n in candidates} - agreed):
            doubts.append(
                f"Members of the group handed in different work. That of "
                f"{attempts[number].student} counts as the latest, not that of {', '.join(others)}."
            )
    return Counted(number, timed_by, files, work, notes + work.notes, doubts)


def _picked(attempts: Sequence[Attempt], chosen: Chosen | None) -> int | None:
    """A choice holds until the instructor makes another, or a repair."""
    if not chosen or any(a.kind == "repair" and a.received_at > chosen.at for a in attempts):
        return None
    return next((n for n, each in enumerate(attempts) if each.id == chosen.attempt), None)


def _supplements(works: dict[int, Work], order: Order) -> dict[int, int]:
    """Each script that came by itself and answers less than other work, with what it belongs to."""
    owners: dict[int, int] = {}
    for script in (n for n, work in works.items() if not work.is_notebook and len(works) > 1):
        fuller = [n for n in works if works[n].answers() > works[script].answers()]
        before = [n for n in fuller if order.precedes(n, script)]
        soon = [n for n in fuller if order.arrived_within(n, script, _ONE_SITTING)]
        if before or soon:
            owners[script] = order.latest(soon or before)[-1]
    for script, owner in owners.items():
        while owner in owners:
            owners[script] = owner = owners[owner]
    return owners


def _earliness(attempt: Attempt) -> tuple[float, bool, bool]:
    origin = attempt.origin
    time = origin.submitted_at.timestamp() if origin.submitted_at else float("inf")
    return time, origin.lms is None, origin.marked_late


def _notes(
    attempts: Sequence[Attempt], number: int, parts: list[int], timed_by: int, is_chosen: bool
) -> list[str]:
    def names(numbers: list[int]) -> str:
        return ", ".join([each.name for n in numbers for each in attempts[n].files][:10])

    notes = []
    others = [n for n, each in enumerate(attempts) if n not in parts and each.kind != "earlier"]
    if attempts[number].kind == "repair":
        notes.append("Graded a copy that staff put in place of what was handed in.")
    elif is_chosen:
        notes.append(f"Graded {names([number])}, the attempt that your instructor chose.")
    elif others:
        notes.append(
            f"Graded {names([number])}, the latest of {len(others) + 1} attempts that can be read."
        )
    if added := names([n for n in parts if n != number]):
        notes.append(f"{added} came separately, and counts as part of the same attempt.")
    if timed_by != parts[-1] and attempts[timed_by].origin.submitted_at:
        notes.append("The same work had arrived before, so the earlier time counts.")
    return notes
