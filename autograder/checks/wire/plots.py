"""What a function drew, as plain data that a check can inspect: labels and points."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Panel:
    """Describes one set of axes. Two that lie on top of each other have the same number."""

    number: int = 0
    xlabel: str = ""
    ylabel: str = ""
    xscale: str = "linear"
    yscale: str = "linear"


@dataclass(frozen=True, eq=False)
class Series:
    """Holds the points of one line, one set of bars, or one colour of a scatter plot."""

    label: str
    """This is the text of the legend's entry that looks like it, or else its own label."""
    x: np.ndarray
    y: np.ndarray
    panel: Panel = Panel()
    look: str = ""
    """This is equal for series that the eye cannot tell apart. For a line, it starts "line"."""

    def holds(self, x: Any, y: Any) -> bool:
        """Return whether the series has exactly these points, in any order."""
        if not self.x.shape == self.y.shape == np.shape(x) == np.shape(y):
            return False
        ours, theirs = np.array([self.x, self.y]), np.array([x, y], dtype=float)
        ours, theirs = ours[:, np.lexsort(ours[::-1])], theirs[:, np.lexsort(theirs[::-1])]
        return bool(np.allclose(ours, theirs, rtol=1e-5, atol=1e-8, equal_nan=True))

    def is_among(self, x: Any, y: Any) -> bool:
        """Return whether the first and last few of its points are among these."""
        if np.shape(x) != np.shape(y) or len(self.x) != len(self.y):
            return False
        return all(
            (np.isclose(x, self.x[n], rtol=1e-5) & np.isclose(y, self.y[n], rtol=1e-5)).any()
            for n in range(-len(self.x[:5]), len(self.x[:5]))
        )


@dataclass(frozen=True, eq=False)
class Plot:
    """Holds what a function drew, with all of its figures and axes taken together."""

    xlabel: str
    ylabel: str
    title: str
    xscale: str
    yscale: str
    legend: tuple[str, ...]
    series: tuple[Series, ...]
    panels: int = 1
    """This is the number of sets of axes that have something drawn on them."""

    def find(self, x: Any, y: Any, what: str = "the data") -> Series:
        """Return the series that has these points, or fail with a message that names `what`.

        The points may have been drawn in several parts, such as one for each class.
        """
        if found := [series for series in self.series if series.holds(x, y)]:
            return max(found, key=lambda series: series.label in self.legend)
        for panel in dict.fromkeys(series.panel for series in self.series):
            parts = [each for each in self.series if each.panel == panel and each.is_among(x, y)]
            xs, ys = (np.concatenate([[], *(getattr(p, axis) for p in parts)]) for axis in "xy")
            names = {each.label for each in parts}
            if (whole := Series(min(names) if len(names) == 1 else "", xs, ys, panel)).holds(x, y):
                return whole
        if any(series.holds(y, x) for series in self.series):
            raise AssertionError(f"the plot shows {what} with x and y exchanged")
        wanted = Series("", np.ravel(x), np.ravel(y))
        for series in self.series if len(wanted.x) > 1 else []:
            if wanted.is_among(series.x, series.y) and len(series.x) > len(wanted.x):
                raise AssertionError(f"the plot does not set {what} apart from its other points")
            if series.y.shape == np.shape(y) and np.allclose(series.y, y, rtol=1e-5):
                raise AssertionError(f"the plot has the heights of {what}, at other values of x")
        raise AssertionError(f"no line or set of points in the plot shows {what}")
