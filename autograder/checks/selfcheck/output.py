"""Shows messages to a student, as rich output in a notebook and as plain text elsewhere."""

import re
import sys
import textwrap

_CODE_BLOCK = re.compile(r"(?<=\n\n)(?:    .+\n?)+")
_EXAMPLE = re.compile(r"(?s)`([^`]*[(.][^`]*)`: (.*)")


def wrapped(text: str, indent: int = 0) -> str:
    """Code at the start of a message keeps its lines, and its margin, so that it can be pasted."""
    if found := _EXAMPLE.fullmatch(text):
        return f"{found[1]}\n{wrapped(found[2], indent)}"
    return textwrap.indent(textwrap.fill(text, 96 - indent), " " * indent)


def say(text: str, indent: int = 0) -> None:
    _print(wrapped(text, indent))


def show_markdown(markdown: str, text: str = "") -> None:
    """Show Markdown in a notebook. Elsewhere, print `text`, or the Markdown if there is none."""
    # Jupyter leaves no space under a code block in an output, unless it is inside a quotation.
    spaced = _CODE_BLOCK.sub(lambda block: textwrap.indent(block[0], "> "), markdown)
    _show("text/markdown", spaced, text or markdown)


def show_card(html: str, lines: list[str]) -> None:
    """Show `html` in a notebook. Elsewhere, print `lines`."""
    _show("text/html", html, "\n".join(lines))


def _show(kind: str, content: str, text: str) -> None:
    ipython = sys.modules.get("IPython")
    if ipython and hasattr(ipython.get_ipython(), "kernel"):
        from IPython.display import display

        display({kind: content, "text/plain": text}, raw=True)
    else:
        _print(text)


def _print(text: str) -> None:
    """Print text, replacing any characters that the terminal's encoding lacks."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding))
