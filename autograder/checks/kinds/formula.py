"""An answer that is a formula. It is right if it agrees with the reference's at random points."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Any

import numpy as np

from ..algebra.evaluate import CONSTANTS, described
from ..algebra.formula import Formula
from ..algebra.parse import parse
from ..algebra.points import Points, Sample
from ..algebra.tree import BadFormula, Node
from ..declarations import Diagnosis
from ..verdict import Verdict
from ..wire.convert import WrongForm
from ..wire.display import describe, show
from ..wire.outcome import Answers
from ..wire.values import Symbolic
from .base import Criteria
from .key import Key
from .number import SIGN
from .value import ValueKind, ValueMark

_TOLERANCE, _ROUNDED = 1e-6, 1e-2
_UNQUOTED = Diagnosis("unquoted", "A formula is text. Is it in quotes?")
_ALIKE = 0.6
"""A wrong formula that shares this much of the right one's text is taken for a slip."""


class FormulaKind(ValueKind):
    description = "a Formula"

    def recognises(self, right: Any) -> bool:
        return isinstance(right, Formula)

    def as_given(self, right: Any) -> Any:
        return right.text if isinstance(right, Formula) else right

    def read(self, given: Any, wanted: str) -> Node:
        return _parsed(given, None, False)

    def read_for(self, key: Key, given: Any) -> Node:
        """A formula whose shapes do not fit is ill-formed, which even an exam may say."""
        points = Points(key.salt, **key.details)
        tree = _parsed(given, key.details["names"], bool(points.drawn))
        try:
            points.evaluate(tree, 0)
        except BadFormula as error:
            strays = _strays(key, tree) if points.drawn else ""
            why = f", but {error}" if not strays else f". {strays[:-1]}"
            raise WrongForm(f"It was read as `{tree}`{why}") from None
        return tree

    def form(self, value: Node) -> str:
        return "a formula"

    def make_key(
        self, salt: str, right: Any, decimals: int, mistakes: list[tuple[Diagnosis, Any]]
    ) -> Key:
        """It holds values at points, and no formula's text."""
        points = Points.of(right, salt)
        try:
            sample = points.sample(right)
        except BadFormula as error:
            raise BadFormula(f"the formula {right.text!r} cannot be used: {error}") from None
        known = []
        for diagnosis, wrong in mistakes:
            with suppress(WrongForm, BadFormula):  # `verify` objects to one that is never named
                tree = _parsed(self.as_given(wrong), right.names, False)
                values = [(point, points.evaluate(tree, point).tolist()) for point, _ in sample]
                known.append((diagnosis, [_stored(values)]))
        form, details = "a formula", {"names": right.names, "drawn": points.drawn}
        return Key(self.name, salt, decimals, form, form, [_stored(sample)], known, details=details)

    def compare(self, key: Key, given: Any, value: Node, question: str) -> ValueMark:
        points = Points(key.salt, **key.details)

        def pairs(stored: str) -> list[tuple[int, np.ndarray, np.ndarray]]:
            return [(n, _value(points, value, n), np.array(x)) for n, x in json.loads(stored)]

        if any(_agree(pairs(each)) for each in key.right):
            return ValueMark(True)
        known = tuple(d for d, stored in key.mistakes if any(_agree(pairs(x)) for x in stored))
        _, theirs, ours = (compared := pairs(key.right[0]))[0]
        why = "is not right"
        if theirs.shape != ours.shape:
            why = f"gives {described(theirs)} where {described(ours)} is expected"
        message = f"It was read as `{value}`, which {why}."
        if not known and (strays := _strays(key, value)):
            return ValueMark(False, f"{message} {strays}")
        return ValueMark(False, message, known or tuple(_relation(compared, points, value))[:1])

    def judge(self, criteria: Criteria, answers: Answers) -> Verdict:
        verdict, error = (
            super().judge(criteria, answers),
            answers.value(criteria.exercise.name).error,
        )
        is_bare = error and error.kind in ("NameError", "SyntaxError") and error.line
        if error and is_bare and not re.search("['\"]|sym|sp\\.", error.line):
            messages = [verdict.messages[0], str(_UNQUOTED)]
            return replace(verdict, diagnoses=[_UNQUOTED], messages=messages)
        return verdict

    def tells_apart(self, right: Any, wrong: Any, decimals: int) -> bool:
        key = self.make_key("", right, decimals, [])
        return not self.mark(key, self.as_given(wrong), "")[0].passed

    def carried(self, given: Any, right: Any) -> Any:
        tree = self.read_for(self.make_key("", right, 0, []), self.as_given(given))
        theirs = Formula("0", right.draw)
        theirs.text, theirs.tree, theirs.names = str(tree), tree, right.names
        theirs.free_names = right.free_names
        return theirs

    def resembles(self, carried: Any, right: Any, paper: list[Any]) -> bool:
        texts = (str(each.tree).replace("exp", "e") for each in (right, carried))
        ours, theirs = (sorted(re.findall(r"[\w.]+", text)) for text in texts)
        return SequenceMatcher(None, ours, theirs).ratio() >= _ALIKE

    def slips(self, right: Any) -> Iterator[tuple[str, Any]]:
        tree = right.tree
        if tree.operation in ("+", "-"):
            other = "-" if tree.operation == "+" else "+"
            yield "one sign", self.carried(str(Node(other, tree.parts)), right)
            yield "one term", self.carried(str(tree.parts[0]), right)
        digit = re.sub(r"\b\d", lambda x: str(int(x[0]) % 9 + 1), str(tree), count=1)
        yield "one digit", self.carried(digit, right)

    def remark(self, key: Key, given: Any) -> str:
        with suppress(WrongForm):
            return f"It was read as `{self.read_for(key, given)}`."
        return ""


