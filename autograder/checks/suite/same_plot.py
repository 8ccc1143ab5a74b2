"""Whether a student's plot shows what the reference's does, however it was drawn and worded."""

import re
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from ..wire.display import show
from ..wire.plots import Plot, Series


def assert_shows(plot: Plot, expected: Plot) -> None:
    """It needs the same data, together where that is together, and no label that misleads.

    It needs labels, a legend and a scale that is not linear only where the reference has them.
    """
    pairs = [
        (each, plot.find(each.x, each.y, each.label or "the data")) for each in expected.series
    ]
    for ours, theirs in pairs:
        _assert_same_axes(expected, ours, plot, theirs)
        steps = np.diff(theirs.x)
        is_a_scribble = theirs.look.startswith("line") and (steps > 0).any() and (steps < 0).any()
        assert ours.look.startswith("line") or not is_a_scribble, (
            "a line joins what should be separate points"
        )
    for (one, first), (other, second) in combinations(pairs, 2):
        is_together = one.panel.number == other.panel.number
        assert not is_together or not _panels(plot, first).isdisjoint(_panels(plot, second)), (
            "what belongs on one set of axes is drawn on separate ones"
        )
        are_named = one.label != other.label and {one.label, other.label} <= {*expected.legend}
        are_classes = not (one.look.startswith("line") or other.look.startswith("line"))
        if (are_named or are_classes) and one.look != other.look and first is not second:
            is_alike = first.look and (first.look, first.panel) == (second.look, second.panel)
            assert not is_alike, "two series have the same colour and style, so look like one"
    assert plot.legend or not expected.legend, "there is no legend"
    named = [(ours, theirs) for ours, theirs in pairs if ours.label in expected.legend]
    for (one, first), (other, second) in combinations(named, 2):
        if one.label != other.label and not one.holds(other.x, other.y):
            _assert_named_apart(plot, one, first, other, second)


def _assert_same_axes(expected: Plot, ours: Series, plot: Plot, theirs: Series) -> None:
    wanted, given = (
        [series.panel.xlabel or whole.xlabel, series.panel.ylabel or whole.ylabel]
        for whole, series in ((expected, ours), (plot, theirs))
    )
    for axis, label, own in zip("xy", wanted, given):
        assert own or not label, f"the {axis} axis has no label"
        scale, theirs_is = (getattr(each.panel, f"{axis}scale") for each in (ours, theirs))
        assert scale in ("linear", theirs_is), f"the scale of the {axis} axis is not {scale}"
    for position in _misleading(wanted, given):
        raise AssertionError(
            f"the {'xy'[position]} axis has the label {show(given[position], 60)}, "
            "which describes the other axis"
        )


def _assert_named_apart(
    plot: Plot, one: Series, first: Series, other: Series, second: Series
) -> None:
    given = [each.label if each.label in plot.legend else "" for each in (first, second)]
    assert any(given), "the legend does not tell the curves apart"
    names = [{x.label for x in [s, *plot.series] if x.holds(s.x, s.y)} for s in (first, second)]
    assert not names[0] & names[1] & {*plot.legend}, "the legend gives two curves one name"
    for position in _misleading([one.label, other.label], given):
        raise AssertionError(
            f"the legend says {show(given[position], 60)} for the data of "
            f"{(one, other)[position].label}"
        )


def _panels(plot: Plot, series: Series) -> set[int]:
    same = (each for each in plot.series if each.holds(series.x, series.y))
    return {each.panel.number for each in [series, *same]}


def _misleading(wanted: list[str], given: list[str]) -> Iterator[int]:
    """Which of two labels is for the other thing. Wording is free, so this needs clear evidence.

    Either both are the wrong way round, or one says nothing but what the other should.
    """
    ours = [_terms(label) | _initials(label) for label in wanted]
    telling = [ours[0] - ours[1], ours[1] - ours[0]]
    points_to = [
        {n for n in (0, 1) if any(_is_among(term, telling[n]) for term in _terms(x) | _initials(x))}
        for x in given
    ]
    for own, other in ((0, 1), (1, 0)):
        says_no_more = all(_is_among(term, ours[other]) for term in _terms(given[own]))
        if points_to[own] == {other} and (says_no_more or points_to[other] == {own}):
            yield own


def _terms(label: str) -> set[str]:
    found = re.findall(r"-?\d*\.?\d+(?:e-?\d+)?|[^\W\d_]+", label.casefold())
    terms = {each if each.isalpha() else repr(float(each)) for each in found if each.isascii()}
    return (terms | {x for x in found if not x.isascii()}) - {"the", "of", "in", "on", "for", "per"}


def _initials(label: str) -> set[str]:
    """So that "mean squared error" meets "MSE"."""
    letters = "".join(word[0] for word in re.findall(r"[^\W\d_]+", label.casefold()))
    return {letters} if len(letters) >= 3 else set()


def _is_among(term: str, terms: set[str]) -> bool:
    """Also as the start or a longer form of one, as "train" and "training" are."""
    return any(
        term == each
        or (
            min(len(term), len(each)) >= 3
            and (term + each).isalpha()
            and (term.startswith(each) or each.startswith(term))
        )
        for each in terms
    )
