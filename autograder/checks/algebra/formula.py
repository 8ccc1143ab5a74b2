"""`Formula`, the right answer to a question that asks for one."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from .derive import derivative
from .evaluate import CONSTANTS, Evaluation
from .notation import GREEK, spelling
from .parse import parse
from .tree import BadFormula

Draw = Callable[[np.random.Generator], Mapping[str, Any]]


class Formula:
    """An answer is right if it agrees with this at random points.

    Names are real numbers of either sign, unless `draw` gives their values from a NumPy generator.
    """

    def __init__(self, text: str, draw: Draw | None = None) -> None:
        self.text, self.draw = str(text), draw
        drawn = [spelling(name) for name in draw(np.random.default_rng(0))] if draw else []
        try:
            self.tree = parse(self.text, drawn or None)
        except BadFormula as error:
            raise ValueError(f"the formula {self.text!r} cannot be read: {error}") from None
        self.free_names = [x for x in self.tree.names if x not in (*drawn, *CONSTANTS)]
        self.names = sorted({*drawn, *self.free_names})
        for name in self.free_names:
            if len(name) > 2 and name not in GREEK.values() and set(name) <= set(self.names):
                raise ValueError(f"in {self.text!r}, write {name} as {'*'.join(name)}")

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
