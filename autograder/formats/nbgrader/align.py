"""Which cell of a student's notebook is which of the master's, whatever has happened to it."""

from collections import defaultdict
from dataclasses import dataclass

from ...checks.analysis.steps import Cell
from .master import Master, MasterCell

_THEIRS = ("plain", "answer", "written")
"""The roles of cells that a student may edit."""


@dataclass(frozen=True, eq=False)
class Placed:
    """A cell of the notebook as it will be run."""

    is_code: bool
    source: str
    master: MasterCell | None = None
    is_edited: bool = True

    @property
    def role(self) -> str:
        return self.master.role if self.master else "own"

    @property
    def is_gone(self) -> bool:
        """An answer's cell that was deleted, and has been put back empty."""
        return self.role in ("answer", "written") and not self.is_edited and not self.source


def recognise(cells: list[Cell], master: Master) -> list[int | None]:
    """Each cell's place in the master: by its metadata, else its id, else what it holds."""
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
            # Many stubs are alike, so one is known only by what it comes straight after.
            alike = len(by_text[cell.source.strip()]) > 1
            places[index] = next((n for n in free if not alike or n == last + 1), None)
            taken.add(places[index])
        last = last if (place := places[index]) is None else place
    return places


def align(cells: list[Cell], master: Master) -> tuple[list[Placed], list[str]]:
    """The student's cells in their own order, with the master's tests, and notes on any damage."""
    places, notes = recognise(cells, master), []
    copies = defaultdict(list)
    for cell, place in zip(cells, places):
        copies[place].append(cell)
    placed: list[Placed] = []
    for index, (cell, place) in enumerate(zip(cells, places)):
        if place is None:
            placed.append(Placed(cell.is_code, cell.source))
            continue
        known = master.cells[place]
        is_edited = not known.is_untouched(cell.source)
        if cell is not _counting(copies[place], known):
            if known.role != "plain":
                notes.append(f"The cell `{known.name}` is there more than once.")
            if is_edited or known.role == "plain" or _may_be_needed(known, places[index:]):
                placed.append(Placed(cell.is_code, cell.source))
        elif known.role == "plain":
            placed.append(Placed(cell.is_code, cell.source, known, is_edited))
        elif is_edited and known.role in _THEIRS:
            placed.append(Placed(known.is_code, cell.source, known))
        else:
            placed.append(Placed(known.is_code, known.text, known, is_edited=False))
    following = None
    for place, known in reversed(list(enumerate(master.cells))):
        if place not in copies and known.role != "plain":
            notes.append(f"The cell `{known.name}` was missing, and was put back.")
            # A stub would undo an answer that was typed again in a cell of its own.
            source = "" if known.role in _THEIRS else known.text
            at = next((n for n, each in enumerate(placed) if each.master is following), None)
            at = len(placed) if following is None or at is None else at
            placed.insert(at, Placed(known.is_code, source, known, is_edited=False))
        if place in copies or known.role != "plain":
            following = known
    return placed, list(dict.fromkeys(notes))


def _counting(copies: list[Cell], known: MasterCell) -> Cell:
    """Of an answer, the last that was worked on. Of a test, the last that was not."""
    wanted = [c for c in copies if known.is_untouched(c.source) != (known.role in _THEIRS)]
    return (wanted or copies)[-1]


def _may_be_needed(known: MasterCell, places: list[int | None]) -> bool:
    """Cells between a test or locked cell and its next copy may use what it imports or sets."""
    here, *later = (place for place in places if place is not None)
    return known.is_code and known.role not in _THEIRS and later[:1] != [here]


def written_answer(placed: list[Placed], index: int) -> str:
    """What is in a written answer's cell, and the student's own cells of its kind beside it."""
    cell, around = placed[index], []
    for step in (-1, 1) if cell.is_gone or cell.is_edited else (1,):
        at = index + step
        while 0 <= at < len(placed) and (placed[at].role == "own" or placed[at].is_gone):
            around += [at] * (not placed[at].is_gone)
            at += step
    kept = [at for at in around if placed[at].is_code == cell.is_code] or around * cell.is_gone
    kept += [index] * cell.is_edited
    answer = "\n\n".join(filter(None, (placed[at].source.strip() for at in sorted(kept))))
    return answer or "(The cell was emptied.)" * cell.is_edited  # which nbgrader puts to a marker
