"""Turns matplotlib figures into plain data that a check can inspect: labels and points."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class Series:
    """Holds the points of one line, scatter plot or set of bars."""

    label: str
    x: np.ndarray
    y: np.ndarray

    def holds(self, x: Any, y: Any) -> bool:
        """Return whether the series has exactly these points, in any order."""
        if not self.x.shape == self.y.shape == np.shape(x) == np.shape(y):
            return False
        ours, theirs = np.array([self.x, self.y]), np.array([x, y], dtype=float)
        ours, theirs = ours[:, np.lexsort(ours[::-1])], theirs[:, np.lexsort(theirs[::-1])]
        return bool(np.allclose(ours, theirs, rtol=1e-5, atol=1e-8, equal_nan=True))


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
        """Return the series that has these points, or fail with a message that names `what`."""
        for series in self.series:
            if series.holds(x, y):
                return series
        if any(series.holds(y, x) for series in self.series):
            raise AssertionError(f"the plot shows {what} with x and y exchanged")
        raise AssertionError(f"no line or set of points in the plot shows {what}")


def read_figures(figures: list[Any]) -> Plot | None:
    """Return one `Plot` of all that the figures show, or None if they have no axes."""
    panels = [axes for figure in figures for axes in figure.axes]
    if not panels:
        return None
    legends = [axes.get_legend() for axes in panels] + [x for f in figures for x in f.legends]
    xlabels = [axes.get_xlabel() for axes in panels] + [f.get_supxlabel() for f in figures]
    ylabels = [axes.get_ylabel() for axes in panels] + [f.get_supylabel() for f in figures]
    series = [each for axes in panels for each in _series(axes)]
    drawn = next((axes for axes in panels if axes.has_data()), panels[0])
    return Plot(
        xlabel=max(xlabels, key=len).strip(),
        ylabel=max(ylabels, key=len).strip(),
        title=drawn.get_title().strip(),
        xscale=drawn.get_xscale(),
        yscale=drawn.get_yscale(),
        legend=tuple(text.get_text() for each in legends if each for text in each.get_texts()),
        series=tuple(series),
        panels=sum(axes.has_data() for axes in panels),
    )


def _series(axes: Any) -> list[Series]:
    drawn = [(line, line.get_xydata()) for line in axes.lines]
    drawn += [(points, points.get_offsets()) for points in axes.collections]
    for bars in axes.containers:
        tops = [(bar.get_center()[0], bar.get_height()) for bar in getattr(bars, "patches", [])]
        drawn.append((bars, tops))
    series = []
    for artist, points in drawn:
        x, y = np.asarray(points, dtype=float).reshape(-1, 2).T
        label = str(artist.get_label())
        # matplotlib gives an unlabelled artist a label that starts with an underscore.
        series.append(Series("" if label.startswith("_") else label, x, y))
    return series
