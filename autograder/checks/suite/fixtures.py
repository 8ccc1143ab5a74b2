"""The pytest plugin that gives checks their fixtures, and keeps what came of each."""

import hashlib
import inspect
import json
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import pytest

from ..manifest import ExerciseSpec, Manifest
from ..wire.outcome import Answers
from ..wire.remote import Remote
from ..wire.values import decode, encode
from ..wire.view import StudentFailed, View
from .forms import BrokenChecks

EXAMPLES = "examples"
"""In place of a course's secret, this gives the checks round numbers that are fit to show."""


def _rounding(name: str) -> Any:
    def draw(self: np.random.Generator, *args: Any, **kwargs: Any) -> Any:
        """To two significant digits of the largest, which leaves fractions between 0 and 1."""
        drawn = getattr(np.random.Generator, name)(self, *args, **kwargs)
        size = np.abs(drawn).max(initial=1e-9)
        rounded = np.round(drawn, max(1 - int(np.floor(np.log10(size))), 0)) + 0.0
        return rounded if np.ndim(drawn) else float(rounded)

    return draw


_DRAWS = ("normal", "standard_normal", "uniform", "random", "exponential", "lognormal")
_Rounding = type("Generator", (np.random.Generator,), {name: _rounding(name) for name in _DRAWS})


class StudentFixture:
    """The `student` fixture of a check, which has each of the student's answers as an attribute."""

    def __init__(self, view: View, exercises: dict[str, ExerciseSpec]) -> None:
        self._view, self._exercises = view, exercises

    def __getattr__(self, name: str) -> Any:
        if name not in self._exercises:
            raise AttributeError(f"there is no exercise called {name}")
        is_value = self._exercises[name].is_value
        return self._view.value(name) if is_value else self._view.function(name)


