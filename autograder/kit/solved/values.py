"""Decides which of the values that a cell sets can be checked, and how."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...checks.kinds.typed import is_an_object, is_guessable, make_key
from ...checks.kinds.value import is_blank
from ...checks.manifest import Tolerance
from ...checks.wire.compare import alike
from ...checks.wire.convert import WrongForm, numbers
from ...checks.wire.values import encode
from ...checks.worker.surroundings import reseed
from .pieces import Piece, task_of
from .reference import ByHand, as_received, is_data, names_the_model, other_signs
from .running import Ran
from .split import names_told
from .tests import rejects, tests_of
from .trace import Trace
from .vary import SAYS_ORDER

_MAX_TYPED_ENTRIES, _MAX_TABLE_ENTRIES, _MAX_STORED_CHARS = 50, 5000, 4_000_000
_LEAVES_A_CHOICE = re.compile(
    r"(?i)\b(choose|pick|tune|experiment|play (with|around)|try (out|different|various|other)"
    r"|your (own|choice|favou?rite|name)|of your|feel free|you (like|want|wish|prefer))\b"
)
_SEED = re.compile(r"(?:seed\(|default_rng\(|RandomState\(|random_state *= *)(\d+)")
_DECIMALS = re.compile(r"(?i)\b(\d|one|two|three|four|five) (?:decimal|d\.?p\b|digits after)")
_COUNTS = ("", "one", "two", "three", "four", "five")


@dataclass
class ValueChecks:
    """With neither `tests` nor `hidden` checks, it is compared with the right answer's key."""

    what: str
    decimals: int = 6
    tests: list[Piece] = field(default_factory=list)
    hidden: list[dict[str, Any]] = field(default_factory=list)
    is_secret: bool = False


def values_asked_for(piece: Piece, trace: Trace, listed: list[str]) -> list[str]:
    """What a cell's solution sets or changes, of the names that students are told to use."""
    told = names_told(piece, trace.pieces) | set(listed)
    solution = [x for x in trace.ran if x.piece is piece and x.role == "solution"]
    names = [
        name
        for ran in solution
        if ran.statement.kind == "other"
        for name in sorted(ran.changes, key=ran.statement.source.find)
    ]
    loops = set(re.findall(r"\w+", " ".join(re.findall(r"(?m)^\s*for (.*?) in ", piece.solved))))
    return [
        x
        for x in dict.fromkeys(names)
        if x in told and x not in loops and re.fullmatch(r"[A-Za-z]\w*", x)
    ]


def checks_of_value(name: str, piece: Piece, trace: Trace, seconds: float) -> ValueChecks:
    """Raises `ByHand` if there are none. The grader gives each statement `seconds`."""
    changers = [each for each in trace.ran if name in each.changes]
    if changers[-1].piece is not piece:
        raise ByHand(f"cell {changers[-1].piece.cell} changes `{name}` again")
    tests = [x for x in tests_of(piece, trace) if re.search(rf"\b{name}\b", x.test)]
    is_prompted = name in piece.told or re.search(rf"(?m)^{name} *=", piece.shown)
    is_remade = changers[0].piece is not piece and any(
        name in x.statement.names.binds for x in changers if x.piece is piece
    )
    if is_remade and not (tests or is_prompted):
        raise ByHand(f"it sets `{name}` anew, as an experiment would")
    behind = trace.behind([name])
    require_gradable(behind, seconds)
    value, task = trace.watcher.names.get(name), task_of(piece, trace.pieces)
    graded = [each for each in tests if each.points != 0 and each not in trace.failed_tests]
    is_secret = any(line.role == "hidden" for each in graded for line in each.lines)
    doubt = _why_it_may_differ(name, value, behind, trace, task)
    can_compare = not doubt and (
        is_data(value) or _inputs_of(value, task, behind, trace) is not None
    )
    are_tight = bool(graded) and rejects(graded, name, trace)
    if graded and (not can_compare or are_tight):
        weak = ". Weak: they may pass other values too" * (not are_tight)
        return ValueChecks(f"checked by the notebook's tests{weak}", tests=graded, is_secret=True)
    if not can_compare or is_blank(value):
        raise ByHand(doubt or f"`{name}` is no number, array, table or model that the task names")
    if not is_data(value):
        inputs = _inputs_of(value, task, behind, trace)
        method = "predict" if hasattr(value, "predict") else "transform"
        case = {
            "method": method,
            "input": encode(inputs),
            "expected": encode(getattr(value, method)(inputs)),
        }
        return ValueChecks(
            f"compared by what it can {method}", hidden=_one_check(case), is_secret=True
        )
    in_order = "sort_" in piece.secret and bool(SAYS_ORDER.search(task))
    decimals = None if in_order and not _DECIMALS.search(task) else _decimals(value, piece, task)
    if decimals is not None:
        is_small = isinstance(value, int | np.integer | str | bool) or is_guessable(
            make_key("", value, decimals, [])
        )
        places = f", to {decimals} decimals" * _has_fractions(value)
        return ValueChecks(
            f"compared with the notebook's{places}", decimals, is_secret=is_secret or is_small
        )
    if len(json.dumps(stored := encode(value))) > _MAX_STORED_CHARS:
        raise ByHand(f"`{name}` is too large to compare")
    return ValueChecks(
        "compared with the notebook's",
        hidden=_one_check({"expected": stored, "in_order": in_order}),
        is_secret=is_secret or is_an_object(value),
    )


