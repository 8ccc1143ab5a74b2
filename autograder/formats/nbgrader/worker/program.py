"""Runs whole cells on the kernel, and answers the requests of `run.py`."""

import asyncio
import contextvars
import os
import signal
import subprocess
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from ipykernel import zmqshell
from tornado.ioloop import IOLoop

from ....checks.worker.kernel import App, keep_stored_values, start
from ....checks.worker.pools import fit_pools
from ....checks.worker.surroundings import replace_entropy
from . import sharing
from .asserts import NoteValues
from .folder import Folder
from .outputs import OUTPUTS, Streams

_LOOP_TURNS_BETWEEN_CELLS = 10
"""After a cell, tasks that it started get this many turns, as they would while Jupyter replies."""


class _CellsApp(App):
    """Has the kernel's own standard streams, and shows figures as outputs."""

    def init_io(self) -> None:
        self.streams = Streams(self.session, self.iopub_thread)
        self.patch_io()

    def init_code(self) -> None:
        """Leave the course's start-up code to the worker, in whose folder it must run."""

    def init_gui_pylab(self) -> None:
        super().init_gui_pylab()
        if self.shell and not (self.matplotlib or self.pylab):
            self.shell.enable_matplotlib("inline")


def warm_up(settings: dict[str, Any]) -> None:
    """Start the kernel, so that workers forked later need not do it."""
    shell = start(_CellsApp, OUTPUTS.take, settings["arguments"]).shell
    shell.builtin_trap.__enter__()  # so that libraries find `get_ipython` as they are preloaded
    shell.run_cell("assert len([1]) == 2", silent=True)  # the first traceback is the slowest
    shell.display_formatter.format(1.0)
    for name in [name for name in vars(sys) if name.startswith("last_")]:
        delattr(sys, name)


