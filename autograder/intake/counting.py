"""Which attempt counts: a pure function of the log, so no download replaces another."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from ..checks.notebook.cells import Unreadable
from ..records import Attempt, Chosen, Doubt, Original
from .order import Order
from .work import ChosenWork

_ONE_SITTING = timedelta(hours=1)


class Damaged(Exception):
    """A stored original is not as it was received. The message is a clause."""


Reading = ChosenWork | Unreadable | Damaged


@dataclass(frozen=True)
class Counted:
    number: int
    """The attempt's place in the log."""
    timed_by: int
    """The attempt in which the same work first arrived."""
    files: list[Original]
    work: Reading
    notes: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    """What a choice by the instructor would settle."""


def which_counts(
    attempts: Sequence[Attempt], chosen: Chosen | None, read: Callable[[list[Original]], ChosenWork]
) -> Counted:
    """The instructor's choice, or else the latest attempt that can be read."""

    def reading(files: list[Original]) -> Reading:
        try:
            return read(files)
        except (Unreadable, Damaged) as error:
            return error

    order = Order(attempts)
    alone = {n: reading(a.files) for n, a in enumerate(attempts) if a.kind != "earlier"}
    works = {n: each for n, each in alone.items() if isinstance(each, ChosenWork)}
    owners = _supplements(attempts, works, order)
    latest = order.latest([n for n in works if n not in owners] or alone)
    picked = _picked(attempts, chosen)
    number = latest[-1] if picked is None else picked
    for n, each in alone.items() if picked is None else []:
        if isinstance(each, Damaged) and not order.is_behind(n, number):
            return Counted(n, n, attempts[n].files, each)

    parts = order.in_turn([number, *(n for n, owner in owners.items() if owner == number)])
    files, work = attempts[number].files, alone.get(number)
    if len(parts) > 1:  # a later file takes the place of one with its name
        files = list({each.name: each for n in parts for each in attempts[n].files}.values())
    if len(parts) > 1 or work is None:
        work = reading(files)
    if not isinstance(work, ChosenWork):
        return Counted(number, number, files, work)

    checksums = {each.sha256 for each in files}
    same = [
        n
        for n in alone
        if attempts[n].checksums == checksums or (n in works and works[n].digest == work.digest)
    ]
    is_staff_copy = attempts[number].is_staff_copy
    timed_by = (
        number if is_staff_copy else min([parts[-1], *same], key=lambda n: _earliness(attempts[n]))
    )
    notes = _notes(attempts, number, parts, timed_by, picked is not None)
    passed_over = [Doubt(text=text) for text in work.doubts]
    rivals = {n: each for n, each in alone.items() if n not in [*parts, *same, *owners]}
    if chosen and picked is not None:
        doubts = [
            Doubt(
                reason="More work arrived after an attempt was chosen.",
                text=f"Attempt {n + 1} arrived after attempt {number + 1} was chosen.",
            )
            for n in rivals
            if attempts[n].received_at > chosen.at and not order.precedes(n, number)
        ]
        return Counted(number, timed_by, files, work, notes + work.notes, passed_over + doubts)
    lost = {
        n: each
        for n, each in rivals.items()
        if isinstance(each, Unreadable) and not order.is_behind(n, number)
    }
    notes += [f"A later attempt could not be read: {cause}." for cause in lost.values()]
    doubts = passed_over + _doubts(number, lost, rivals, [n for n in latest if n in rivals])
    doubts += [
        Doubt(
            reason="A later script answers less than the earlier work, which counts.",
            text=f"Attempt {n + 1} is a later script that answers less, "
            f"so attempt {number + 1} counts.",
        )
        for n in parts
        if number in same and order.precedes(number, n) and works[n].answers()
    ]
    agreed = {attempts[n].student for n in [*parts, *same]}
    if not is_staff_copy and (
        others := {attempts[n].student for n in rivals if n in works} - agreed
    ):
        reason, ids = "Members of the group handed in different work.", ", ".join(sorted(others))
        which = f"That of {attempts[number].student} counts as the latest, not that of {ids}."
        doubts.append(Doubt(reason=reason, text=f"{reason} {which}"))
    return Counted(number, timed_by, files, work, notes + work.notes, doubts)


