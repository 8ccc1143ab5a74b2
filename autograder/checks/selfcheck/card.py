"""Feedback as a card for a notebook: plain HTML that takes its colours from the page's theme."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from html import escape
from pathlib import Path
from string import Template

import numpy as np

from ..verdict import Slip, Verdict
from ..wire.compare import Difference, show

_LOOKS = {
    "passed": ("✓", "#2e9e4f"),
    "failed": ("✗", "#e5534b"),
    "not_attempted": ("○", "#8b949e"),
    "written": ("✎", "#8b949e"),
}
_ROWS, _COLUMNS, _CONTEXT = 6, 6, 2


def card(state: str, title: str, status: str, parts: Iterable[str] = ()) -> str:
    """`parts` are HTML."""
    sign, colour = _LOOKS[state]
    heading = {"title": escape(title), "status": escape(status)}
    return _fill("card", sign=sign, colour=colour, body="".join(parts), **heading)


def paragraph(text: str, slides: bool | str = False, has_formulas: bool = True) -> str:
    """With code in backticks, and its slides linked if they have an address."""

    def link(found: re.Match[str]) -> str:
        address = escape(str(slides).replace("{slide}", found[1]))
        return _fill("link", address=address, text=found[0])

    pieces = [escape(each) for each in re.split(r"`([^`]+)`", text)]
    pieces[1::2] = [_fill("code", text=each) for each in pieces[1::2]]
    if isinstance(slides, str):
        pieces[::2] = [re.sub(r"\bslides? (\d+)", link, each) for each in pieces[::2]]
    return _fill("paragraph" if has_formulas else "verbatim", text="".join(pieces))


def feedback(verdict: Verdict, cells: list[str], slides: bool | str) -> Iterator[str]:
    """The verdict's messages, with lines and numbers drawn. `cells` have been run, in order."""
    for slip in verdict.slips:
        yield _listing(slip, cells) + paragraph(slip.question, slides)
    drawn, example = set(map(str, verdict.slips)), verdict.example and verdict.example[1]
    advice = [str(each) for each in verdict.diagnoses]
    for message in verdict.messages:
        if message == example and verdict.difference:
            if lead := message.rpartition("got ")[0].removesuffix(": "):
                yield paragraph(lead, has_formulas=False)
            yield _side_by_side(verdict.difference)
        elif message not in drawn:  # a student's own text may hold a dollar sign
            yield paragraph(message, slides, any(each in message for each in advice))
    if len(verdict.checks) > 1:
        passed = sum(ok for _, ok in verdict.checks)
        rows = [row("passed" if ok else "failed", label) for label, ok in verdict.checks]
        summary = f"{passed} of {len(rows)} checks pass"
        yield _fill("folded", summary=summary, rows="".join(rows))


def row(state: str, label: str, status: str = "") -> str:
    sign, colour = _LOOKS[state]
    text = re.sub(r"`([^`]+)`", lambda found: _fill("code", text=found[1]), escape(label))
    return _fill("row", sign=sign, colour=colour, label=text, status=escape(status))


def progress(done: int, whole: int) -> str:
    return _fill("progress", percent=f"{100 * done / max(whole, 1):.0f}")


def _listing(slip: Slip, cells: list[str]) -> str:
    """The marked line among its neighbours, from the latest cell that has it there."""
    found = (lines for lines in (each.split("\n") for each in reversed(cells)))
    lines = next((x for x in found if slip.text.strip() in "".join(x[slip.line - 1 :][:1])), [])
    shown = dict(enumerate(lines, 1)) or {slip.line: slip.text}
    rows = [
        _fill("marked_line" if n == slip.line else "line", number=f"{n:>2}", text=escape(text))
        for n, text in shown.items()
        if abs(n - slip.line) <= _CONTEXT and text.strip()
    ]
    return _fill("listing", lines="".join(rows))


def _side_by_side(difference: Difference) -> str:
    """Of a large result, the part around its first difference."""
    differs = np.atleast_2d(difference.differs)
    differs = differs.reshape(-1, differs.shape[-1])
    first = np.argwhere(differs)[0]
    rows, columns = (
        range(size)[max(min(at - 1, size - most), 0) :][:most]
        for at, size, most in zip(first, differs.shape, (_ROWS, _COLUMNS))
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
    return _templates()[name].substitute(html)


@cache
def _templates() -> dict[str, Template]:
    text = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
    found = re.findall(r'(?s)<template id="(\w+)">(.*?)</template>', text)
    return {name: Template(re.sub(r"\n *", "", html)) for name, html in found}
