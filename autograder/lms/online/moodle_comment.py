"""Our part of a Moodle feedback comment. A grade has one comment, which markers write in too."""

import re

from bs4 import BeautifulSoup, Tag

from ... import files
from .base import Feedback

_OURS = re.compile(r"autograder-([0-9a-f]{10})-([0-9a-f]{6})")
"""The class of our part has the feedback's reference, and then a digest of the part's text."""
_EDITED = "autograder-edited"
_OUT_OF_DATE = "Earlier feedback, with your marker's changes. Any mark in it is out of date:"
_AS_TEXT = {
    "mfrac": "{}/{}",
    "msub": "{}_{}",
    "munder": "{}_{}",
    "msup": "{}^{}",
    "msubsup": "{}_{}^{} ",
    "munderover": "{}_{}^{} ",
}


def reference_of_comment(comment: str) -> str:
    parts = BeautifulSoup(comment, "html.parser").find_all("div", class_=_OURS)
    return _label(parts[-1])[1] if parts else ""


def with_feedback(comment: str, feedback: Feedback, has_file: bool) -> str:
    """Return the comment with this feedback in place of our last.

    If a marker has edited that one, it moves to the end. Where the page cannot go as a file,
    all of it goes here.
    """
    whole = BeautifulSoup(comment, "html.parser")
    out_of_date = [each.extract() for each in whole.find_all("blockquote", class_=_EDITED)]
    for earlier in (each.extract() for each in whole.find_all("div", class_=_OURS)):
        if _label(earlier)[2] != _digest(earlier):
            earlier.name, earlier["class"] = "blockquote", _EDITED
            earlier.insert(0, _paragraph(whole, _OUT_OF_DATE))
            out_of_date.insert(0, earlier)
    part = whole.new_tag("div")
    part.append(_paragraph(whole, feedback.note_with_file if has_file else feedback.note))
    part.extend([] if has_file else list(_body(feedback).children))
    part["class"] = f"autograder-{feedback.reference}-{_digest(part)}"
    whole.extend([part, *out_of_date])
    return str(whole)


def _paragraph(page: BeautifulSoup, text: str) -> Tag:
    paragraph = page.new_tag("p")
    paragraph.string = text
    return paragraph


def _body(feedback: Feedback) -> Tag:
    """Moodle drops MathML's tags and our styles, which would turn x² into x2."""
    page = BeautifulSoup(feedback.page.read_text("utf-8"), "html.parser")
    for formula in page.find_all("math"):
        formula.replace_with(_as_text(formula))
    for heading in page.find_all(["h1", "h2", "h3"]):
        heading.name = "h4" if heading.name == "h1" else "h5"
        for marks in heading.find_all(class_="number"):
            marks.insert_before(": ")
    for table in page.find_all("table"):
        table["class"] = "table table-sm"  # which every Moodle theme styles
    for link in page.find_all("a", href=re.compile("^#")):
        link.unwrap()
    return page.body or page


def _as_text(element: Tag) -> str:
    parts = [_as_text(each) for each in element.children if isinstance(each, Tag)]
    if (form := _AS_TEXT.get(element.name, "")) and form.count("{}") == len(parts):
        return form.format(*(x if len(x) == 1 or x.isdecimal() else f"({x})" for x in parts))
    if element.name == "mtable":
        return "; ".join(parts)
    text = (" " if element.name == "mtr" else "").join(parts) or element.get_text()
    return f"√({text})" if element.name == "msqrt" else text


def _label(part: Tag) -> re.Match[str]:
    return next(filter(None, map(_OURS.search, part.get_attribute_list("class"))))


def _digest(part: Tag) -> str:
    """Moodle's editor changes white space, even when a marker does not."""
    return files.digest("".join(part.get_text().split()))[:6]
