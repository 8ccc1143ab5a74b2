"""Running pytest checks: they are collected once, and then run against any number of students."""

import inspect
import re
import threading
import warnings
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from ..manifest import Manifest
from ..wire.compare import usual_tolerance
from ..wire.convert import WrongForm
from ..wire.display import describe
from ..wire.outcome import Answers, Outcome
from ..wire.remote import Call
from ..wire.values import Opaque
from ..wire.view import StudentFailed, Use, View
from .fixtures import Plugin, StudentFixture, parameters_of
from .forms import BrokenChecks, PartMarks
from .fresh import undoing, undoing_variables

# These would capture output, install hooks or write files in the process that hosts the suite.
_UNUSED_PLUGINS = (
    "terminal capture cacheprovider faulthandler logging warnings unraisableexception "
    "threadexception stepwise junitxml pastebin doctest unittest subtests terminalprogress"
)
_LIBRARY_ASSERTION = re.compile(
    r"(are|is) different( |$)|^(Not equal to tol|Arrays are not)|mismatch$"
)
"""Matches the first line of a failed assertion from NumPy's or pandas' testing functions."""


@dataclass(frozen=True, eq=False)
class CheckRun:
    """What happened when one check was run on one student's answers."""

    label: str
    error: BaseException | None
    """Why the check failed, or None if it passed."""
    calls: list[tuple[str, Call]]
    """The name and the arguments of each exercise that the check called. A method is `.name`."""
    last: Outcome
    """The last result or error that the check got from the student's code."""
    found: set[str]
    """Labels for the places where the check used more than plain data. See `View.found`."""
    weight: float = 1
    place: tuple[str, int] = ("", 0)
    """The file and the line where the check is defined."""
    uses: list[Use] = field(default_factory=list)

    @property
    def share(self) -> float:
        """The share of this check's marks that was earned, from 0 to 1."""
        return self.error.share if isinstance(self.error, PartMarks) else float(not self.error)

    @property
    def message(self) -> str:
        """Why the check failed, for the student. It never quotes the check, which may be hidden."""
        if isinstance(self.error, StudentFailed):
            return str(self.error.failure)
        if isinstance(self.error, AssertionError | pytest.fail.Exception):
            # NumPy and pandas say what differs on the lines below their first.
            lines = [" ".join(line.split()) for line in str(self.error).split("\n") if line.strip()]
            is_library = bool(lines) and bool(_LIBRARY_ASSERTION.search(lines[0]))
            return "; ".join(lines[: 6 if is_library else 1])[:500]
        value = self.last.value
        what = "" if value is None or isinstance(value, Opaque) else f". It is {describe(value)}"
        return f"the result does not have the form that this check needs{what}"

    @property
    def is_about_form(self) -> bool:
        """Whether the check failed on the type or shape of a result, and not on its values."""
        return isinstance(self.error, WrongForm)


