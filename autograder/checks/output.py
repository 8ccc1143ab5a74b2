"""Writing to a student, in a notebook or at a plain prompt."""

import re
import sys
import textwrap

_CODE_BLOCK = re.compile(r"(?<=\n\n)(?:    .+\n?)+")


def say(text: str, indent: int = 0) -> None:
    _print(textwrap.indent(textwrap.fill(text, 96 - indent), " " * indent))


def show_markdown(text: str) -> None:
    ipython = sys.modules.get("IPython")
    if ipython and hasattr(ipython.get_ipython(), "kernel"):
        from IPython.display import display

        # Jupyter leaves no space under a code block in an output, unless it is inside a quotation.
        spaced = _CODE_BLOCK.sub(lambda block: textwrap.indent(block[0], "> "), text)
        display({"text/markdown": spaced, "text/plain": text}, raw=True)
    else:
        _print(text)


def _print(text: str) -> None:
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding))
