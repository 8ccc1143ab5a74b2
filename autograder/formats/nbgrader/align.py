"""Matches the cells of a student's notebook to those of the master, the instructor's copy.

The student may have moved, copied, edited or deleted cells, and their metadata may be lost.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial

from ...checks.analysis.statements import Statement, split_statements
from ...checks.analysis.steps import Cell
from .master import Master, MasterCell

_EDITABLE_ROLES = ("plain", "answer", "written")
"""A student may edit the cells that have these roles."""


@dataclass(frozen=True, eq=False)
class Placed:
    """Holds one cell of the notebook as it will be run."""

    is_code: bool
    source: str
    master: MasterCell | None = None
    """This is the master's cell that it matches, or None if it counts as the student's own."""
    is_edited: bool = True
    number: int = 0
    """This counts the cells of the student's file from 1. It is 0 for one that was put back."""
    tags: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.master.name if self.master else ""

    @property
    def is_students(self) -> bool:
        """Return whether the cell is meant for the student's code, and not the course's."""
        return self.role in ("answer", "written", "own")

    @property
    def statements(self) -> tuple[Statement, ...]:
        return split_statements(self.source)

    @property
    def role(self) -> str:
        return self.master.role if self.master else "own"

    @property
    def is_gone(self) -> bool:
        """Return whether this is an answer's cell that was deleted, and has been put back empty."""
        return self.role in ("answer", "written") and not self.is_edited and not self.source


def recognise(cells: list[Cell], master: Master) -> list[int | None]:
    """Return each cell's position in the master, or None if it matches no cell there.

    A cell is matched by its nbgrader id or its cell id, and failing that by its text.
    """
    by_id: dict[str, int] = {}
    by_text = defaultdict(list)
    for number, each in enumerate(master.cells):
        by_id |= {key: number for key in (each.cell.get("id"), each.name) if key}
        for text in {each.text.strip(), *each.released} - {""}:
            by_text[text].append(number)
    places = [by_id.get(cell.id) for cell in cells]
    taken, last = set(places), -1
    for index, cell in enumerate(cells):
        if places[index] is None:
            free = [number for number in by_text[cell.source.strip()] if number not in taken]
            # Many stubs have the same text, so such a cell matches only if it comes straight after
            # the last cell that was matched.
            is_ambiguous = len(by_text[cell.source.strip()]) > 1
            places[index] = next((n for n in free if not is_ambiguous or n == last + 1), None)
            taken.add(places[index])
        last = last if (place := places[index]) is None else place
    return places


def align(cells: list[Cell], master: Master) -> tuple[list[Placed], list[str]]:
    """Return the cells to run, and notes on any that were duplicated or missing.

    The student's order is kept. Tests and locked cells get the master's text, and missing cells
    that nbgrader knows are put back.
    """
    places, notes = recognise(cells, master), []
    copies = defaultdict(list)
    for cell, place in zip(cells, places):
        copies[place].append(cell)
    placed: list[Placed] = []
    for index, (cell, place) in enumerate(zip(cells, places)):
        own = partial(Placed, cell.is_code, cell.source, number=cell.number, tags=cell.tags)
        if place is None:
            placed.append(own())
            continue
        known = master.cells[place]
        kept = partial(Placed, known.is_code, master=known, number=cell.number, tags=known.tags)
        is_edited = not known.is_untouched(cell.source)
        if cell is not _copy_that_counts(copies[place], known):
            if known.role != "plain":
                notes.append(f"The cell `{known.name}` is there more than once.")
            if is_edited or known.role == "plain" or _may_be_needed(known, places[index:]):
                placed.append(own())
        elif known.role == "plain":
            placed.append(own(known, is_edited, tags=cell.tags + known.tags))
        elif is_edited and known.role in _EDITABLE_ROLES:
            placed.append(kept(cell.source, tags=cell.tags + known.tags))
        else:
            placed.append(kept(known.text, is_edited=False))
    following = None
    for place, known in reversed(list(enumerate(master.cells))):
        if place not in copies and known.role != "plain":
            notes.append(f"The cell `{known.name}` was missing, and was put back.")
            # A stub would undo an answer that was typed again in a cell of its own.
            source = "" if known.role in _EDITABLE_ROLES else known.text
            at = next((n for n, each in enumerate(placed) if each.master is following), None)
            at = len(placed) if following is None or at is None else at
            placed.insert(at, Placed(known.is_code, source, known, False, tags=known.tags))
        if place in copies or known.role != "plain":
            following = known
    return placed, list(dict.fromkeys(notes))


def _copy_that_counts(copies: list[Cell], known: MasterCell) -> Cell:
    """Return the copy that counts, when a notebook has one of the master's cells several times.

    That is the last edited copy if the student may edit the cell, and else the last unedited one.
    """
    wanted = [c for c in copies if known.is_untouched(c.source) != (known.role in _EDITABLE_ROLES)]
    return (wanted or copies)[-1]


def _may_be_needed(known: MasterCell, places: list[int | None]) -> bool:
    """Return whether an extra copy of a test or locked cell should still run.

    Later cells may use what it imports or sets, so it runs unless the next of the master's cells is
    another copy of it. `places` has the positions in the master from this copy onwards.
    """
    here, *later = (place for place in places if place is not None)
    return known.is_code and known.role not in _EDITABLE_ROLES and later[:1] != [here]


def written_answer(placed: list[Placed], index: int) -> str:
    """Return the text of the written answer at `index`, or "" if there is none.

    Students often add cells for their answer, so their own cells of the same type that follow it
    are included. So are those before it, if the answer's cell was edited or deleted.
    """
    cell, around = placed[index], []
    for step in (-1, 1) if cell.is_gone or cell.is_edited else (1,):
        at = index + step
        while 0 <= at < len(placed) and (placed[at].role == "own" or placed[at].is_gone):
            around += [at] * (not placed[at].is_gone)
            at += step
    kept = [at for at in around if placed[at].is_code == cell.is_code] or around * cell.is_gone
    kept += [index] * cell.is_edited
    answer = "\n\n".join(filter(None, (placed[at].source.strip() for at in sorted(kept))))
    # An emptied cell is not a blank answer: nbgrader too leaves it to be marked by hand.
    return answer or "(The cell was emptied.)" * cell.is_edited
