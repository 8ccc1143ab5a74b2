"""Showing what a student has changed in an answer."""

import re
from difflib import SequenceMatcher

from markupsafe import Markup

from ..checks.notebook.pictures import CHECKSUM

_MAX_WORDS = 4000
"""Longer texts are compared line by line, since comparing takes time by the square."""


def differences(old: str, new: str) -> Markup:
    """Return the new text as it was typed, with what went in `<del>` and what came in `<ins>`."""
    texts = [CHECKSUM.sub(lambda found: f"#picture-{found[1][:6]}", x) for x in (old, new)]
    before, after = (re.findall(r"\w+|\s+|.", each) for each in texts)
    is_long = max(len(before), len(after)) > _MAX_WORDS
    if is_long:
        before, after = (each.splitlines(keepends=True) for each in texts)
    parts = []
    for kind, a, b, c, d in SequenceMatcher(None, before, after, is_long).get_opcodes():
        gone, come = "".join(before[a:b]), "".join(after[c:d])
        if kind == "equal":
            parts.append(come)
        else:
            parts += [Markup("<del>{}</del>").format(gone)] * bool(gone)
            parts += [Markup("<ins>{}</ins>").format(come)] * bool(come)
    return Markup().join(parts)
