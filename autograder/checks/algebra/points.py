"""The random points at which two formulas are compared."""

import math
import random
from dataclasses import dataclass
from typing import Any

import numpy as np

from .evaluate import CONSTANTS, Evaluation
from .formula import Formula
from .notation import spelling, two_letter_names
from .tree import BadFormula, Node

_POINTS, _DRAWS, _FEWEST, _TRIES = 32, 10, 5, 3000
_TAME_EXPONENT = 12
"""Up to here, `1 - sigmoid(z)` keeps ten digits, so it still agrees with `sigmoid(-z)`."""
_SIZES = ((0.05, 1), (0.5, 4), (0.05, 1), (1, 12))
"""The ranges of a free name's size, in turn. Probabilities need the first."""
_USUAL_TRIES = 400
"""After so many, the sizes grow, for a formula such as `sqrt(x - 100)`."""

Sample = list[tuple[int, Any]]
"""The numbers of some points, each with a formula's value there."""


@dataclass(frozen=True)
class Points:
    """An endless, repeatable list of points. Each gives every name a value."""

    seed: str
    drawn: list[dict[str, Any]]
    """The author's own draws, which are used in turn."""
    names: list[str]

    @classmethod
    def of(cls, formula: Formula, seed: str) -> "Points":
        rng = np.random.default_rng(random.Random(seed).getrandbits(64))
        draws = [formula.draw(rng) for _ in range(_DRAWS)] if formula.draw else []
        drawn = [{spelling(k): np.asarray(x).tolist() for k, x in d.items()} for d in draws]
        return cls(seed, drawn, formula.names)

    def value(self, name: str, point: int) -> Any:
        own = self.drawn[point % len(self.drawn)] if self.drawn else {}
        if name in own or name in CONSTANTS:
            return own.get(name, CONSTANTS.get(name))
        # In `wx + b`, `wx` may be one name or a product, and this serves for both. With several
        # such names it would make tp/(tp + fp) equal tn/(tn + fn).
        if len(name) == 2 and two_letter_names(self.names) == [name]:
            return math.prod(self.value(letter, point) for letter in name)
        rng = random.Random(f"{self.seed}/{point}/{name}")
        size = rng.uniform(*_SIZES[point // 2 % len(_SIZES)])
        size *= 10 ** rng.uniform(0, 3) if point > _USUAL_TRIES else 1
        return size if point % 2 == 0 and point % 3 == 0 else size * rng.choice([-1, 1])

    def evaluate(self, tree: Node, point: int) -> Any:
        return np.squeeze(Evaluation(lambda name: self.value(name, point)).of(tree))

    def sample(self, formula: Formula) -> Sample:
        """At points where it has a value, and a trustworthy one if there are enough of those."""
        is_all_drawn = bool(self.drawn) and not formula.free_names
        wanted, tries = (_DRAWS, _DRAWS) if is_all_drawn else (_POINTS, _TRIES)
        tame: Sample = []
        wild: Sample = []
        for point in range(tries):
            evaluation = Evaluation(lambda name, point=point: self.value(name, point))  # type: ignore[misc]
            if np.isfinite(value := evaluation.of(formula.tree)).all():
                is_tame = evaluation.largest_exponent <= _TAME_EXPONENT
                (tame if is_tame else wild).append((point, np.squeeze(value).tolist()))
            if len(tame) == wanted or (point >= _USUAL_TRIES and len(tame + wild) >= wanted):
                break
        if len(found := tame if len(tame) >= _FEWEST else (tame + wild)[:wanted]) < _FEWEST:
            raise BadFormula("it has a value at too few points. Draw its names' values yourself")
        return found
