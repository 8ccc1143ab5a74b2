"""Plain `pytest` in a handout: a test for each exercise of the saved notebook, then a table."""

import contextlib
import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from . import handout
from .judge.checker import Verdict
from .judge.submission import Submission, with_pointer
from .notebook.cells import Unreadable, read_cells
from .notebook.files import File, pick
from .repair.finder import Finder
from .repair.work import Saved
from .worker.processes import Confinement, Workers

_COLOURS = {"passed": "green", "failed": "red", "not_attempted": "yellow"}


class SelfCheck:
    def __init__(self) -> None:
        self.manifest = handout.manifest()
        self.verdicts: dict[str, Verdict] = {}
        self.shown: list[str] = []
        self.file = ""
        self.to_hand_in: list[str] = []
        self.submission: Submission | None = None

    def pytest_pycollect_makemodule(self, module_path: Path, parent: Any) -> Any:
        if module_path.name == "test_public.py":
            return _Exercises.from_parent(parent, path=module_path, selfcheck=self)
        return None

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtestloop(self, session: Any) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            if not session.config.option.collectonly:
                self.submission = self._open(stack)
            yield

    def _open(self, stack: contextlib.ExitStack) -> Submission:
        try:
            found = self._files()
            given = {path: (handout.FOLDER / path).read_bytes() for path in self.manifest.files}
        except (Unreadable, OSError) as error:
            pytest.exit(f"Cannot check your work: {error}.", returncode=2)
        self.file, needed = pick(found, self.manifest)
        helpers = {place: found[path].data for place, path in needed.items()}
        self.to_hand_in = sorted(set(needed.values()) - set(given))
        self._workers = workers = Workers(self.manifest.limits, given, Confinement())
        stack.callback(workers.close)
        handout.checker()  # while the worker warms up
        cells = found[self.file].cells
        return stack.enter_context(Submission(cells, self.manifest, workers, helpers))

    def _files(self) -> dict[str, File]:
        """The notebooks in the handout's folder, and the scripts that they may use."""
        folder, code_kb = handout.FOLDER, self.manifest.limits["code_kb"]
        found, problem = {}, Unreadable(f"there is no notebook in {folder}")
        for pattern in ("[!.]*.ipynb", "[!.]*.py", "[!.]*/*.py"):
            for path in sorted(folder.glob(pattern)):
                name = path.relative_to(folder).as_posix()
                try:
                    if name.partition("/")[0] not in ("selfcheck", "conftest.py", "test_public.py"):
                        data = path.read_bytes()
                        found[name] = File(data, read_cells(path.name, data, code_kb))
                except Unreadable as error:
                    problem = error
            if not found:
                raise problem
        return found

    def verdict(self, name: str) -> Verdict:
        assert self.submission
        if name not in self.verdicts:
            verdict = self.submission.judge(handout.checker(), name)
            if verdict.state == "failed" and not self.manifest.personal:
                helpers = [
                    h for h in self.submission.uses(name) if self.verdict(h).state != "passed"
                ]
                verdict = with_pointer(verdict, helpers)
                if not helpers:
                    work = Saved(self.submission)
                    verdict = Finder(handout.checker()).explain(work, {name: verdict})[name]
            if self._workers.faults:
                pytest.exit(f"Cannot check your work: {self._workers.faults[0]}.", returncode=2)
            self.verdicts[name] = verdict
        return self.verdicts[name]

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if not self.shown or not self.submission:
            return
        write = terminalreporter.write_line
        terminalreporter.section(f"{self.file}, as last saved")
        notes = [f"Hand in {path} too, since the notebook uses it." for path in self.to_hand_in]
        for note in notes + self.submission.notes():
            write(textwrap.fill(f"Note: {note}", 96, subsequent_indent="  "))
        for name in self.shown:
            if self.verdicts[name].state == "failed":
                write(f"\n{name}", bold=True)
                for message in self.verdicts[name].messages:
                    write(textwrap.indent(textwrap.fill(message, 94), "  "))
        write("")
        width = max(map(len, self.manifest.exercises))
        for name in self.shown:
            state = self.verdicts[name].state
            write(f"{name:<{width}}  {handout.status(state)}", **{_COLOURS[state]: True})
        for name, exercise in self.manifest.exercises.items():
            if exercise.kind == "written" and len(self.shown) == len(self.manifest.automatic):
                write(f"{name:<{width}}  marked by hand")
        counts: Counter[str] = Counter(self.verdicts[name].state for name in self.shown)
        write("\n" + ", ".join(f"{counts[state]} {handout.status(state)}" for state in _COLOURS))


class _Exercises(pytest.Module):
    def __init__(self, *, selfcheck: SelfCheck, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.selfcheck = selfcheck

    def collect(self) -> Iterator[pytest.Item]:
        for name in self.selfcheck.manifest.automatic:
            yield _Exercise.from_parent(self, name=name, selfcheck=self.selfcheck)


class _Exercise(pytest.Item):
    def __init__(self, *, selfcheck: SelfCheck, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.selfcheck = selfcheck

    def runtest(self) -> None:
        verdict = self.selfcheck.verdict(self.name)
        self.selfcheck.shown.append(self.name)
        if verdict.state != "passed":
            pytest.fail(" ".join(verdict.messages), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


def pytest_configure(config: Any) -> None:
    config.pluginmanager.register(SelfCheck())