class Worker:
    """Runs a cell, or sends the files that the notebook wrote."""

    def __init__(self, limits: dict[str, Any], settings: dict[str, Any]) -> None:
        # Files may fill half of `result_mb`, which leaves room for them to grow in base64.
        self._folder = Folder(
            settings["folder"], limits["result_mb"] << 19, limits["disk_mb"] << 19
        )
        if sys.platform == "linux":
            sharing.install()
        fit_pools(limits["processes"] if sys.platform == "linux" else 1)
        _as_in_a_kernel()
        self._loop = asyncio.new_event_loop()
        asyncio.set_event_loop(self._loop)
        if not _CellsApp.initialized():
            warm_up(settings)
        self._app: Any = _CellsApp.instance()
        self._kernel = kernel = self._app.kernel
        shell: Any = kernel.shell
        self._app.streams.connect()
        kernel.io_loop, kernel._execute_sleep = IOLoop.current(), 0
        kernel.shell_channel_thread = SimpleNamespace(parent_thread=threading.current_thread())
        shell.unobserve_all("exit_now")  # so that `exit()` costs no marks
        keep_stored_values(shell, str(self._folder.path))
        # NumPy and `decimal` keep their settings in the context, so all cells share one.
        self._context = contextvars.copy_context()
        self._number = 0
        self._cells: dict[str, int] = {}
        """This maps the name under which each cell was compiled to the cell's number."""
        self._compile_as_ipython, shell.compile.cache = shell.compile.cache, self._name_cell
        self._values = NoteValues()
        shell.ast_transformers.append(self._values)
        replace_entropy()
        if settings["arguments"]:
            self._context.run(App.init_code, self._app)
            self._app.streams.flush()

    def handle(self, request: dict[str, Any]) -> dict[str, Any]:
        if "cell" not in request:
            return {"files": self._folder.written()}
        self._number, self._values.is_on = request["number"], request["is_test"]
        OUTPUTS.begin(lambda: self._whose_line(request))
        earlier = getattr(sys, "last_value", None)
        self._execute(request["cell"])
        self._app.streams.flush()
        latest = getattr(sys, "last_value", None)
        error = latest if OUTPUTS.error and latest is not earlier else None
        places: list[list[Any]] = list(self._places(error)) if error else []
        return {
            "outputs": OUTPUTS.outputs,
            "error": OUTPUTS.error,
            "places": places[:1] + places[1:][-20:],
            "values": self._values.of(error),
            "value": OUTPUTS.value,
            "complaints": OUTPUTS.complaints,
        }

    def _execute(self, source: str) -> None:
        """Send the kernel the request that nbgrader would, and wait until it has finished."""
        kernel, loop = self._kernel, self._loop
        content = {"code": source, "silent": False, "allow_stdin": False, "stop_on_error": False}
        message = kernel.session.msg("execute_request", content)

        async def execute() -> None:
            kernel.set_parent(b"", message)
            await kernel.execute_request(None, b"", message)
            for _ in range(_LOOP_TURNS_BETWEEN_CELLS):
                await asyncio.sleep(0)

        signal.signal(signal.SIGINT, signal.default_int_handler)  # sent when time is up
        try:
            loop.run_until_complete(loop.create_task(execute(), context=self._context))
        except (Exception, KeyboardInterrupt, SystemExit) as error:
            OUTPUTS.fail(type(error).__name__, str(error), [])
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)

    def _name_cell(self, *args: Any, **kwargs: Any) -> str:
        name: str = self._compile_as_ipython(*args, **kwargs)
        self._cells[name] = self._number
        return name

    def _origin(self, file: str) -> int | str | None:
        """Return the number of the cell that code came from, or the path of its module."""
        return self._cells[file] if file in self._cells else self._folder.name_of(file)

    def _places(self, error: BaseException) -> Iterator[list[Any]]:
        """Yield the origin and line of each call in the notebook that led to an error."""
        calls = [(f.f_code.co_filename, n) for f, n in traceback.walk_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            calls.append((error.filename or "", error.lineno or 1))
        places = [[self._origin(file), line] for file, line in calls]
        yield from (place for place in places if place[0] is not None)
        if isinstance(error, SyntaxError) and not any(x is not None for x, _ in places):
            yield [self._number, error.lineno or 1]

    def _whose_line(self, request: dict[str, Any]) -> int | None:
        """Return the line of the running cell that is writing to standard error, or 0 if unknown.

        Return None if the text is no complaint of a test: it comes from the student's own code, or
        it only says that something is deprecated.
        """
        calls = []
        for frame, line in traceback.walk_stack(sys._getframe()):
            if frame.f_globals.get("__name__") in ("warnings", "_py_warnings"):
                category = getattr(frame.f_locals.get("msg"), "category", Warning)
                if issubclass(category, DeprecationWarning | FutureWarning):
                    return None
            if (origin := self._origin(frame.f_code.co_filename)) is not None:
                calls.append((origin, line))
        if calls and calls[0][0] in request["students"]:
            return None
        return calls[-1][1] if calls and calls[-1][0] == self._number else 0


def _as_in_a_kernel() -> None:
    """Undo what a worker does differently from a kernel that Jupyter has started."""
    sys.argv = ["ipykernel_launcher.py", "-f", "kernel.json"]
    os.environ.update(
        NBGRADER_EXECUTION="autograde",
        MPLBACKEND="module://matplotlib_inline.backend_inline",
        PATH=os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        GIT_CONFIG_NOSYSTEM="1",  # since /etc cannot be read
        PIP_NO_INDEX="1",  # or pip would wait for the network
        SHLVL="1",  # or bash would think that it is a remote shell, and read files in /etc
    )
    with suppress(ValueError):
        warnings.filters.remove(("ignore", None, Warning, None, 0))  # type: ignore[attr-defined]
    warnings.filterwarnings("default", category=DeprecationWarning, module="__main__")
    vars(zmqshell)["system"] = _run_command
    for name in [name for name in sys.modules if name.split(".")[0] == __name__.split(".")[0]]:
        del sys.modules[name]  # or `%autoreload` would try to read this package, which is hidden


def _run_command(command: str) -> int:
    """Run a `!command`. IPython would give it a terminal, which the sandbox does not have."""
    shell = "/bin/bash" if Path("/bin/bash").exists() else None
    done = subprocess.run(
        command, shell=True, executable=shell, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    sys.stdout.write(done.stdout.decode(errors="replace"))
    return done.returncode
