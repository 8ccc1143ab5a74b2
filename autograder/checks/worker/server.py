"""The process that runs a student's code. It answers requests, one line of JSON each."""

import importlib
import os
import signal
import socket
import sys
import warnings
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from json import dumps, loads
from pathlib import Path
from types import FunctionType
from typing import IO, Any, NoReturn

from ..notebook.setup import is_self_check
from ..values.search import find_faults
from ..values.watch import WATCHER
from ..wire.outcome import OWN_FOLDER, attempt, invoke, look_up
from ..wire.remote import Call, Kept
from ..wire.values import decode
from . import denials
from .pools import fit_pools
from .runner import run_statement
from .state import MAIN, MOVED, SKIPPED
from .surroundings import furnish, get_ipython, reseed
from .trials import in_place, run_trials

OUT_OF_MEMORY, TOO_LARGE = 77, 78
_PACKAGE = Path(__file__).resolve().parents[1]
_HANDOUT = _PACKAGE.parent if is_self_check(_PACKAGE.name) else None
"""The student's folder, if this is a handout's copy of the package."""
_MISSING = object()


def warm_up(libraries: list[str], program: dict[str, Any]) -> None:
    """Do once, in the template, what most notebooks would each have to do."""
    common = "matplotlib.pyplot matplotlib.backends.backend_agg numpy.polynomial pandas resource"
    warnings.simplefilter("ignore")
    if program:  # which is first, since pandas and others look for a kernel as they are imported
        importlib.import_module(program["module"]).warm_up(program)
    late = ["torch._dynamo"] * ("torch" in libraries)  # which the first optimiser would import
    for name in common.split() + libraries + late:
        with suppress(Exception):  # a notebook that needs it will say so
            importlib.import_module(name)
    if not program:
        get_ipython()
        fit_pools(1)
    if "matplotlib.pyplot" in libraries:  # the first figure costs several times the next
        pyplot = sys.modules["matplotlib.pyplot"]
        pyplot.legend(pyplot.plot([0]), ["a"])
        pyplot.close()


def enter(scratch: str, limits: dict[str, Any]) -> None:
    """Move into the scratch folder, silence the standard streams, and take on the limits."""
    os.chdir(scratch)
    OWN_FOLDER[:] = [f"{scratch}{os.sep}"]
    os.environ.update(HOME=scratch, TMPDIR=scratch, TEMP=scratch, TMP=scratch)
    if "tempfile" in sys.modules:
        vars(sys.modules["tempfile"])["tempdir"] = scratch
    # The self-check must find only the modules that the grader would be given.
    if _HANDOUT:
        sys.path[:] = [each for each in sys.path if Path(each).resolve() != _HANDOUT]
    installed = (n for n, each in enumerate(sys.path) if each.endswith("-packages"))
    sys.path.insert(next(installed, len(sys.path)), scratch)  # where a kernel puts its folder
    sys.dont_write_bytecode = True
    sys.argv = [""]
    warnings.simplefilter("ignore")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    if sys.platform == "win32":
        return
    import resource

    def kill(pid: int, number: int, send: Any = os.kill) -> None:
        """A way to restart Colab. It must not look like a signal from outside."""
        if pid in (0, os.getpid()) and number in (signal.SIGHUP, signal.SIGKILL, signal.SIGTERM):
            os._exit(1)
        send(pid, number)

    os.kill = kill

    caps = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_NOFILE: 64,
        resource.RLIMIT_FSIZE: (limits["disk_mb"] << 20) + 1,
        resource.RLIMIT_CPU: int(2 * limits["submission_seconds"]) + 10,  # if the grader is gone
    }
    if sys.platform == "linux":
        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        caps[resource.RLIMIT_AS] = in_use + (limits["memory_mb"] << 20)
    for kind, cap in caps.items():
        hard = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (cap, cap) if hard < 0 else (min(cap, hard),) * 2)


def serve(requests: IO[bytes], replies: IO[bytes], settings: dict[str, Any]) -> NoReturn:
    leave, pid, own_pid = os._exit, os.getpid, os.getpid()
    limits, program = settings["limits"], settings["program"]
    try:
        worker = _Worker(requests, replies, limits)
        if program:
            try:
                handle = importlib.import_module(program["module"]).Worker(limits, program).handle
            except (Exception, SystemExit) as error:
                worker.send({"fault": repr(error.__context__ or error)})
                raise
        else:
            furnish()
            WATCHER.install()
            handle = worker.handle
        if settings["is_confined"]:
            denials.watch(OWN_FOLDER[0], limits["processes"] > 1)
        worker.send({"ready": True})
        while line := requests.readline():
            request = loads(line)
            reply = _try_to_escape(**request["escape"]) if "escape" in request else handle(request)
            if pid() != own_pid:  # the student's code forked, and this is the copy
                break
            worker.send({**reply, "id": request["id"], "denied": denials.DENIED})
            denials.DENIED.clear()
    except MemoryError:  # what filled the memory may still be there, so start afresh
        leave(OUT_OF_MEMORY)
    finally:
        leave(1)


