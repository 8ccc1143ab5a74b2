"""The comments with which lecturers mark solutions: nbgrader's, Otter's, and the plain ones."""

import difflib
import re
from dataclasses import dataclass, replace
from typing import Literal

from ..errors import UserError

Role = Literal["given", "solution", "private", "prompt", "hidden", "scheme"]
"""Students see what is `given`, and a `prompt` in place of a `solution`. `private` lines are a
solution with nothing in their place. `hidden` lines are tests, and a `scheme` is for markers."""

_WHAT = r"(?:OF )?(?:YOUR |STUDENT )?(?:SOLUTION|ANSWER|CODE)S?\b.*"
_MARKERS = {
    "solution": rf"(?:BEGIN|START) {_WHAT}|(?:YOUR )?(?:CODE|SOLUTION|ANSWER) (?:STARTS?|BEGINS?)"
    r"(?: HERE)?|SOLUTIONS?(?: NO PROMPT)?|YOUR CODE HERE.*",
    "end solution": rf"END {_WHAT}|(?:YOUR )?(?:CODE|SOLUTION|ANSWER) ENDS?(?: HERE)?",
    "template": "TEMPLATE",
    "prompt": "BEGIN PROMPT",
    "end prompt": "END PROMPT",
    "hidden": "BEGIN HIDDEN TESTS?",
    "end hidden": "END HIDDEN TESTS?",
    "scheme": "BEGIN MARK SCHEME",
    "end scheme": "END MARK SCHEME",
}
_USUAL = ("BEGIN SOLUTION", "END SOLUTION", "SOLUTION", "BEGIN HIDDEN TESTS", "END HIDDEN TESTS")
_AT_THE_END = re.compile(r"(.*\S)\s*#+\s*(SOLUTION(?: NO PROMPT)?|SEED)\s*")
_PROMPT_QUOTES = re.compile(r"""^\s*(?:\"\"\"|''');?\s*(?=#\s*(?:BEGIN|END) PROMPT)""")


@dataclass(frozen=True)
class Line:
    text: str
    role: Role = "given"
    region: int = 0
    """Lines that one marker covers have the same number, which is not 0."""


def read_markers(source: str, is_code: bool = True) -> list[Line]:
    """The lines that are not themselves markers. Raises `UserError` if those do not pair up."""
    texts = source.split("\n")
    markers = [_marker(text, is_code) for text in texts]
    lines: list[Line] = []
    inside, region, depth = "", 0, -1
    for number, (text, marker) in enumerate(zip(texts, markers), 1):
        if inside and text.strip() and indent_of(text) < depth:
            inside, depth = "", -1
        if marker == "solution" and not inside:
            is_closed = "end solution" in markers[number:]
            if not is_closed and not _stands_alone(text, number, is_code):
                marker = ""
            elif not is_closed:
                depth = indent_of(text)  # it goes on to the end of its block
        if marker == "template" and inside == "solution":
            lines = [replace(x, role="private") if x.region == region else x for x in lines]
            inside = marker
        elif marker in ("solution", "prompt", "hidden", "scheme") and not inside:
            follows = marker == "prompt" and lines and lines[-1].role in ("solution", "private")
            inside, region = marker, lines[-1].region if follows else number
            is_silent = "NO PROMPT" in text.upper()
        elif inside and marker == f"end {inside.replace('template', 'solution')}":
            inside, depth = "", -1
        elif marker.startswith("end ") and text == text.upper():
            start = text.strip().replace("END", "BEGIN")
            raise UserError(f"line {number} has `{text.strip()}`. Put `{start}` where that begins.")
        elif inside == "template":
            lines.append(_of_a_template(text, region))
        elif inside:
            role = "private" if inside == "solution" and is_silent else inside
            lines.append(Line(text, role, region))  # type: ignore[arg-type]
        elif is_code and (found := _AT_THE_END.fullmatch(text)) and not is_comment(text):
            lines.append(
                Line(found[1], "solution" if found[2] == "SOLUTION" else "private", number)
            )
        else:
            lines.append(Line(text))
    if inside in ("prompt", "scheme"):
        raise UserError(f"line {region} has `{texts[region - 1].strip()}`, which nothing ends.")
    asked = {line.region for line in lines if line.role == "prompt" and line.text.strip()}
    return [
        replace(x, role="solution") if x.role == "private" and x.region in asked else x
        for x in lines
    ]


def has_markers(source: str) -> bool:
    return any(line.role != "given" for line in read_markers(source))


def _marker(text: str, is_code: bool) -> str:
    text = _PROMPT_QUOTES.sub("", text)
    if len(text) > 200 or (is_code and not is_comment(text)):
        return ""
    words = " ".join(re.findall("[A-Za-z]+", text))
    if not is_code and not (words.isupper() and re.match("BEGIN|END|SOLUTION|TEMPLATE", words)):
        return ""
    found = next((name for name, x in _MARKERS.items() if re.fullmatch(x, words.upper())), "")
    if not found and words.isupper():
        for meant in difflib.get_close_matches(words, _USUAL, n=1, cutoff=0.9):
            raise UserError(f"`{text.strip()}` hides nothing. Do you mean `{meant}`?")
    return found


def _stands_alone(text: str, number: int, is_code: bool) -> bool:
    """Whether a marker that nothing closes is one, and not an ordinary comment."""
    is_loud = text == text.upper() or text.lstrip().startswith("##") or number == 1
    return is_code and is_loud and "SOLUTION" in text.upper()


def _of_a_template(text: str, region: int) -> Line:
    """A template is commented out, so that the solved code runs. Its other lines are given."""
    if not text.strip():
        return Line("", "prompt", region)
    if not is_comment(text):
        return Line(text)
    return Line(re.sub(r"^(\s*)# ?", r"\1", text), "prompt", region)


def is_comment(text: str) -> bool:
    return text.lstrip().startswith("#")


def indent_of(text: str) -> int:
    return len(text) - len(text.lstrip())
