"""Markdown with formulas, as HTML and MathML that need no script and no network.

The text may be a student's. No tag of theirs gets through, and nothing links or loads.
"""

import base64
import html
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

import mistune
from markupsafe import Markup, escape

from .checks.notebook.pictures import CHECKSUM

MAX_TEXT, MAX_FORMULA = 20_000, 3_000
"""In characters. What is longer is shown as it was typed."""

_MACRO = re.compile(r"\\(def|let|(re)?newcommand|(re)?newenvironment)(?![a-zA-Z])")
"""A few lines of macros can stand for gigabytes."""
_OTHER_MATHS = (
    r"\\\((?P<round>[^\n]{1,500}?)\\\)|\$ (?P<spaced>[^$\n]{1,500}?)\$(?!\d)|"
    r"\\\[(?P<square>[^$]{1,3000}?)\\\]|"
    r"(?P<environment>\\begin\{(?P<kind>[a-z]{1,12}\*?)\}[^$]{0,3000}?\\end\{(?P=kind)\})"
)
_NOT_EMPHASIS = r"(?<=[\w)\]}'’|^$%.])\*+(?=[\w(\[{|√\\]|[-+.][\w(])|\b__\w+__\b"
_ATTRIBUTES = {
    *("accent", "columnalign", "display", "displaystyle", "fence", "form", "largeop"),
    *("linethickness", "mathvariant", "movablelimits", "separator", "stretchy"),
}
_LENGTH = re.compile(r"[0-2](\.\d+)?em")
_IMAGE_TAG = re.compile(r"""(?i)<img\b[^<>]{0,300}?\bsrc *= *["']([^"'<>\n]+)["'][^<>]{0,300}>""")
_PICTURE_KINDS = {
    b"\x89PNG": "image/png",
    b"\xff\xd8\xff": "image/jpeg",
    b"GIF8": "image/gif",
    b"RIFF": "image/webp",
    b"BM": "image/bmp",
    b"<svg": "image/svg+xml",
    b"<?xml": "image/svg+xml",
}
"""A browser runs no script of an SVG that it shows in an `img`."""
_OUTPUT_TAGS = """
    b blockquote br caption code div em h1 h2 h3 h4 h5 h6 hr i img li ol p pre span strong sub sup
    table tbody td tfoot th thead tr u ul
"""


def picture_kind(content: bytes) -> str:
    """Return a picture's media type, or "" if a browser cannot show it."""
    start = content[:200].lstrip()
    return next((kind for x, kind in _PICTURE_KINDS.items() if start.startswith(x)), "")


def picture_address(encoded: str) -> str:
    """Return a `data:` address for a picture in base64, or "" if it is not a picture."""
    with suppress(ValueError):
        if kind := picture_kind(content := base64.b64decode(encoded)):
            return f"data:{kind};base64,{base64.b64encode(content).decode()}"
    return ""


def with_images_as_markdown(text: str) -> str:
    """Rewrite each `<img>` in Markdown's own syntax, since no HTML tag is let through."""
    return _IMAGE_TAG.sub(lambda found: f"![]({found[1].replace(' ', '%20')})", text)


def output_as_html(forms: Mapping[str, Any]) -> Markup:
    """Return a cell's SVG figure or HTML output in a form that runs and loads nothing, or ""."""
    figure, page = (_joined(forms.get(form)) for form in ("image/svg+xml", "text/html"))
    if address := picture_address(base64.b64encode(figure.encode(errors="replace")).decode()):
        return Markup('<img src="{}" alt="What the code drew">').format(address)
    if not page:
        return Markup()
    import nh3

    page = nh3.clean(
        page.encode(errors="replace").decode(),
        tags=set(_OUTPUT_TAGS.split()),
        attributes={"img": {"src"}, "td": {"colspan", "rowspan"}, "th": {"colspan", "rowspan"}},
        attribute_filter=lambda tag, name, x: (
            x if name != "src" or x[:11] == "data:image/" else None
        ),
        url_schemes={"data"},
    )
    return Markup(page if "<img src" in page or Markup(page).striptags() else "")


def _joined(content: Any) -> str:
    """A notebook stores text either whole or as a list of lines."""
    lines = content if isinstance(content, list) else [content]
    return "".join(line for line in lines if isinstance(line, str))


