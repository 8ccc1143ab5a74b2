"""How likely a paper is to fit a student's wrong answers by luck.

An honest student's answers do not depend on anybody else's paper, and a paper's sections are drawn
independently. So luck is measured by a permutation test: deal each section at random from a pool of
papers, and see how often the result fits as well as the classmate's paper does.
"""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np


def unlikely_papers(
    hits: np.ndarray, limit: float, among: int | None = None
) -> Iterator[tuple[int, float]]:
    """Each of the first `among` papers whose chance is within `limit`, with that chance.

    `hits[section, paper]` counts the wrong answers in that section that are right for that paper.
    """
    if not hits.any():
        return
    shares = [np.bincount(row) / len(row) for row in hits]
    surprises = [-np.log(share[::-1].cumsum()[::-1]) for share in shares]
    totals = np.sum([surprise[row] for surprise, row in zip(surprises, hits[:, :among])], axis=0)
    # A chance is never below exp(-total), so few papers need the exact sum.
    for paper in np.flatnonzero(totals >= -math.log(limit)):
        if (chance := _tail(shares, surprises, totals[paper])) <= limit:
            yield int(paper), chance


def _tail(shares: list[np.ndarray], surprises: list[np.ndarray], total: float) -> float:
    """Surprises are rounded up to hundredths, which bounds the work and errs towards luck."""
    spread = {0: 1.0}
    for share, surprise in zip(shares, surprises):
        grown: dict[int, float] = defaultdict(float)
        for count in np.flatnonzero(share):
            step, weight = math.ceil(100 * surprise[count]), float(share[count])
            for before, chance in spread.items():
                grown[before + step] += chance * weight
        spread = grown
    return sum(chance for reached, chance in spread.items() if reached >= 100 * total - 1e-6)
