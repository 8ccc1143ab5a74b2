"""Reads a notebook's cells as nbgrader and Otter do, and with other courses' plain markers."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import yaml

from ...errors import UserError
from ..markers import Line, read_markers
from .pieces import Piece, Question

_OTTER_CELL = re.compile(
    r"\s*(?:```otter\s*)?#\s*(ASSIGNMENT CONFIG|(?:BEGIN|END) (?:QUESTION|SOLUTION|TESTS|PROMPT))"
    r"[ \t]*$(.*?)(?:```)?\s*\Z",
    re.I | re.S | re.M,
)
_OLD_OTTER_BLOCK = re.compile(r"```\s*BEGIN (QUESTION|ASSIGNMENT)\b(.*?)```", re.S)
_TEST_CONFIG = re.compile(
    r"^.*# *BEGIN TEST CONFIG\n((?s:.*?))^.*# *END TEST CONFIG.*$", re.M | re.I
)
_TEST_HEADING = re.compile(
    r"\A\s*(?:##\s*(hidden\s*)?test\s*##|#\s*(HIDDEN)(?: TEST)?)\s*$", re.M | re.I
)
_IGNORED = re.compile(r"\s*(##\s*ignore\s*##|#\s*IGNORE\s*$)", re.I | re.M)
_AUTOTEST = re.compile(r"(?m)^([ \t]*)#+ *(?:HASHED )?AUTOTEST +(.+)$")
_OTHER_TOOLS = re.compile(
    r"(?m)^(import otter|grader *= *otter\..*|grader\.(check|check_all|export)\(.*\)"
    r"|(from|import) autograder\b[^(\n]*(\([^)]*\))?|# Initialize Otter)[ \t]*(\n|\Z)"
)
_AUTHORS = re.compile(
    r"(?m)^(HINTS *=|(\w+ *= *)?agrees\(|\w+ *= *Written\(|def test\w*\(\s*student\b"
    r"|@(pytest\.mark\.exercise|mistakes?|right_answer)\b)"
)
_ANSWER_IN_PROSE = re.compile(
    r"(?im)^[ \t>]*(?:#+ *(?:\*\*)?(?:solution|answer)s?:?(?:\*\*)?:? *$"
    r"|(?:[*_]+|<(?:b|i|em|strong)>)(?:model )?(?:solution|answer)s?[:.]?(?:[*_]+|</\w+>)[:.]?"
    r"|solution:)"
)
_PLACEHOLDER = re.compile(r"(?i)\W*((write|type|put)? *(your )?(answer )?(goes )?here.*|todo)?\W*")
_SOLUTION_TAGS = {"solution", "solutions", "answer"}


def read_pieces(cells: list[dict[str, Any]]) -> list[Piece]:
    """One piece for each cell that is not just a tool's settings. Code is not yet split."""
    reader = _Reader()
    for number, cell in enumerate(cells, 1):
        with in_cell(number):
            reader.read(number, cell)
    for question in {piece.question for piece in reader.pieces if piece.is_answer_cell}:
        answers = [x for x in reader.pieces if x.is_answer_cell and x.question is question]
        marked = [x for x in answers if x.secret or x.role != "given"] if question else []
        for piece in answers:
            if piece.role == "given" and not piece.secret and not marked:
                piece.lines = _all_solution(piece.lines)
            piece.is_answer_cell = piece.role != "given" or bool(piece.secret)
    return reader.pieces


@contextmanager
def in_cell(number: int) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"cell {number}: {error}") from None