def markdown(text: str, pictures: str | Mapping[str, str] = "") -> Markup:
    """What somebody typed, with its line breaks.

    `pictures` has each picture's address by its checksum, or is how all those addresses start.
    """
    page = _render(with_images_as_markdown(text), is_trusted=False)
    for checksum in dict.fromkeys(CHECKSUM.findall(text)):
        shown = Markup('<span class="faint">[picture]</span>')
        address = (
            pictures and pictures + checksum
            if isinstance(pictures, str)
            else pictures.get(checksum)
        )
        if address:
            shown = Markup('<img src="{}" alt="A picture that cannot be shown">').format(address)
        place = Markup("<!--{}-->").format(checksum)
        page = page.replace(place, shown) if place in page else page + shown
    return page


def lesson(text: str) -> Markup:
    """The lecturer's text, whose lines flow together, and whose links are kept."""
    return _render(text, is_trusted=True)


def inline(text: str) -> Markup:
    """One line, with no paragraph around it."""
    page = str(markdown(text))
    only = re.fullmatch(r"(?s)<p>(.*)</p>\n", page)
    return Markup(only[1] if only and "<p>" not in only[1] else page)


@lru_cache(maxsize=512)
def _render(text: str, is_trusted: bool) -> Markup:
    if is_trusted or len(text) <= MAX_TEXT:
        try:
            return Markup((_LESSON if is_trusted else _TYPED)(text))
        except RecursionError:
            pass
    return Markup('<p class="written">{}</p>').format(text)


def _maths(latex: str, display: str) -> str:
    from latex2mathml.converter import convert_to_element

    try:
        if len(latex) <= MAX_FORMULA and not _MACRO.search(latex):
            aligned = re.sub(r"(\\(?:begin|end))\{align(?:ed)?\}", r"\1{align*}", latex)
            bare = re.sub(r"\\(?:begin|end)\{equation\*?\}", "", aligned)
            return _written_out(convert_to_element(bare, display=display))
    except Exception:  # its errors share no base class, and the source is still readable
        pass
    return f"<code>{escape(latex)}</code>"


def _written_out(element: Element) -> str:
    """The library's own output leaves `\\text{<script>}` as it is, and has links and styles."""
    attributes = "".join(
        f' {name}="{escape(value)}"'
        for name, value in element.attrib.items()
        if name in _ATTRIBUTES or (name == "width" and _LENGTH.fullmatch(value))
    )
    inside = str(escape(html.unescape(element.text or ""))) + "".join(map(_written_out, element))
    tag = element.tag if re.fullmatch(r"m[a-z]+", element.tag) else "mrow"
    return f"<{tag}{attributes}>{inside}</{tag}>"


def _other_maths(parser: Any) -> None:
    """The ways to write a formula that Jupyter knows, and mistune does not."""

    def parse(inline: Any, found: re.Match[str], state: Any) -> int:
        short = found["round"] or found["spaced"]
        latex = short or found["square"] or found["environment"]
        state.append_token({"type": "inline_math" if short else "block_math", "raw": latex})
        return found.end()

    parser.inline.register("other_maths", _OTHER_MATHS, parse, before="escape")


def _stars_of_arithmetic(parser: Any) -> None:
    """In `2*x*y`, `x**2` and `__init__`, the signs are the writer's own, and not emphasis."""

    def parse(inline: Any, found: re.Match[str], state: Any) -> int:
        state.append_token({"type": "as_typed", "raw": found[0]})
        return found.end()

    parser.inline.register("as_typed", _NOT_EMPHASIS, parse, before="emphasis")


class _Lesson(mistune.HTMLRenderer):
    GOOD_DATA_PROTOCOLS = tuple(f"data:{kind};" for kind in _PICTURE_KINDS.values())

    def as_typed(self, text: str) -> str:
        return text

    def inline_math(self, text: str) -> str:
        return _maths(text, "inline")

    def block_math(self, text: str) -> str:
        return _maths(text, "block")


class _Typed(_Lesson):
    def link(self, text: str, url: str, title: str | None = None) -> str:
        return text if text == url else f"{text} (<code>{escape(url)}</code>)"

    def image(self, text: str, url: str, title: str | None = None) -> str:
        if found := CHECKSUM.search(url):
            return f"<!--{found[1]}-->"
        return f'<span class="faint">[A picture that was not handed in: {escape(url[:200])}]</span>'

    def heading(self, text: str, level: int, **attrs: Any) -> str:
        return f"<p><b>{text}</b></p>\n"


_PLUGINS: list[Any] = ["table", "math", _other_maths, _stars_of_arithmetic]
_LESSON = mistune.create_markdown(renderer=_Lesson(escape=True), plugins=_PLUGINS)
_TYPED = mistune.create_markdown(renderer=_Typed(escape=True), hard_wrap=True, plugins=_PLUGINS)
