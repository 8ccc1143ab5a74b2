"""Rendering the templates. In HTML, every value is escaped."""

import re
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from .markup import inline, lesson, markdown


def number(value: float | None) -> str:
    return "–" if value is None else f"{round(value, 2):g}"


def percent(value: float | None) -> str:
    """A half is rounded up, as a spreadsheet does."""
    return "–" if value is None else f"{value + 1e-9:.1f}"


def signed(value: float) -> str:
    return f"{round(value, 2):+g}".replace("-", "−") if value else "0"


def prose(text: str) -> Markup:
    """A message, with its `backticks` as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def slide_links(slides: object, deck: bool | str) -> Markup:
    """Numbers such as "24, 27-28". Each one, or each range's first, links into the deck."""
    if not isinstance(deck, str):
        return escape(slides)
    return Markup(", ").join(
        Markup('<a href="{}">{}</a>').format(deck.replace("{slide}", each.split("-")[0]), each)
        for each in str(slides).replace(" ", "").split(",")
    )


def advice(text: str, deck: bool | str = False) -> Markup:
    """A lecturer's message, which may also hold $formulas$. It is not Markdown."""
    if deck and (cited := re.fullmatch(r"(?s)(.*) \(slide (\d+)\)", text)):
        return advice(cited[1]) + Markup(" (slide {})").format(slide_links(cited[2], deck))
    parts = re.split(r"(`[^`]+`|\$[^\s$][^$]*\$(?!\d))", text)
    return Markup().join(inline(x) if n % 2 else escape(x) for n, x in enumerate(parts))


def identifier(name: str) -> Markup:
    """A name as code, which a narrow column may break after an underscore."""
    return Markup("<code>{}</code>").format(Markup("_<wbr>").join(name.split("_")))


def excerpt(source: str, lines: int = 14, characters: int = 900) -> str:
    """The start of a long piece of code."""
    start = "".join(source[:characters].splitlines(keepends=True)[:lines])
    return source if start == source else f"{start.rstrip()}\n…"


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(sorted(Path(__file__).parent.glob("**/templates"))),
    autoescape=jinja2.select_autoescape(["html"]),
    undefined=jinja2.StrictUndefined,
    auto_reload=False,
    keep_trailing_newline=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
_FILTERS = (
    advice,
    excerpt,
    identifier,
    inline,
    lesson,
    markdown,
    number,
    percent,
    prose,
    signed,
    slide_links,
)
_TEMPLATES.filters.update({each.__name__: each for each in _FILTERS})


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(**values)
