"""Makes `pytest` check each handout in a folder with that handout's own self-check.

Students get this file as `conftest.py`. One copy serves every handout in a folder, whichever
version made them, so it imports nothing of ours.
"""

import contextlib
import importlib.util
import json
import re
import sys
import textwrap
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest


def pytest_configure(config: Any) -> None:
    if not config.pluginmanager.has_plugin("handouts"):
        config.pluginmanager.register(_Plugin(), "handouts")
        config.addinivalue_line("markers", "exercise: the exercise that a check is for")


class _Handout:
    """Holds one handout's self-check, and the notebook that pytest was told to check, if any."""

    def __init__(self, package: Path, notebook: str = "") -> None:
        self.package, self.folder, self.notebook = package, package.parent, notebook
        manifest = json.loads((package / "assignment.json").read_bytes())["manifest"]
        self.name = manifest["name"]
        self.exercises = [n for n, x in manifest["exercises"].items() if x["kind"] != "written"]
        self.selfcheck: Any = None
        self.problem = ""

    def open(self, stack: contextlib.ExitStack) -> None:
        """Import this handout's self-check, and have it read the notebook.

        Handouts may have modules of the same name, so those of any other are unloaded first.
        """
        for name in [each for each in sys.modules if each.startswith("selfcheck_")]:
            del sys.modules[name]
        stack.enter_context(pytest.MonkeyPatch.context()).syspath_prepend(self.folder)
        name, file = f"{self.package.name}.own_plugin", self.package / "plugin.py"
        spec = importlib.util.spec_from_file_location(name, file)
        assert spec and spec.loader
        module: Any = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        self.selfcheck = module.SelfCheck()
        self.selfcheck.open(stack, self.notebook)


def _handouts_in(folder: Path) -> list[Path]:
    return sorted(file.parent for file in folder.glob("selfcheck_*/assignment.json"))


def _assignment_of(notebook: Path) -> str:
    """Return the assignment that a notebook's set-up cell names, or "" if that cell is gone."""
    named = rb'selfcheck_(\w+)\.live|ZipFile\(\\"(\w+)\.zip\\"\) as handout'
    found = re.search(named, notebook.read_bytes())
    return (found[1] or found[2]).decode() if found else ""


class _Exercises(pytest.File):
    """Collects one pytest item for each automatically marked exercise of a handout."""

    handout: _Handout | None = None

    def collect(self) -> Iterator[pytest.Item]:
        for name in self.handout.exercises if self.handout else []:
            yield _Exercise.from_parent(self, name=name)


class _Exercise(pytest.Item):
    """Passes or fails with the self-check's verdict on one exercise."""

    def runtest(self) -> None:
        plugin: Any = self.config.pluginmanager.get_plugin("handouts")
        verdict = plugin.verdict(vars(self.parent)["handout"], self.name)
        if verdict is None:
            pytest.skip("it could not be checked")
        if verdict.state != "passed":
            pytest.fail(" ".join(verdict.messages), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class _Plugin:
    """Finds the handouts to check, opens them one at a time, and prints their results."""

    def __init__(self) -> None:
        self.handouts: list[_Handout] = []
        self.opened: list[_Handout] = []
        self.without_checks: list[str] = []
        self.stack = contextlib.ExitStack()

    def _collector(self, handout: _Handout, parent: Any, **place: Any) -> _Exercises:
        node = _Exercises.from_parent(parent, **place)
        node.handout = handout
        self.handouts.append(handout)
        return node

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return collection_path.name.startswith("selfcheck") and collection_path.is_dir() or None

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makemodule(self, module_path: Path, parent: Any) -> Any:
        # Only a self-check can run the public checks, so pytest is given no tests from this file.
        if module_path.name == "test_public.py":
            return _Exercises.from_parent(parent, path=module_path)
        return None

    def pytest_collect_file(self, file_path: Path, parent: Any) -> Any:
        """Pair a notebook that is named on the command line with the handout beside it."""
        if file_path.suffix != ".ipynb" or not parent.session.isinitpath(file_path):
            return None
        here = [_Handout(each, file_path.name) for each in _handouts_in(file_path.parent)]
        named = _assignment_of(file_path)
        for handout in here:
            if handout.name == (named or file_path.stem) or not (named or here[1:]):
                return self._collector(handout, parent, path=file_path)
        self.without_checks.append(file_path.name)
        return None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, session: Any, config: Any, items: list[Any]) -> None:
        """Add the exercises of each handout in the folders that pytest was asked to check.

        This cannot be done earlier, because pytest has not yet read every folder's `conftest.py`.
        """
        loaded = (str(getattr(x, "__file__", "")) for x in config.pluginmanager.get_plugins())
        folders = {Path(file).resolve().parent for file in loaded if file.endswith("conftest.py")}
        asked = [(config.invocation_params.dir / each).resolve() for each in config.args]
        asked = [each.parent if each.name == "test_public.py" else each for each in asked]
        for folder in sorted(folders):
            for package in _handouts_in(folder):
                if {package, *package.parents} & set(asked):
                    handout = _Handout(package)
                    # The collector is named "*", so that `-k` matches only the names of exercises.
                    place = {"path": package, "name": "*", "nodeid": handout.name}
                    items += session.genitems(self._collector(handout, session, **place))
        # Hide tracebacks as the handout's pytest.ini does, since that file may not have been read.
        if all(isinstance(each, _Exercise) for each in items):
            config.option.tbstyle = "no"
            if reporter := config.pluginmanager.get_plugin("terminalreporter"):
                reporter.reportchars = ""

    def verdict(self, handout: _Handout, name: str) -> Any:
        """Return the verdict on an exercise, or None if its handout cannot be checked.

        The reason is kept for the summary, and the other handouts are still checked.
        """
        try:
            if self.opened[-1:] != [handout]:
                self.stack.close()
                self.opened.append(handout)
                handout.open(self.stack)
            if not handout.problem:
                verdict = handout.selfcheck.verdict(name)
                handout.selfcheck.shown.append(name)
                return verdict
        except pytest.exit.Exception as refusal:
            handout.problem = refusal.msg
        except Exception as error:
            last = traceback.extract_tb(error.__traceback__)[-1]
            handout.problem = (
                f"The self-check itself failed, and your answers are not to blame. Show your "
                f"instructor this: {type(error).__name__}: {error} ({Path(last.filename).name}, "
                f"line {last.lineno}). You can still hand in your notebook."
            )
        return None

    def pytest_sessionfinish(self, session: Any) -> None:
        self.stack.close()
        if any(each.problem for each in self.opened):
            session.exitstatus = 2

    def pytest_terminal_summary(self, terminalreporter: Any, config: Any) -> None:
        write = terminalreporter.write_line
        for name in self.without_checks:
            write(f"The checks for {name} are not beside it. Unzip its handout there.", red=True)
        for handout in dict.fromkeys(self.opened):
            if len({each.folder for each in self.opened}) > 1:
                write(f"\nIn {handout.folder}")
            if handout.problem:
                terminalreporter.section(handout.name)
                write(textwrap.fill(handout.problem, 96), red=True)
            else:
                handout.selfcheck.pytest_terminal_summary(terminalreporter)
        if config.option.keyword and not (self.opened or config.option.collectonly):
            write(f"No exercise matches -k {config.option.keyword}. The names are:")
            for handout in self.handouts:
                names = f"  {handout.name}: {', '.join(handout.exercises)}"
                write(textwrap.fill(names, 96, subsequent_indent="    "))