@dataclass
class _Reader:
    pieces: list[Piece] = field(default_factory=list)
    question: Question | None = None
    block: str = ""
    """The Otter block that the cell is in. "next" means that the next cell is a solution."""

    def read(self, number: int, cell: dict[str, Any]) -> None:
        source, is_code = cell["source"].replace("\r\n", "\n"), cell["cell_type"] == "code"
        is_otters = cell["cell_type"] == "raw" or source.lstrip().startswith("```otter")
        if is_otters and (found := _OTTER_CELL.match(source)):
            return self._enter(found[1].upper(), found[2])
        if self.block == "PROMPT" or _IGNORED.match(source):
            return None
        settings = cell["metadata"].get("nbgrader", {})
        is_tagged = bool(_SOLUTION_TAGS & {x.lower() for x in cell["metadata"].get("tags", [])})
        is_answer = (
            bool(settings.get("solution")) or is_tagged or self.block in ("SOLUTION", "next")
        )
        question, was_next = self.question, self.block == "next"
        if settings.get("solution") or settings.get("task"):
            is_by_hand = bool(settings.get("grade") or settings.get("task"))
            points = settings.get("points") if is_by_hand else None
            question = Question(settings.get("grade_id", ""), _points(points), is_by_hand)
        if was_next:
            self.block, self.question = "", None
        piece = Piece(number, "given" if is_code else "prose", [], question)
        piece.is_answer_cell = is_answer
        if is_code:
            self._code(piece, source, settings)
        else:
            self._prose(piece, source, bool(settings.get("task")))
        return None

    def _enter(self, marker: str, settings: str) -> None:
        word, _, block = marker.partition(" ")
        self.block = block if word == "BEGIN" and block != "QUESTION" else ""
        if block == "QUESTION":
            self.question = _question(settings) if word == "BEGIN" else None

    def _code(self, piece: Piece, source: str, settings: dict[str, Any]) -> None:
        source = _OTHER_TOOLS.sub("", source)
        heading, config = _TEST_HEADING.search(source), _TEST_CONFIG.search(source)
        if _AUTHORS.search(source):
            piece.role, piece.is_answer_cell = "author", False
        elif self.block == "TESTS" or heading:
            given = _settings(config[1]) if config else {}
            source = _TEST_HEADING.sub("", _TEST_CONFIG.sub("", source))
            piece.role, piece.is_shown, piece.points = "test", False, _points(given.get("points"))
            piece.question = self.question or (self.pieces[-1].question if self.pieces else None)
            if given.get("hidden") or (heading and any(heading.groups())):
                source = f"# BEGIN HIDDEN TESTS\n{source}"
        elif settings.get("grade") and not settings.get("solution"):
            piece.role, piece.points = "test", _points(settings.get("points"))
        if piece.role == "author" and heading:
            source = f"# BEGIN HIDDEN TESTS\n{source}"
        source = _AUTOTEST.sub(r"# BEGIN HIDDEN TESTS\n\1\2\n# END HIDDEN TESTS", source)
        piece.lines = read_markers(source)
        if piece.role == "given" and not piece.secret and piece.test != piece.solved.strip():
            piece.role = "test"
        for targets in re.findall(r"(?m)^([\w, ]+)=[^=].*# *SOLUTION *$", source):
            piece.told |= set(re.findall(r"\w+", targets))
        if source.strip() or piece.is_answer_cell:
            self.pieces.append(piece)

    def _prose(self, piece: Piece, source: str, is_task: bool) -> None:
        if found := _OLD_OTTER_BLOCK.search(source):
            source = source.replace(found[0], "")
            if found[1] == "QUESTION":
                self.question, self.block = _question(found[2]), "next"
        lines = read_markers(source, is_code=False)
        if not is_task and all(x.role in ("given", "scheme") for x in lines):
            lines = self._with_answer_marked(lines, piece.is_answer_cell)
        given = [replace(x, role="given") for x in lines if x.role in ("given", "prompt")]
        rest = [x for x in lines if x.role not in ("given", "prompt")]
        if "".join(x.text for x in given).strip():
            self.pieces.append(replace(piece, lines=given, is_answer_cell=False))
        if is_task:
            self.pieces.append(replace(piece, role="code", lines=rest))
        elif piece.is_answer_cell or any(x.role in ("solution", "private") for x in rest):
            self.pieces.append(replace(piece, role="written", lines=rest))

    def _with_answer_marked(self, lines: list[Line], is_all_answer: bool) -> list[Line]:
        """An answer may also be whatever follows a label such as **Solution:**."""
        text = "\n".join(x.text for x in lines if x.role == "given")
        scheme, label = [x for x in lines if x.role == "scheme"], _ANSWER_IN_PROSE.search(text)
        if not label:
            return _all_solution(lines) if is_all_answer else lines
        before, answer = text[: label.start()], text[label.end() :].strip()
        if not answer and not is_all_answer and "solution" in label[0].lower():
            self.block = "next"
            return [Line(before)]
        answer = "" if _PLACEHOLDER.fullmatch(answer) else answer
        return [
            Line(before, "solution" if is_all_answer else "given"),
            Line(answer, "solution"),
            *scheme,
        ]


def _all_solution(lines: list[Line]) -> list[Line]:
    return [replace(x, role="solution", region=1) if x.role == "given" else x for x in lines]


def _question(text: str) -> Question:
    given = _settings(text)
    name, points = str(given.get("name", "")), _points(given.get("points"))
    return Question(name, points, bool(given.get("manual")), is_otters=True)


def _settings(text: str) -> dict[str, Any]:
    try:
        given = yaml.safe_load(text)
    except yaml.YAMLError:
        raise UserError("its settings are not YAML.") from None
    return given if isinstance(given, dict) else {}


def _points(given: Any) -> float | None:
    """Otter also takes a list, with the points of each test."""
    parts = given if isinstance(given, list) else [given]
    try:
        total = None if given is None else sum(map(float, parts))
    except (TypeError, ValueError):
        total = -1
    if total is not None and not 0 <= total < float("inf"):
        raise UserError(f"its points are {given!r}, and must be a number from 0 up.")
    return total
