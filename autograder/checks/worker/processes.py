"""Starting and ending workers: forked from a template on Linux, and spawned elsewhere."""

import contextlib
import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from . import scratch

_HOME = str(Path(__file__).resolve().parents[__name__.count(".")])
"""The folder from which this package is imported."""
_BOOT = (
    "import sys, json; sys.path[:] = json.loads(sys.argv[1]); "
    f"from {__package__}.template import main; main()"
)
SHARED = "shared"
"""This folder, beside the workers' own, has the files that they can all read and none can write."""
_ALWAYS = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "Agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    "PYDEVD_DISABLE_FILE_VALIDATION": "1",  # or an old ipykernel's debugger prints a warning
    "MALLOC_ARENA_MAX": "1",  # or each thread would take 64 MB of the memory limit
}


class WorkerFault(Exception):
    """A worker could not be started, which is never the student's fault."""


@dataclass(frozen=True)
class Process:
    pid: int
    socket: socket.socket
    scratch: str
    stop: Callable[[], int]
    """Ends it, removes its scratch folder and gives its exit status."""


@dataclass(frozen=True)
class Confinement:
    """How workers are shut in. By default they are not, as on a student's own computer."""

    environment: dict[str, str] = field(default_factory=lambda: dict(os.environ))
    guard: str = ""
    """The module whose `Guard` confines each forked worker."""
    secrets: list[str] = field(default_factory=list)
    launcher: Callable[[str], list[str]] | None = None
    """Instead of a guard: given a worker's folder, the command that starts Python confined."""


def can_fork() -> bool:
    return sys.platform == "linux" and hasattr(os, "fork")


class Workers:
    """A source of workers. The template warms up while the caller does other things."""

    def __init__(
        self,
        limits: dict[str, Any],
        files: dict[str, bytes],
        how: Confinement,
        libraries: Sequence[str] = (),
        program: dict[str, Any] | None = None,
    ) -> None:
        """Each worker's folder starts with `files`. The template imports `libraries`.

        `program` names a "module" whose `warm_up` and `Worker` take the place of the usual ones,
        and has their other settings.
        """
        self._program = program or {}
        self.limits, self.files, self._how = limits, files, how
        self.shared: dict[str, Path] = {}
        """Each worker's folder has links to one copy of these files, which a guard protects."""
        self._root = tempfile.mkdtemp(prefix="autograder-")
        self._gaps: dict[str, str] | None = None
        self.faults: list[str] = []
        """What the machine has done to workers. Marks given meanwhile are worth nothing.

        They are listed, and not only raised, because a check or a student may catch anything.
        """
        self._libraries = list(libraries)
        self._template = self._start_template() if can_fork() and not how.launcher else None

    def _start_template(self) -> "subprocess.Popen[bytes]":
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        settings = {"root": self._root, "guard": self._how.guard, "secrets": self._how.secrets}
        with theirs:
            settings["libraries"] = self._libraries
            return self._launch(settings, theirs, subprocess.DEVNULL)

    def fault(self, cause: str) -> WorkerFault:
        self.faults.append(cause)
        return WorkerFault(cause)

    def recover(self) -> None:
        """Forget the faults, and make again what they may have destroyed."""
        self.faults.clear()
        if not os.path.isdir(self._root) or (self._template and self._template.poll() is not None):  # noqa: PTH112
            self.close()
            self._root, self._gaps = tempfile.mkdtemp(prefix="autograder-"), None
            self._template = self._start_template() if self._template else None

    @property
    def gaps(self) -> dict[str, str]:
        """What the guard says that it cannot protect, each with the reason."""
        if self._template and self._gaps is None:
            self._gaps = self._reply()  # which is the first thing that a template says
        return self._gaps or {}

    @property
    def is_guarded(self) -> bool:
        return bool(self._template and self._how.guard) and not self.gaps

    def _links(self) -> dict[str, Path]:
        """Copy the `shared` files to where workers can read them, and return those places."""
        folder = Path(self._root, SHARED)
        if self.shared and not folder.exists():
            scratch.copy_files(self.shared, folder)
        return {name: folder / name for name in self.shared}

    def start(self, more_files: dict[str, bytes]) -> Process:
        try:
            folder = scratch.create(self._root, self.files | more_files, self._links())
            ours, theirs = socket.socketpair()
            pid, end = self._fork(folder, theirs) if self._template else self._spawn(folder, theirs)
        except OSError as error:
            raise self.fault(f"a worker could not start: {error}") from None

        def stop() -> int:
            try:
                return end()
            finally:
                ours.close()
                scratch.remove(folder)

        return Process(pid, ours, folder, stop)

    def close(self) -> None:
        if self._template:
            self._control.close()
            self._template.wait()
        scratch.remove(self._root)

    def _fork(self, folder: str, channel: socket.socket) -> tuple[int, Callable[[], int]]:
        if self._gaps is None:
            self._gaps = self._reply()
        with channel:
            pid = self._ask(folder, [channel.fileno()])

        def end() -> int:
            try:
                return self._ask(pid, [])
            except WorkerFault:  # which is listed
                with contextlib.suppress(OSError):
                    os.killpg(pid, 9)
                return 1

        return pid, end

    def _ask(self, request: Any, descriptors: list[int]) -> Any:
        with contextlib.suppress(ConnectionError):  # which the reply then reports
            socket.send_fds(self._control, [json.dumps(request).encode()], descriptors)
        return self._reply()

    def _reply(self) -> Any:
        try:
            return json.loads(self._control.recv(8192))
        except (ValueError, ConnectionError):
            assert self._template
            self._template.wait()
            raise self.fault("the process that starts workers has ended") from None

    def _spawn(self, folder: str, channel: socket.socket) -> tuple[int, Callable[[], int]]:
        process = self._launch({"scratch": folder}, subprocess.PIPE, subprocess.PIPE)
        # Windows cannot wait on a pipe with a timeout, so threads join the pipes to a socket.
        for pump, pipe in ((_to_worker, process.stdin), (_from_worker, process.stdout)):
            threading.Thread(target=pump, args=(channel, pipe), daemon=True).start()

        def end() -> int:
            if sys.platform != "win32":
                with contextlib.suppress(OSError):
                    os.killpg(process.pid, 9)
            process.kill()
            return process.wait()

        return process.pid, end

    def _launch(
        self, settings: dict[str, Any], stdin: Any, stdout: Any
    ) -> "subprocess.Popen[bytes]":
        # A notebook may have changed its folder since it imported this package.
        path = [*(os.path.abspath(entry) for entry in sys.path), _HOME]  # noqa: PTH100
        folder = settings.get("scratch", self._root)
        launcher = self._how.launcher(folder) if self._how.launcher else []
        common = {"limits": self.limits, "program": self._program, "is_confined": bool(launcher)}
        arguments = [json.dumps(path), json.dumps(settings | common)]
        return subprocess.Popen(
            [*launcher, sys.executable, "-c", _BOOT, *arguments],
            stdin=stdin,
            stdout=stdout,
            env=self._how.environment | _ALWAYS,
            cwd=folder,
            start_new_session=True,  # it must outlive a Ctrl-C to clear up
        )


def _to_worker(channel: socket.socket, pipe: IO[bytes]) -> None:
    with contextlib.suppress(OSError), channel, pipe:
        while data := channel.recv(65536):
            pipe.write(data)
            pipe.flush()


def _from_worker(channel: socket.socket, pipe: IO[bytes]) -> None:
    with contextlib.suppress(OSError), pipe:
        while data := os.read(pipe.fileno(), 65536):
            channel.sendall(data)
        channel.shutdown(socket.SHUT_WR)
