"""`check`, `hint` and `ready`, which work on the names of the notebook that calls them."""

import difflib
import dis
import inspect
import os
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any

from . import handout
from .data.manifest import ExerciseSpec
from .data.outcome import Namespace
from .judge.checker import Verdict
from .judge.forbidden import forbidden_use
from .judge.submission import listing, with_pointer
from .notebook.history import steps_run
from .notebook.modules import flattened
from .output import say
from .practice import practice
from .repair.finder import Finder
from .repair.work import Live

__all__ = ["check", "hint", "practice", "ready"]

_GLOBAL_LOADS = ("LOAD_GLOBAL", "LOAD_NAME")
_hints_given: Counter[str] = Counter()


def check(name: str) -> None:
    """Run an exercise's public checks on the answer as it now stands."""
    names = sys._getframe(1).f_globals
    exercise = _exercise(name)
    if exercise is None:
        return
    if exercise.kind == "written":
        say(f"{name}: a written answer, marked by hand.")
        return
    steps = steps_run(sys._getframe(1))
    forbidden = forbidden_use(handout.manifest(), name, flattened(steps, _own_modules()))
    verdict = forbidden or _judge(name, names)
    if verdict.state == "failed" and not (forbidden or handout.manifest().personal):
        helpers = [
            other
            for other in _uses(name, names)
            if name not in _uses(other, names) and not _passes(other, names)
        ]
        verdict = with_pointer(verdict, helpers)
        if not helpers:
            with _interruptible():
                finder = Finder(handout.checker())
                verdict = finder.explain(Live(names, steps), {name: verdict})[name]
    say(f"{name}: {handout.status(verdict.state)}")
    if verdict.state == "failed":
        for label, passed in verdict.checks if len(verdict.checks) > 1 else []:
            say(f"{'ok' if passed else 'no'}  {label}", indent=2)
        for message in verdict.messages:
            print()
            say(message, indent=2)
    elif verdict.state == "not_attempted" and name not in names:
        say("It is not defined. Have you run its cell?", indent=2)
    # nbgrader counts a cell that does not raise as a pass.
    if verdict.state != "passed" and "NBGRADER_EXECUTION" in os.environ:
        raise AssertionError(f"{name}: {handout.status(verdict.state)}")


def hint(name: str) -> None:
    """Show an exercise's next hint."""
    exercise = _exercise(name)
    if exercise is None:
        return
    _hints_given[name] += 1
    for number, text in enumerate(exercise.hints[: _hints_given[name]], 1):
        say(f"Hint {number} of {len(exercise.hints)}: {text}")
    if not exercise.hints:
        say(f"{name} has no hints.")


def ready(*exercises: str) -> bool:
    """Whether these answers pass their public checks. If not, says what to finish."""
    names = sys._getframe(1).f_globals
    waiting = [name for name in exercises if not _passes(name, names)]
    if waiting:
        say(f"Run this cell again when {listing(waiting)} {'pass' if waiting[1:] else 'passes'}.")
    return not waiting


def _own_modules() -> dict[str, bytes]:
    given = {*handout.manifest().files, "conftest.py", "test_public.py"}
    return {x.name: x.read_bytes() for x in handout.FOLDER.glob("*.py") if x.name not in given}


def _passes(name: str, names: dict[str, Any]) -> bool:
    return _judge(name, names).state == "passed"


def _judge(name: str, names: dict[str, Any]) -> Verdict:
    with _interruptible():
        return handout.checker().judge(name, Namespace(names))


@contextmanager
def _interruptible() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        handout.checker.cache_clear()  # pytest was left in the middle of a check
        raise


def _exercise(name: Any) -> ExerciseSpec | None:
    exercises = handout.manifest().exercises
    if isinstance(name, str) and name in exercises:
        return exercises[name]
    guess = difflib.get_close_matches(str(getattr(name, "__name__", name)), exercises, n=1)
    advice = f'Did you mean "{guess[0]}", in quotes?' if guess else f"Try: {', '.join(exercises)}."
    say(f"There is no exercise of that name. {advice}")
    return None


def _code(thing: Any) -> list[Any]:
    """Of a function, or of a class's methods."""
    parts = vars(thing).values() if inspect.isclass(thing) else [thing]
    return [each.__code__ for each in parts if inspect.isfunction(each)]


def _uses(name: str, names: dict[str, Any]) -> list[str]:
    found: set[str] = set()
    pending = _code(names.get(name))
    while pending:
        if isinstance(code := pending.pop(), CodeType):
            # `co_names` would also hold the `predict` of `model.predict`.
            loads = (x for x in dis.get_instructions(code) if x.opname in _GLOBAL_LOADS)
            new = {each.argval for each in loads} - found
            found |= new
            pending += code.co_consts
            pending += [each for n in new for each in _code(names.get(n))]
    return [other for other in handout.manifest().automatic if other in found and other != name]
