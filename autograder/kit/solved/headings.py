"""Reads the points that a notebook's headings promise, as in `## 2. Ridge (3 points)`."""

import re
from dataclasses import dataclass, field

from .pieces import Piece

_HEADING = re.compile(r"(?m)^(#+) +(.+)")
_POINTS = re.compile(r"(?i)[(\[] *(\d+(?:[.,]\d+)?) *(?:points?|pts?\.?|marks?) *[)\]]")


@dataclass
class Section:
    level: int
    points: float
    """Those of its subsections are taken off, so these are for its own `answers`."""
    answers: list[Piece] = field(default_factory=list)


def sections_with_points(pieces: list[Piece]) -> list[Section]:
    """A section ends at the next heading of its own level, or of a higher one."""
    found: list[Section] = []
    inside: list[Section] = []
    for piece in pieces:
        if piece.is_answer and inside:
            inside[-1].answers.append(piece)
        prose = re.sub(r"(?s)```.*?```", "", piece.shown) if piece.role == "prose" else ""
        for hashes, title in _HEADING.findall(prose):
            inside = [each for each in inside if each.level < len(hashes)]
            if stated := _POINTS.search(title):
                section = Section(len(hashes), float(stated[1].replace(",", ".")))
                if inside:
                    inside[-1].points -= section.points
                inside.append(section)
                found.append(section)
    return [each for each in found if each.points > 0]
