"""Reads matplotlib figures by what they show: points, and the legend entry that looks like them."""

import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from .plots import Panel, Plot, Series

_MAX_CLASSES = 20
"""A scatter plot with more colours than this shows a quantity by them, and not classes."""


@dataclass(frozen=True)
class _Look:
    colour: tuple[float, ...]
    line: str = ""
    marker: str = ""


def read_figures(figures: list[Any]) -> Plot | None:
    """Return one `Plot` of all that the figures show, or None if they have no axes."""
    every = [axes for figure in figures for axes in figure.axes]
    if not every:
        return None
    legends = [axes.get_legend() for axes in every] + [x for f in figures for x in f.legends]
    xlabels = [axes.get_xlabel() for axes in every] + [f.get_supxlabel() for f in figures]
    ylabels = [axes.get_ylabel() for axes in every] + [f.get_supylabel() for f in figures]
    drawn = next((axes for axes in every if axes.has_data()), every[0])
    places = [(id(axes.figure), axes.get_position().bounds) for axes in every]  # twins share one
    return Plot(
        xlabel=max(xlabels, key=len).strip(),
        ylabel=max(ylabels, key=len).strip(),
        title=drawn.get_title().strip(),
        xscale=drawn.get_xscale(),
        yscale=drawn.get_yscale(),
        legend=tuple(text.get_text() for each in legends if each for text in each.get_texts()),
        series=tuple(
            series
            for axes, place in zip(every, places)
            for series in _series(axes, _panel(axes, places.index(place)))
        ),
        panels=sum(axes.has_data() for axes in every),
    )


def _panel(axes: Any, number: int) -> Panel:
    labels = axes.get_xlabel().strip(), axes.get_ylabel().strip()
    return Panel(number, *labels, axes.get_xscale(), axes.get_yscale())


def _series(axes: Any, panel: Panel) -> list[Series]:
    drawn = [(line, _look(line), line.get_xydata()) for line in axes.lines]
    for points in axes.collections:
        if type(points).__name__ == "PathCollection":  # the others are shading, not points
            drawn += [(points, *each) for each in _classes(points)]
    for bars in axes.containers:
        if patches := getattr(bars, "patches", []):
            tops = [(bar.get_center()[0], bar.get_height()) for bar in patches]
            drawn.append((bars, _look(patches[0]), tops))
    nearby = [each.get_legend() for each in axes.figure.axes] + axes.figure.legends
    legends = [axes.get_legend()] if axes.get_legend() else filter(None, nearby)
    entries = [
        (_look(handle), text.get_text())
        for legend in legends
        for handle, text in zip(legend.legend_handles, legend.get_texts())
        if handle is not None
    ]
    # An entry that was made from one artist's label is not that of another in the same colour.
    taken = {
        (look.colour, str(artist.get_label())) for artist, look, points in drawn if len(points)
    }
    series = []
    for artist, look, points in drawn:
        x, y = np.asarray(points, dtype=float).reshape(-1, 2).T
        if len(x):
            own = str(artist.get_label())
            free = [
                (x, text) for x, text in entries if text == own or (x.colour, text) not in taken
            ]
            name = _name(own, look, free)
            series.append(Series(name, x, y, panel, _appearance(artist, look)))
    return series


def _appearance(artist: Any, look: _Look) -> str:
    sizes = artist.get_sizes()[:1] if hasattr(artist, "get_sizes") else []
    weight = [artist.get_linewidth() if look.line else sizes, getattr(artist, "_alpha", None)]
    return f"{'line' if look.line else 'marks'} {zlib.crc32(repr((look, weight)).encode())}"


def _classes(points: Any) -> list[tuple[_Look, np.ndarray]]:
    """One call can draw several classes, in colours or markers of their own."""
    points.update_scalarmappable()
    offsets, paths = np.asarray(points.get_offsets()), points.get_paths()
    colours = points.get_facecolors() if len(points.get_facecolors()) else points.get_edgecolors()
    if not (len(colours) and paths) or len(colours) == len(paths) == 1:
        return [(_look(points), offsets)]
    classes: dict[_Look, list[int]] = {}
    for n in range(len(offsets)):
        look = _Look(_rgb(colours[n % len(colours)]), marker=_shape(paths[n % len(paths)]))
        classes.setdefault(look, []).append(n)
        if len(classes) > _MAX_CLASSES:
            return [(_Look(()), offsets)]
    return [(look, offsets[rows]) for look, rows in classes.items()]


def _look(artist: Any) -> _Look:
    from matplotlib.markers import MarkerStyle

    if hasattr(artist, "get_markerfacecolor"):
        line = artist.get_linestyle().replace("None", "")
        face, style = artist.get_markerfacecolor(), MarkerStyle(artist.get_marker())
        colour = artist.get_color() if line or str(face).lower() == "none" else face
        return _Look(
            _rgb(colour), line, _shape(style.get_path().transformed(style.get_transform()))
        )
    if not hasattr(artist, "get_facecolor"):
        return _Look(())
    colours = np.reshape(artist.get_facecolor(), (-1, 4))
    colours = colours if len(colours) else np.reshape(artist.get_edgecolor(), (-1, 4))
    paths = artist.get_paths() if hasattr(artist, "get_paths") else []
    return _Look(_rgb(colours[0]) if len(colours) else (), "", _shape(paths[0]) if paths else "")


def _rgb(colour: Any) -> tuple[float, ...]:
    from matplotlib.colors import to_rgb

    return tuple(round(float(each), 2) for each in to_rgb(colour))


def _shape(path: Any) -> str:
    return (np.round(path.vertices, 2) + 0.0).tobytes().hex()


def _name(own: str, look: _Look, entries: list[tuple[_Look, str]]) -> str:
    """What a reader would call it: the text of the legend's entry that looks most like it."""
    own = "" if own.startswith("_") else own  # matplotlib's name for an artist with no label
    alike = [
        ((look.line == other.line) + (look.marker == other.marker), text == own, -position, text)
        for position, (other, text) in enumerate(entries)
        if other.colour == look.colour
    ]
    return max(alike)[-1] if alike else own