def _try_to_escape(secret: str, outside: str, tcp_port: int, udp_port: int) -> dict[str, Any]:
    """Do things that the sandbox must stop. The trusted side sees whether any worked."""
    read = ""
    with suppress(OSError):
        read = Path(secret).read_text()
    with suppress(OSError):
        Path(outside).touch()
    with suppress(OSError), socket.socket() as connection:
        connection.settimeout(5)
        connection.connect(("127.0.0.1", tcp_port))
    # Landlock stops TCP by itself, so only this shows whether seccomp holds too.
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as sender:
        sender.sendto(b"escaped", ("127.0.0.1", udp_port))
    return {"read": read}


class _Worker:
    def __init__(self, requests: IO[bytes], replies: IO[bytes], limits: dict[str, Any]) -> None:
        self.requests, self.replies, self.limits = requests, replies, limits
        self.output_limit = limits["output_kb"] * 1024
        self.names = vars(MAIN)
        self.watched: list[str] = []
        self.stand_ins: dict[str, Any] = {}
        self.editing = ExitStack()
        self.kept, self.is_asking = Kept(self.names, self._ask), False

    def send(self, message: dict[str, Any]) -> None:
        line = dumps(message)
        if len(line) > self.limits["result_mb"] << 20:
            os._exit(TOO_LARGE)
        self.replies.write(line.encode() + b"\n")
        self.replies.flush()

    def handle(self, request: dict[str, Any]) -> dict[str, Any]:
        if "watch" in request:
            self.watched = request["watch"]
            if request.get("draws"):  # what it draws can be kept only if pyplot is there first
                importlib.import_module("matplotlib.pyplot")
            self.stand_ins = request["stand_ins"]
            self._stand_in(self.stand_ins)
            return {}
        if "run" in request:
            return self._run(request["run"])
        if request.get("reseed") and not self.is_asking:
            reseed()
        if "edit" in request:
            self.editing.close()
            if request["edit"]:
                self.editing.enter_context(
                    in_place(self.names, request["edit"], request["metered"])
                )
            return attempt(lambda: None, {}, 0)
        if "trial" in request:
            return {**attempt(lambda: None, {}, 0), "trials": run_trials(self.names, request)}
        if "faults" in request:
            reseed()
            faults = find_faults(self.names, request, reseed)
            return {**attempt(lambda: None, {}, 0), "faults": faults}
        if "call" in request:
            return invoke(
                self.names, request["name"], request["call"], self.output_limit, self.kept
            )
        return look_up(self.names, request["name"], self.output_limit)

    def _run(self, statement: dict[str, Any]) -> dict[str, Any]:
        before = {name: self.names.get(name, _MISSING) for name in self.watched}
        SKIPPED.clear()
        MOVED.clear()
        reply = attempt(lambda: run_statement(**statement), self.names, 0)
        after = {name: self.names.get(name, _MISSING) for name in self.watched}
        bound = {name: callable(x) for name, x in after.items() if x is not before[name]}
        self._stand_in(bound)
        return {**reply, "bound": bound, "skipped": SKIPPED[:1], "moved": MOVED[:1]}

    def _stand_in(self, names: Iterable[str]) -> None:
        """Put right answers in place of the student's. A function's code stays elsewhere."""
        for name in self.stand_ins.keys() & names:
            theirs = self.names.get(name)
            home = theirs.__globals__ if isinstance(theirs, FunctionType) else {}
            self.names[name] = decode(self.stand_ins[name], self.kept.resolve)
            if name in home and Path(home.get("__file__") or "/").resolve().is_relative_to(
                Path.cwd()
            ):
                home[name] = self.names[name]  # for the rest of the student's own module

    def _ask(self, call: Call) -> dict[str, Any]:
        """Have the trusted side use something that it lent, which may use our objects in turn."""
        was_asking, self.is_asking = self.is_asking, True
        try:
            self.send({"ask": call})
            while "id" in (message := loads(self.requests.readline())):
                self.send({**self.handle(message), "id": message["id"]})
            return message
        finally:
            self.is_asking = was_asking