KIND = FormulaKind()


def _parsed(given: Any, names: list[str] | None, ignore_case: bool) -> Node:
    text = _as_text(given, depth=0)
    try:
        return parse(text, names, ignore_case)
    except BadFormula as error:
        raise WrongForm(f"{show(text, 80)} cannot be read as a formula: {error}") from None


def _as_text(given: Any, depth: int) -> str:
    """Text, a SymPy expression, a number, or a vector or matrix of those."""
    if isinstance(given, str | Symbolic):
        return given if isinstance(given, str) else given.text
    if isinstance(given, int | float) and not isinstance(given, bool):
        return repr(given)
    parts = given.tolist() if isinstance(given, np.ndarray) and given.size < 100 else given
    if isinstance(parts, list | tuple) and 0 < len(parts) < 100 and depth < 2:
        return f"[{', '.join(_as_text(each, depth + 1) for each in parts)}]"
    raise WrongForm(f"got {describe(given)}, expected a formula in quotes")


def _strays(key: Key, tree: Node) -> str:
    """Names are listed only if the author drew them, as otherwise they are part of the answer."""
    strays = [name for name in tree.names if name not in (*key.details["names"], *CONSTANTS)]
    if not (strays and key.details["drawn"]):
        return f"Does `{strays[0]}` belong in it?" if strays else ""
    return f"It has `{strays[0]}`, and the question's names are {', '.join(key.details['names'])}."


def _stored(sample: Sample) -> str:
    return re.sub(r"(\.\d{12})\d+", r"\1", json.dumps(sample))


def _value(points: Points, tree: Node, point: int) -> np.ndarray:
    try:
        return points.evaluate(tree, point)
    except BadFormula:  # its shapes fitted at the first point by chance
        return np.array(np.nan)


Pairs = list[tuple[int, np.ndarray, np.ndarray]]
"""Points, each with the student's value and the one that it is compared with."""


def _agree(pairs: Pairs, tolerance: float = _TOLERANCE) -> bool:
    if any(theirs.shape != ours.shape for _, theirs, ours in pairs):
        return False
    sizes = [np.abs(np.nan_to_num(ours)).max() for _, _, ours in pairs]
    # A value near zero has the rounding error of the larger numbers that it came from.
    floor = 1e-9 * (np.median([each for each in sizes if each] or [1]))
    with np.errstate(all="ignore"):
        return all(
            np.allclose(theirs, ours, rtol=0, atol=floor + tolerance * size, equal_nan=True)
            for (_, theirs, ours), size in zip(pairs, sizes)
        )


def _relation(pairs: Pairs, points: Points, tree: Node) -> Iterator[Diagnosis]:
    """What is true of the student's values at every point, the most telling first."""
    if any(theirs.shape != ours.shape for _, theirs, ours in pairs):
        return
    if _agree([(n, -theirs, ours) for n, theirs, ours in pairs]):
        yield SIGN
    if _agree(pairs, _ROUNDED):
        yield Diagnosis("rounded", "It is nearly right. Is a constant rounded, such as a third?")
    theirs, ours = np.hstack([[a.ravel(), b.ravel()] for _, a, b in pairs])
    if np.ptp(ours) > 0 and np.isfinite(theirs).all():
        with np.errstate(all="ignore"):
            factor, offset = (theirs @ ours) / (ours @ ours), np.median(theirs - ours)
        if factor and _agree([(n, a, factor * b) for n, a, b in pairs]):
            yield Diagnosis("factor", "It is off by a constant factor. Which one is lost or extra?")
        if _agree([(n, a - offset, b) for n, a, b in pairs]):
            yield Diagnosis("offset", "It is off by a constant. Which term is lost or extra?")
    positive = [x for x in pairs if all(np.min(points.value(n, x[0])) > 0 for n in tree.names)]
    if len(positive) >= 3 and _agree(positive):
        advice = "It is right only where every name is positive. What if one is negative?"
        yield Diagnosis("positive_only", advice)
