"""`pytest` on one handout: a verdict for each exercise of the saved notebook, then a table."""

import contextlib
import glob
import os
import shlex
import textwrap
from collections import Counter
from typing import Any

import pytest

from .assess import Assessment
from .judge.submission import Submission
from .judge.work import Saved
from .kinds.written import find_written
from .notebook.cells import Unreadable, assignments_named, read_cells
from .notebook.modules import File, pick, to_run
from .notebook.setup import is_self_check
from .selfcheck import handout
from .selfcheck.output import wrapped
from .verdict import Verdict
from .worker.processes import Confinement, Workers

_COLOURS = {"passed": "green", "failed": "red", "not_attempted": "yellow"}


class SelfCheck:
    """The `conftest.py` of any version's handout may drive this, so its public names must stay."""

    def __init__(self) -> None:
        self.manifest = handout.manifest()
        self.verdicts: dict[str, Verdict] = {}
        self.shown: list[str] = []
        self.file = ""
        self.to_hand_in: list[str] = []
        self._other_copies: list[str] = []
        self.submission: Submission | None = None

    def open(self, stack: contextlib.ExitStack, notebook: str = "") -> None:
        """Reads that notebook, or else the one with the most answers."""
        try:
            found = self._files(notebook)
            given = {path: (handout.FOLDER / path).read_bytes() for path in self.manifest.files}
        except (Unreadable, OSError) as error:
            pytest.exit(f"Cannot check your work: {error}.", returncode=2)
        self.file, needed = pick(found, self.manifest)
        cells, modules = to_run(self.file, needed, found)
        self.to_hand_in = sorted(set(needed.values()) - set(given))
        copies = {x for x, file in found.items() if assignments_named(file.cells)} - {self.file}
        self._other_copies = sorted(x for x in copies if x.endswith(".ipynb"))
        self._workers = workers = Workers(self.manifest.limits, given, Confinement())
        stack.callback(workers.close)
        handout.checker()  # while the worker warms up
        self.submission = stack.enter_context(Submission(cells, self.manifest, workers, modules))
        self._assessment = Assessment(Saved(self.submission), handout.checker())

    def _files(self, notebook: str) -> dict[str, File]:
        """This assignment's notebooks in the folder, and the scripts that they may use."""
        folder, own = handout.FOLDER, self.manifest.name
        found, problem = {}, Unreadable(f"there is no notebook of {own} in {folder}")
        for pattern in (glob.escape(notebook) or "[!.]*.ipynb", "[!.]*.py", "[!.]*/*.py"):
            for path in sorted(folder.glob(pattern)):
                name = path.relative_to(folder).as_posix()
                if is_self_check(name.split("/")[0]) or name in ("conftest.py", "test_public.py"):
                    continue
                try:
                    data = path.read_bytes()
                    cells = read_cells(path.name, data, self.manifest.limits["code_kb"])
                except Unreadable as error:
                    problem = error
                    continue
                if own in (assignments_named(cells) or [own]):
                    found[name] = File(data, cells)
            if not found:
                raise problem
        return found

    def verdict(self, name: str) -> Verdict:
        if name not in self.verdicts:
            verdict = self._assessment.with_slips([name])[name]
            if self._workers.faults:
                pytest.exit(f"Cannot check your work: {self._workers.faults[0]}.", returncode=2)
            self.verdicts[name] = verdict
        return self.verdicts[name]

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if not self.shown or not self.submission:
            return
        write = terminalreporter.write_line
        terminalreporter.section(f"{self.file}, as last saved")
        for path in self._other_copies:
            write(f"Note: {path} is another copy, and was not checked. To check it, run:")
            write(f"  pytest {_quoted(path)}")
        notes = [f"Hand in {path} too, since the notebook uses it." for path in self.to_hand_in]
        for name in self.shown:
            notes += handout.version_warnings(name, self.submission.program.steps)
        for note in notes + self.submission.notes():
            write(textwrap.fill(f"Note: {note}", 96, subsequent_indent="  "))
        for name in self.shown:
            if self.verdicts[name].state == "failed":
                write(f"\n{name}", bold=True)
                for message in self.verdicts[name].messages:
                    write(wrapped(message, 2))
        write("")
        width = max(map(len, self.manifest.exercises))
        for name in self.shown:
            state = self.verdicts[name].state
            write(f"{name:<{width}}  {handout.status(state, name)}", **{_COLOURS[state]: True})
        written = find_written(self.submission.cells, self.manifest)
        for name, exercise in self.manifest.exercises.items():
            if exercise.is_written and len(self.shown) == len(self.manifest.automatic):
                is_empty = written.get(name) == ""
                remark = ", and still empty" * is_empty
                write(f"{name:<{width}}  marked by hand{remark}", yellow=is_empty)
        counts = Counter(dict.fromkeys(map(handout.status, _COLOURS), 0))
        counts.update(handout.status(self.verdicts[name].state, name) for name in self.shown)
        write("\n" + ", ".join(f"{count} {status}" for status, count in counts.items()))


def _quoted(file: str) -> str:
    """A file of the handout's folder, as it must be typed where `pytest` was run."""
    path = os.path.relpath(handout.FOLDER / file)
    return f'"{path}"' if os.name == "nt" else shlex.quote(path)
