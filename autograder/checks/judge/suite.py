"""A module of pytest checks, collected once and then run against any number of students."""

import hashlib
import inspect
import re
import threading
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import pytest

from ..data.compare import WrongForm, usual_tolerance
from ..data.manifest import ExerciseSpec
from ..data.outcome import Answers, Call, Outcome
from ..data.view import StudentFailed, View

# These would capture output, install hooks or write files in the process that hosts the suite.
_UNUSED_PLUGINS = (
    "terminal capture cacheprovider faulthandler logging warnings unraisableexception "
    "threadexception stepwise junitxml pastebin doctest unittest subtests terminalprogress"
)
_FROM_A_LIBRARY = re.compile(
    r"(are|is) different( |$)|^(Not equal to tol|Arrays are not)|mismatch$"
)


class BrokenChecks(Exception):
    """The checks are at fault, and not the student."""


@dataclass(frozen=True, eq=False)
class CheckRun:
    label: str
    error: BaseException | None
    calls: list[tuple[str, Call]]
    last: Outcome
    """The last thing that the check saw of the student's code."""
    found: set[str]
    """Where it met objects."""

    @property
    def message(self) -> str:
        """Never the source of the check, which may be hidden."""
        if isinstance(self.error, StudentFailed):
            return str(self.error.failure)
        if isinstance(self.error, AssertionError | pytest.fail.Exception):
            # NumPy and pandas say what differs on the lines below their first.
            lines = [" ".join(line.split()) for line in str(self.error).split("\n") if line.strip()]
            is_library = bool(lines) and bool(_FROM_A_LIBRARY.search(lines[0]))
            return "; ".join(lines[: 6 if is_library else 1])[:500]
        return "the result does not have the form that this check needs"

    @property
    def is_about_form(self) -> bool:
        return isinstance(self.error, WrongForm)


class StudentFixture:
    """What a check sees of a student."""

    def __init__(self, view: View, exercises: dict[str, ExerciseSpec]) -> None:
        self._view, self._exercises = view, exercises

    def __getattr__(self, name: str) -> Any:
        if name not in self._exercises:
            raise AttributeError(f"there is no exercise called {name}")
        is_value = self._exercises[name].kind == "value"
        return self._view.value(name) if is_value else self._view.function(name)


class Suite:
    """Holds a pytest session open, in a thread that does nothing but wait inside its run loop.

    Checks and fixtures work only until `pytest.main` returns, and a session for each student would
    take longer than the grading. The checks themselves run in the caller's thread.
    """

    def __init__(self, module: ModuleType, exercises: dict[str, ExerciseSpec]) -> None:
        self._exercises = exercises
        self._plugin = plugin = _Plugin(module)
        path = Path(module.__file__ or "")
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
        self._checks: dict[str, list[Any]] = {}
        for item in plugin.items:
            mark = item.get_closest_marker("exercise")
            if not (mark and mark.args):
                plugin.problem = f"{item.name} needs an `exercise` mark that names an exercise"
            elif mark.args[0] not in exercises:
                plugin.problem = f"{item.name} is marked {mark.args[0]!r}, which is no exercise"
            else:
                self._checks.setdefault(mark.args[0], []).append(item)
        if plugin.problem:
            self.close()
            raise BrokenChecks(f"{path.name}: {plugin.problem}")

    def covers(self, name: str) -> bool:
        return name in self._checks

    def run(
        self, name: str, answers: Answers, secret: str, expected: Collection[str] | None = ()
    ) -> list[CheckRun]:
        """`secret` seeds the `rng` fixture. `expected` is a `View`'s."""
        self._plugin.secret = secret
        with usual_tolerance(self._exercises[name].tolerance):
            return list(self._run(self._checks.get(name, []), answers, expected))

    def run_one(
        self, name: str, position: int, answers: Answers, secret: str, expected: Collection[str]
    ) -> CheckRun:
        self._plugin.secret = secret
        with usual_tolerance(self._exercises[name].tolerance):
            return list(self._run([self._checks[name][position]], answers, expected))[0]

    def _run(
        self, items: list[Any], answers: Answers, expected: Collection[str] | None
    ) -> Iterator[CheckRun]:
        plugin = self._plugin
        for item, following in zip(items, [*items[1:], None]):
            view = View(answers, expected)
            plugin.student = StudentFixture(view, self._exercises)
            # A mark is given only for a recorded pass.
            plugin.error = AssertionError("the check did not run")
            with np.errstate(all="ignore"):
                item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
            if plugin.problem:
                problem, plugin.problem = plugin.problem, ""
                raise BrokenChecks(f"{item.name}: {problem}")
            error = StudentFailed(view.stopped) if view.stopped else plugin.error
            last = replace(view.last, changed=view.changed)
            yield CheckRun(_label(item), error, view.calls, last, view.found)

    def close(self) -> None:
        self._plugin.finished.set()
        self._thread.join()


def _label(item: Any) -> str:
    label = " ".join((inspect.getdoc(item.function) or item.name).split())
    for name, value in getattr(getattr(item, "callspec", None), "params", {}).items():
        label = label.replace(f"{{{name}}}", str(value))
    return label


class _Plugin:
    def __init__(self, module: ModuleType) -> None:
        self.module, self.secret = module, ""
        self.collected, self.finished = threading.Event(), threading.Event()
        self.items: list[Any] = []
        self.problem = ""
        self.student: StudentFixture | None = None
        self.error: BaseException | None = None

    def host(self, arguments: list[str]) -> None:
        try:
            status = pytest.main(arguments, plugins=[self])
            self.problem = self.problem or f"pytest ended with status {status!r}"
        finally:
            self.collected.set()

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: Any) -> bool:
        """On a command line, a `[` in the module's path would mean a parameter."""
        path = Path(self.module.__file__ or "")
        collector = pytest.Module.from_parent(session, path=path, nodeid=path.name)
        collector.obj = self.module
        session.items = list(session.genitems(collector))
        return True

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            self.problem = str(report.longrepr).strip().splitlines()[-1]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: Any) -> bool:
        self.items = session.items
        self.collected.set()
        self.finished.wait()
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Any:
        """pytest's own report would spend most of the time on a traceback that nobody sees."""
        error = call.excinfo.value if call.excinfo else None
        is_students = isinstance(error, AssertionError | StudentFailed)
        if call.when == "call" or is_students:
            self.error = error
        if isinstance(error, pytest.skip.Exception):
            self.problem = "a check may not be skipped"
        elif error and call.when != "call" and not is_students:
            self.problem = f"a fixture failed: {error!r}"
        elif isinstance(error, BrokenChecks):
            self.problem = str(error)
        status: Any = "failed" if error else "passed"
        return pytest.TestReport(item.nodeid, ("", 0, ""), {}, status, None, call.when)

    @pytest.fixture(name="student")
    def student_fixture(self) -> StudentFixture | None:
        return self.student

    @pytest.fixture(name="rng")
    def rng_fixture(self, request: Any) -> np.random.Generator:
        seed = hashlib.sha256(f"{self.secret}/{request.node.name}".encode()).digest()
        return np.random.default_rng(int.from_bytes(seed[:16], "big"))