class Suite:
    """Holds a pytest session open, in a thread that does nothing but wait inside its run loop.

    Checks and fixtures work only until `pytest.main` returns, and a session for each student would
    take longer than the grading. The checks themselves run in the caller's thread.
    """

    def __init__(
        self,
        modules: list[ModuleType],
        manifest: Manifest,
        reference: Answers | None = None,
        recorded: dict[str, Any] | None = None,
        is_whole: bool = True,
    ) -> None:
        """Start pytest, and collect the checks in `modules`.

        Checks made with `agrees` get their expected results from `reference`. A handout has no
        reference, so they use the results that were `recorded` at release.
        """
        self._exercises = manifest.exercises
        self._plugin = plugin = Plugin(modules, manifest, reference, recorded or {})
        self.recorded = plugin.recorded
        self.is_whole = is_whole
        """This is False if a module of checks could not be imported."""
        arguments = [
            f"--config-file={Path(__file__).with_name('suite.ini')}",
            "--noconftest",
            "--assert=plain",
            *(f"-pno:{name}" for name in _UNUSED_PLUGINS.split()),
        ]
        self._thread = threading.Thread(target=plugin.host, args=[arguments], daemon=True)
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
            patch.delenv("PYTEST_ADDOPTS", raising=False)
            patch.delenv("PYTEST_PLUGINS", raising=False)
            self._thread.start()
            plugin.collected.wait()
        self._undo_variables = [each for x in modules for each in undoing_variables(x)]
        self._undo_parameters = {x: undoing(parameters_of(x).values()) for x in plugin.items}
        self.checks: dict[str, list[Any]] = {}
        self._described: dict[Any, tuple[str, float, tuple[str, int]]] = {}
        """The label, weight and place of each check."""
        self.problems = [(("", 0), plugin.problem)] * bool(plugin.problem)
        """What is wrong with the checks themselves, as pairs of a file and line, and a message."""
        plugin.problem = ""
        for item in plugin.items:
            mark = item.get_closest_marker("exercise")
            name, weight = (mark.args[0], _weight(item)) if mark and mark.args else ("", 1)
            if not name:
                fault = "needs an `exercise` mark that names an exercise"
            elif name not in (*manifest.automatic, *manifest.left_out):
                fault = f"is marked {name!r}, which is no automatic exercise"
            elif not (isinstance(weight, int | float) and 0 < weight < float("inf")):
                fault = "needs a weight above 0"
            else:
                self.checks.setdefault(name, []).append(item)
                self._described[item] = _label(item), weight, _place(item)
                continue
            self.problems.append((_place(item), f"{item.originalname} {fault}"))

    def covers(self, name: str) -> bool:
        """Whether the exercise `name` has any checks."""
        return bool(self.checks.get(name))

    def run(
        self, name: str, answers: Answers, secret: str, expected: Collection[str] | None = ()
    ) -> list[CheckRun]:
        """Run every check of the exercise `name`. `secret` seeds the `rng` fixture.

        `expected` labels the places where the reference used objects, which are the only places
        where the student's objects are trusted. None trusts them everywhere, to run the reference
        itself.
        """
        return self._run(name, slice(None), answers, secret, expected)

    def run_one(
        self,
        name: str,
        position: int,
        answers: Answers,
        secret: str,
        expected: Collection[str] | None,
    ) -> CheckRun:
        """Run only the check at `position` among the exercise's checks."""
        return self._run(name, slice(position, position + 1), answers, secret, expected)[0]

    def _run(
        self,
        name: str,
        part: slice,
        answers: Answers,
        secret: str,
        expected: Collection[str] | None,
    ) -> list[CheckRun]:
        plugin, items, runs = self._plugin, self.checks.get(name, [])[part], []
        plugin.secret = secret
        for undo in chain(self._undo_variables, *map(self._undo_parameters.__getitem__, items)):
            undo()
        for position, item in enumerate(items):
            view = View(answers, expected)
            plugin.student = StudentFixture(view, self._exercises)
            # A check counts as failed until pytest reports that it passed.
            plugin.error = AssertionError("the check did not run")
            with warnings.catch_warnings(), usual_tolerance(self._exercises[name].tolerance):
                warnings.simplefilter("ignore")  # libraries warn of a student's wrong results
                plugin.run(items, position)
            if plugin.problem:
                problem, plugin.problem = plugin.problem, ""
                raise BrokenChecks(f"{item.originalname}: {problem}", _place(item))
            error = StudentFailed(view.stopped) if view.stopped else plugin.error
            last = replace(view.last, changed=view.changed)
            label, weight, place = self._described[item]
            runs.append(
                CheckRun(label, error, view.calls, last, view.found, weight, place, view.uses)
            )
        return runs

    def close(self) -> None:
        self._plugin.finished.set()
        self._thread.join()


def _weight(item: Any) -> Any:
    return item.get_closest_marker("exercise").kwargs.get("weight", 1)


def _place(item: Any) -> tuple[str, int]:
    """The file and line of a check. If `agrees` made it, this is where `agrees` is called."""
    mark = item.get_closest_marker("exercise")
    agrees_line = mark and mark.kwargs.get("line")
    return str(item.path), agrees_line or item.function.__code__.co_firstlineno


def _label(item: Any) -> str:
    """A check's docstring, or else its name, with each `{parameter}` replaced by its value."""
    label = " ".join((inspect.getdoc(item.function) or item.name).split())
    for name, value in parameters_of(item).items():
        label = label.replace(f"{{{name}}}", str(value))
    return label
