"""Fictional students' written answers, pieced together from a model answer and its rubric."""

import base64
import io
import random
import re
import textwrap

_GIVING_UP = ["", "I don't know.", "I don't know.", "I ran out of time."]
_OPENINGS = ["", "", "", "I think this is how it goes.", "From the lecture:", "**My answer.**"]
_FILLERS = [
    "It depends on the data.",
    "We saw this in the plot above.",
    "More samples would probably solve the problem.",
    "I am not sure about the last part.",
    r"As $N \to \infty$, the difference should shrink like $\frac{1}{\sqrt{N}}$.",
]


def written_answer(rng: random.Random, skill: float, model: str, points: list[str]) -> str:
    """Stronger students make more of the points, and pad less."""
    if rng.random() > skill + 0.15:
        return rng.choice(_GIVING_UP)
    sentences = re.split(r"(?<=[^\d][.?!])\s+|(?<=\)\.)\s+|\n", model)
    pool = rng.choice([sentences, sentences, points or sentences])
    made = [each for each in pool if rng.random() < skill - 0.1] or [rng.choice(pool)]
    made += [each for each in _FILLERS if rng.random() > skill + 0.2]
    body = "\n".join(f"- {each}" for each in made) if rng.random() < 0.2 else " ".join(made)
    return f"{rng.choice(_OPENINGS)}\n\n{body}".strip()


def photograph(text: str) -> str:
    """A page of notes, as the base64 of a PNG."""
    from matplotlib.figure import Figure

    figure, out = Figure((6, 2.6), facecolor="#f3edda"), io.BytesIO()
    style = {"style": "italic", "family": "serif", "color": "navy", "parse_math": False}
    figure.text(0.05, 0.5, textwrap.fill(text[:400], 62), style, rotation=2, va="center")
    figure.savefig(out, format="png")
    return base64.b64encode(out.getvalue()).decode()
