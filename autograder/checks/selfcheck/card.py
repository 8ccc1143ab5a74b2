"""Draws feedback as a card in a notebook: plain HTML that takes its colours from the theme."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from html import escape
from pathlib import Path
from string import Template

import numpy as np

from ..verdict import Slip, Verdict
from ..wire.compare import Difference
from ..wire.display import show

_SIGN_AND_COLOUR = {
    "passed": ("✓", "#2e9e4f"),
    "failed": ("✗", "#e5534b"),
    "not_attempted": ("○", "#8b949e"),
    "written": ("✎", "#8b949e"),
}
_MAX_ROWS, _MAX_COLUMNS = 6, 6
"""Only this much of an array is drawn, so that the card stays small."""
_CONTEXT_LINES = 2
"""This many lines of code are shown above and below a marked line."""


def card(state: str, title: str, status: str, parts: Iterable[str] = ()) -> str:
    """Return the HTML of a card. `title` and `status` are escaped, but `parts` must be HTML."""
    sign, colour = _SIGN_AND_COLOUR[state]
    heading = {"title": escape(title), "status": escape(status)}
    return _fill("card", sign=sign, colour=colour, body="".join(parts), **heading)


def paragraph(text: str, slides: bool | str = False, has_formulas: bool = True) -> str:
    """Return text as an HTML paragraph, with whatever is in backticks shown as code.

    If `slides` is an address, "slide 12" becomes a link. Unless the text `has_formulas`, MathJax is
    told to leave it alone.
    """

    def link(found: re.Match[str]) -> str:
        address = escape(str(slides).replace("{slide}", found[1]))
        return _fill("link", address=address, text=found[0])

    pieces = [escape(each) for each in re.split(r"`([^`]+)`", text)]
    pieces[1::2] = [_fill("code", text=each) for each in pieces[1::2]]
    if isinstance(slides, str):
        pieces[::2] = [re.sub(r"\bslides? (\d+)", link, each) for each in pieces[::2]]
    return _fill("paragraph" if has_formulas else "verbatim", text="".join(pieces))


def feedback(verdict: Verdict, cells: list[str], slides: bool | str) -> Iterator[str]:
    """Yield a verdict's messages as HTML, with each slip's code and any wrong numbers drawn.

    `cells` are the sources of the cells that have been run, in order.
    """
    for slip in verdict.slips:
        yield _listing(slip, cells) + paragraph(slip.question, slides)
    drawn, example = set(map(str, verdict.slips)), verdict.example
    advice = [str(each) for each in verdict.diagnoses]
    for message in verdict.messages:
        if example and example.code and message == str(example):
            yield _fill("example", code=escape(example.code))
            lead = example.problem.rpartition("got ")[0] if example.difference else example.problem
            if lead := lead.removesuffix(": "):
                yield paragraph(lead[0].upper() + lead[1:], has_formulas=False)
            yield _side_by_side(example.difference) if example.difference else ""
        elif message not in drawn:  # a student's own text may hold a dollar sign
            yield paragraph(message, slides, any(each in message for each in advice))
    if len(verdict.checks) > 1:
        passed = sum(ok for _, ok in verdict.checks)
        rows = [row("passed" if ok else "failed", label) for label, ok in verdict.checks]
        summary = f"{passed} of {len(rows)} checks pass"
        yield _fill("folded", summary=summary, rows="".join(rows))


def row(state: str, label: str, status: str = "") -> str:
    """Return one line of a list, with the sign and colour of its state."""
    sign, colour = _SIGN_AND_COLOUR[state]
    text = re.sub(r"`([^`]+)`", lambda found: _fill("code", text=found[1]), escape(label))
    return _fill("row", sign=sign, colour=colour, label=text, status=escape(status))


def progress(done: int, whole: int) -> str:
    """Return the HTML of a progress bar."""
    return _fill("progress", percent=f"{100 * done / max(whole, 1):.0f}")


def _listing(slip: Slip, cells: list[str]) -> str:
    """Draw a slip's line among its neighbours, taken from the latest cell that has that line."""
    found = (lines for lines in (each.split("\n") for each in reversed(cells)))
    lines = next((x for x in found if slip.text.strip() in "".join(x[slip.line - 1 :][:1])), [])
    shown = dict(enumerate([] if slip.file else lines, 1)) or {slip.line: slip.text}
    rows = [
        _fill("marked_line" if n == slip.line else "line", number=f"{n:>2}", text=escape(text))
        for n, text in shown.items()
        if abs(n - slip.line) <= _CONTEXT_LINES and text.strip()
    ]
    file = paragraph(f"In `{slip.file}`:", has_formulas=False) if slip.file else ""
    return file + _fill("listing", lines="".join(rows))


def _side_by_side(difference: Difference) -> str:
    """Draw the student's numbers beside the expected ones, around the first difference."""
    differs = np.atleast_2d(difference.differs)
    differs = differs.reshape(-1, differs.shape[-1])
    first = np.argwhere(differs)[0]
    rows, columns = (
        range(size)[max(min(at - 1, size - most), 0) :][:most]
        for at, size, most in zip(first, differs.shape, (_MAX_ROWS, _MAX_COLUMNS))
    )

    def entry(value: float, is_marked: bool) -> str:
        return _fill("marked_entry" if is_marked else "entry", text=show(value))

    def grid(label: str, values: np.ndarray) -> str:
        table = values.reshape(differs.shape)
        lines = ("".join(entry(table[r, c], differs[r, c]) for c in columns) for r in rows)
        return _fill("grid", label=label, rows="".join(_fill("entries", row=x) for x in lines))

    note = f"{differs.sum()} of {differs.size} entries differ, boxed." * (differs.size > 1)
    for word, part, size in ("rows", rows, len(differs)), ("columns", columns, differs.shape[1]):
        if len(part) < size:
            word = "entries" if difference.differs.ndim == 1 else word
            note += f" Showing {word} {part[0]} to {part[-1]}."
    grids = grid("Yours", difference.got) + grid("Expected", difference.expected)
    return _fill("pair", grids=grids, note=note)


def _fill(name: str, /, **html: str) -> str:
    """Fill in the template of this name from `card.html`. The values are not escaped."""
    return _templates()[name].substitute(html)


@cache
def _templates() -> dict[str, Template]:
    text = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
    found = re.findall(r'(?s)<template id="(\w+)">(.*?)</template>', text)
    return {name: Template(re.sub(r"\n *", "", html)) for name, html in found}