def require_gradable(behind: list[Ran], seconds: float) -> None:
    """The grader has no network, and a student's method may be slower than the lecturer's."""
    for ran in behind:
        if ran.is_online:
            raise ByHand(
                f"it needs what cell {ran.piece.cell} downloads. Put that beside the notebook"
            )
        if ran.seconds > seconds / 3 and ran.statement.kind != "import":
            raise ByHand(
                f"it needs cell {ran.piece.cell}, which is too slow for `statement_seconds`"
            )


def _one_check(case: dict[str, Any]) -> list[dict[str, Any]]:
    return [{"label": "It has the right value.", "weight": 1, "versions": [[case]]}]


def _why_it_may_differ(name: str, value: Any, behind: list[Ran], trace: Trace, task: str) -> str:
    """Why a right answer may have another value than the lecturer's, if it may."""
    for ran in behind:
        is_theirs = ran.role != "given" or ran.reached & trace.functions.keys()
        if ran.draws and is_theirs and not _splits_a_given_way(ran):
            return f"`{name}` depends on how random numbers are drawn in cell {ran.piece.cell}"
    own = "\n".join(
        x.statement.source for x in behind if x.role != "given" and x.piece is behind[-1].piece
    )
    if any(not re.search(rf"\b{seed}\b", task) for seed in _SEED.findall(own)):
        return f"`{name}` depends on a seed that the task does not give"
    if _LEAVES_A_CHOICE.search(task):
        return f"the task leaves a choice, so `{name}` has more than one right value"
    reseed(1)
    with other_signs():
        again: Any = trace.afresh(behind).get(name)
    with suppress(Exception):
        if not is_data(value) and (inputs := _inputs_of(value, task, behind, trace)) is not None:
            value, again = (getattr(x, "predict", None) or x.transform for x in (value, again))
            value, again = value(inputs), again(inputs)
        if not is_data(value) or alike(as_received(again), as_received(value), Tolerance(1e-9, 0)):
            return ""
    return f"`{name}` has another value when the notebook runs again, as it would with no seed"


def _splits_a_given_way(ran: Ran) -> bool:
    """A library's function that is given a seed draws the same for everybody."""
    return "random_state" in ran.statement.source


def _inputs_of(model: Any, task: str, behind: list[Ran], trace: Trace) -> Any:
    """Some of the rows that a fitted model was fitted to, if the task says which model it is."""
    if not (hasattr(model, "predict") or hasattr(model, "transform")) or not names_the_model(
        model, task
    ):
        return None
    settings: dict[str, Any] = getattr(model, "get_params", dict)()
    own = " ".join(
        x.statement.source for x in behind if x.role != "given" and x.piece is behind[-1].piece
    )
    chosen = [
        value
        for key, value in settings.items()
        if re.search(rf"\b{key.split('__')[-1]} *=[ \"']*[\d.\"']", own)
    ]
    if not all(str(each).removesuffix(".0") in task for each in chosen):
        return None
    for name in (name for ran in reversed(behind) for name in sorted(ran.reached)):
        rows: Any = trace.watcher.names.get(name)
        if len(getattr(rows, "shape", ())) == 2:
            with suppress(Exception):
                some = as_received(rows[:: max(len(rows) // 200, 1)])
                if is_data((getattr(model, "predict", None) or model.transform)(some)):
                    return some
    return None


def _decimals(value: Any, piece: Piece, task: str) -> int | None:
    """How far a student may round it. None if it is too large or too fine to be judged so."""
    if is_an_object(value):
        return None
    with suppress(WrongForm):
        make_key("", value, 6, [])
        if stated := _DECIMALS.search(task) or re.search(r"round\(.*, *(\d)\)", piece.secret):
            return min(
                int(stated[1]) if stated[1].isdigit() else _COUNTS.index(stated[1].lower()), 6
            )
        most = _MAX_TABLE_ENTRIES if hasattr(value, "columns") else _MAX_TYPED_ENTRIES
        if hasattr(value, "shape") and np.prod(value.shape) > most:
            return None
        typed = re.fullmatch(r"\s*\w+ *= *-?\d*\.(\d+)\s*", piece.secret)
        try:
            size = float(np.nanmax(np.abs(numbers(value))))
        except (WrongForm, ValueError):
            return 4
        if 0 < size < 1e-3 or size > 1e9:
            return None
        usual = int(np.clip(4 - np.floor(np.log10(size or 1)), 2, 6))
        return min(max(len(typed[1]), 2), 6) if typed else usual
    return None


def _has_fractions(value: Any) -> bool:
    with suppress(WrongForm):
        return bool((numbers(value) % 1 > 0).any())
    return hasattr(value, "iloc") or isinstance(value, dict)
