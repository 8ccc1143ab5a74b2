"""`Formula`, the right answer to a question that asks for one."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from .derive import derivative
from .evaluate import CONSTANTS, Evaluation
from .notation import spelling, two_letter_names
from .parse import parse
from .tree import IMPLIED, BadFormula, Node

Draw = Callable[[np.random.Generator], Mapping[str, Any]]


class Formula:
    """An answer is right if it agrees with this at random points.

    Names are real numbers of either sign, unless `draw` gives their values from a NumPy generator.
    """

    def __init__(self, text: str, draw: Draw | None = None) -> None:
        self.text, self.draw = str(text), draw
        drawn = [spelling(name) for name in draw(np.random.default_rng(0))] if draw else []
        try:
            self.tree = parse(self.text, drawn or _names_in(parse(self.text)))
        except BadFormula as error:
            raise ValueError(f"the formula {self.text!r} cannot be read: {error}") from None
        self.free_names = [x for x in self.tree.names if x not in (*drawn, *CONSTANTS)]
        self.names = sorted({*drawn, *self.free_names})

    def at(self, **values: Any) -> Any:
        """Its value for these values of its names: a number, a vector or a matrix."""
        known = CONSTANTS | {spelling(name): value for name, value in values.items()}
        if missing := [name for name in self.tree.names if name not in known]:
            raise ValueError(f"the formula {self.text!r} needs a value for {missing[0]}")
        return np.squeeze(Evaluation(known.__getitem__).of(self.tree))[()]

    def derivative(self, name: str) -> "Formula":
        """By a name that stands for a real number."""
        slope = Formula(str(derivative(self.tree, spelling(name))), self.draw)
        slope.names = self.names
        return slope

    def __repr__(self) -> str:
        return f"Formula({self.text!r})"


def _names_in(tree: Node) -> list[str]:
    """In `2x(wx - y)`, the lone x shows `wx` to be a product. In `tp/(tp + fn)`, nothing does."""
    is_as_on_paper = any(each.text == IMPLIED and each.parts for each in tree.walk())
    names = [name for name in tree.names if name not in CONSTANTS]
    for word in two_letter_names(tree.names) if is_as_on_paper else []:
        if set(word).isdisjoint(names):
            raise BadFormula(
                f"{word} could be one name or a product. Write {word[0]}*{word[1]}, or else put "
                "a * in every product"
            )
        names = [*(name for name in names if name != word), *word]
    return names