class Plugin:
    """The pytest plugin behind a `Suite`. It supplies fixtures, and keeps each check's error."""

    def __init__(
        self,
        modules: list[ModuleType],
        manifest: Manifest,
        reference: Answers | None,
        recorded: dict[str, Any],
    ) -> None:
        self.exercises = manifest.exercises
        self.modules, self.reference, self.recorded, self.secret = modules, reference, recorded, ""
        self.collected, self.finished = threading.Event(), threading.Event()
        self.items: list[Any] = []
        self.problem = ""
        self.student: StudentFixture | None = None
        self.error: BaseException | None = None
        self._fixtures: dict[str, Callable[[Any], Any]] = {
            "student": lambda item: self.student,
            "rng": lambda item: self._generator(item.name),
            "rng_of_case": lambda item: partial(self._generator_of_case, item),
            "from_the_reference": lambda item: partial(self._from_the_reference, item),
        }
        """Given a check, each of these makes the value of the fixture with that name."""
        self._plain: set[Any] = set()

    def run(self, items: list[Any], position: int) -> None:
        """Run the check at `position`, and keep its `error`. The others are run around it.

        pytest takes longer to set up a check than most checks take to run. So a check that needs
        nothing from pytest is called directly.
        """
        item = items[position]
        if item not in self._plain:
            following = next((x for x in items[position + 1 :] if x not in self._plain), None)
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
            return
        given = parameters_of(item)
        arguments = {
            name: given[name] if name in given else self._fixtures[name](item)
            for name in item._fixtureinfo.argnames
        }
        try:
            item.obj(**arguments)
        except (KeyboardInterrupt, pytest.exit.Exception):
            raise
        except BaseException as error:
            self._keep(error, "call")
        else:
            self._keep(None, "call")

    def host(self, arguments: list[str]) -> None:
        """Run pytest until the suite is closed. This is the body of the suite's thread."""
        try:
            status = pytest.main(arguments, plugins=[self])
            self.problem = self.problem or f"pytest ended with status {status!r}"
        finally:
            self.collected.set()

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: Any) -> bool:
        """Collect the modules directly: on a command line, `[` in a path starts a parameter."""
        for module in self.modules:
            path = Path(module.__file__ or "")
            collector = pytest.Module.from_parent(session, path=path, nodeid=path.name)
            collector.obj = module
            session.items += session.genitems(collector)
        return True

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            self.problem = str(report.longrepr).strip().splitlines()[-1]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: Any) -> bool:
        """Run no checks here, and keep the session open until the suite is closed."""
        self.items = session.items
        self._plain = set(filter(_is_plain, self.items))
        self.collected.set()
        self.finished.wait()
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Any:
        """Give a bare report. pytest's own spends its time on a traceback that nobody sees."""
        error = call.excinfo.value if call.excinfo else None
        self._keep(error, call.when)
        status: Any = "failed" if error else "passed"
        return pytest.TestReport(item.nodeid, ("", 0, ""), {}, status, None, call.when)

    def _keep(self, error: BaseException | None, phase: str) -> None:
        """Keep the check's error, and note any fault that lies in the check itself."""
        is_students_fault = isinstance(error, AssertionError | StudentFailed)
        if phase == "call" or is_students_fault:
            self.error = error
        if isinstance(error, pytest.skip.Exception):
            self.problem = "a check may not be skipped"
        elif error and phase != "call" and not is_students_fault:
            self.problem = f"a fixture failed: {error!r}"
        elif isinstance(error, BrokenChecks):
            self.problem = str(error)

    @pytest.fixture(name="student")
    def student_fixture(self, request: Any) -> Any:
        return self._fixtures["student"](request.node)

    @pytest.fixture(name="rng")
    def rng_fixture(self, request: Any) -> Any:
        return self._fixtures["rng"](request.node)

    @pytest.fixture(name="rng_of_case")
    def rng_of_case_fixture(self, request: Any) -> Any:
        return self._fixtures["rng_of_case"](request.node)

    @pytest.fixture(name="from_the_reference")
    def reference_fixture(self, request: Any) -> Any:
        return self._fixtures["from_the_reference"](request.node)

    def _generator(self, check: str) -> np.random.Generator:
        seed = hashlib.sha256(f"{self.secret}/{check}".encode()).digest()
        kind = _Rounding if self.secret == EXAMPLES else np.random.Generator
        return kind(np.random.PCG64(int.from_bytes(seed[:16], "big")))

    def _generator_of_case(self, item: Any, case: int) -> np.random.Generator:
        """Give `agrees` the generator of another case of the same check, by its number."""
        return self._generator(f"{item.originalname}[{case}]")

    def _from_the_reference(self, item: Any, name: str, compute: Any) -> Any:
        """Give `agrees` what `compute` makes of the reference's answer `name`, in this check.

        The result is computed once and recorded. With no reference and no record, it is None.
        """
        key = f"{self.secret}/{item.name}"
        if self.reference and key not in self.recorded:
            view = View(self.reference, None, is_check=False)
            answer = getattr(StudentFixture(view, self.exercises), name)
            self.recorded[key] = json.dumps(encode(compute(answer), _refuse_objects))
        return decode(json.loads(self.recorded.get(key, "null")))


def _is_plain(item: Any) -> bool:
    """Whether a check is an ordinary function that takes only our fixtures and its parameters."""
    function, needs, given = item.function, item._fixtureinfo, parameters_of(item)
    return (
        item.cls is None
        and not (inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function))
        and {mark.name for mark in item.iter_markers()} <= {"exercise", "parametrize"}
        and {*needs.argnames} <= needs.name2fixturedefs.keys()
        # pytest gives each parameter a fixture of its own making.
        and all(
            definitions[-1].func.__module__ == ("_pytest.python" if name in given else __name__)
            for name, definitions in needs.name2fixturedefs.items()
        )
    )


def parameters_of(item: Any) -> dict[str, Any]:
    """The values that `parametrize` gives to one check."""
    return item.callspec.params if hasattr(item, "callspec") else {}


def _refuse_objects(value: Any, data: Any) -> Any:
    if isinstance(value, Remote):
        raise BrokenChecks("the result is an object. Say what to compare, with call=")
    return data
