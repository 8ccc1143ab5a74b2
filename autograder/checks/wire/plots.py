"""A figure as plain data: its labels and its series."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class Series:
    label: str
    x: np.ndarray
    y: np.ndarray

    def holds(self, x: Any, y: Any) -> bool:
        """Whether it has these points, in any order."""
        if not self.x.shape == self.y.shape == np.shape(x) == np.shape(y):
            return False
        ours, theirs = np.array([self.x, self.y]), np.array([x, y], dtype=float)
        ours, theirs = ours[:, np.lexsort(ours[::-1])], theirs[:, np.lexsort(theirs[::-1])]
        return bool(np.allclose(ours, theirs, rtol=1e-5, atol=1e-8, equal_nan=True))


@dataclass(frozen=True, eq=False)
class Plot:
    xlabel: str
    ylabel: str
    title: str
    xscale: str
    yscale: str
    legend: tuple[str, ...]
    series: tuple[Series, ...]
    panels: int = 1
    """How many sets of axes have something drawn on them."""

    def find(self, x: Any, y: Any, what: str = "the data") -> Series:
        for series in self.series:
            if series.holds(x, y):
                return series
        if any(series.holds(y, x) for series in self.series):
            raise AssertionError(f"the plot shows {what} with x and y exchanged")
        raise AssertionError(f"no line or set of points in the plot shows {what}")


def read_figures(figures: list[Any]) -> Plot | None:
    """What the figures show, taken together, or None if they have no axes."""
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
        series.append(Series("" if label.startswith("_") else label, x, y))
    return series