def _doubts(
    number: int, lost: dict[int, Unreadable], rivals: dict[int, Reading], unordered: list[int]
) -> list[Doubt]:
    doubts = [
        Doubt(
            reason="A later attempt could not be read, so an earlier one counts.",
            text=f"Attempt {n + 1} could not be read ({cause}), so attempt {number + 1} counts.",
        )
        for n, cause in lost.items()
    ]
    doubts += [
        Doubt(
            reason="The course's copy of an earlier attempt is damaged.",
            text=f"Attempt {n + 1} no longer counts, but {each}.",
        )
        for n, each in rivals.items()
        if isinstance(each, Damaged)
    ]
    if unordered:
        *some, last = (str(n + 1) for n in sorted([*unordered, number]))
        doubts.append(
            Doubt(
                reason="The order of attempts cannot be known, so the last to be seen counts.",
                text=f"The order of attempts {', '.join(some)} and {last} cannot be known. "
                f"Attempt {number + 1} counts, since its work was the last to be seen.",
            )
        )
    return doubts


def _picked(attempts: Sequence[Attempt], chosen: Chosen | None) -> int | None:
    """A choice holds until the instructor makes another, or staff put a copy in."""
    if not chosen or any(a.is_staff_copy and a.received_at > chosen.at for a in attempts):
        return None
    return next((n for n, each in enumerate(attempts) if each.id == chosen.attempt), None)


def _supplements(
    attempts: Sequence[Attempt], works: dict[int, ChosenWork], order: Order
) -> dict[int, int]:
    """Each script that came by itself and answers less than other work, with what it belongs to."""
    owners: dict[int, int] = {}
    for script in (n for n, work in works.items() if not work.is_notebook and len(works) > 1):
        names = {each.name for each in attempts[script].files}
        fuller = [
            n
            for n in works
            if attempts[script].kind == "hand-in"
            and not names >= {each.name for each in attempts[n].files}
            and works[n].answers() > works[script].answers()
        ]
        before = [n for n in fuller if order.precedes(n, script)]
        soon = [
            n
            for n in fuller
            if attempts[n].kind == "hand-in" and order.arrived_within(n, script, _ONE_SITTING)
        ]
        if before or soon:
            owners[script] = order.latest(soon or before)[-1]
    for script, owner in owners.items():
        while owner in owners:
            owners[script] = owner = owners[owner]
    return owners


def _earliness(attempt: Attempt) -> tuple[bool, float, bool, bool]:
    """A draft's time comes last, or a mark would depend on whether we happened to see the draft."""
    origin = attempt.origin
    time = origin.submitted_at.timestamp() if origin.submitted_at else float("inf")
    return origin.is_draft, time, origin.lms is None, origin.marked_late


def _notes(
    attempts: Sequence[Attempt], number: int, parts: list[int], timed_by: int, is_chosen: bool
) -> list[str]:
    def names(numbers: list[int]) -> str:
        return ", ".join([each.name for n in numbers for each in attempts[n].files][:10])

    notes = []
    others = [n for n, each in enumerate(attempts) if n not in parts and each.kind != "earlier"]
    if any(attempts[n].origin.key for n in [*others, number]):
        # A hand-in that was pulled may also have come in a download, or as a draft.
        others = [n for n in others if attempts[n].checksums != attempts[number].checksums]
    if attempts[number].is_staff_copy:
        notes.append("Graded a copy that staff put in place of what was handed in.")
    elif is_chosen:
        notes.append(f"Graded {names([number])}, the attempt that your instructor chose.")
    elif others:
        notes.append(
            f"Graded {names([number])}, the latest readable one of {len(others) + 1} attempts."
        )
    if added := names([n for n in parts if n != number]):
        notes.append(f"{added} came separately, and counts as part of the same attempt.")
    first, last = (attempts[n].origin for n in (timed_by, parts[-1]))
    if timed_by != parts[-1] and first.submitted_at and (last.submitted_at or not first.key):
        notes.append("The same work had arrived before, so the earlier time counts.")
    return notes
