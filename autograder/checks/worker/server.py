"""The process that runs a student's code. It answers requests, one line of JSON each."""

import __future__

import linecache
import os
import sys
import types
import warnings
from collections.abc import Callable
from json import dumps, loads
from pathlib import Path
from typing import IO, Any, NoReturn

from ..data.outcome import attempt, invoke, look_up, pack
from ..data.values import decode
from .surroundings import furnish, reseed

OUT_OF_MEMORY = 77
_MISSING = object()


def warm_up() -> None:
    """Import what most notebooks import."""
    import matplotlib

    matplotlib.use("Agg")
    import matplotlib.backends.backend_agg
    import matplotlib.pyplot
    import numpy.polynomial  # noqa: F401
    import pandas  # noqa: F401

    warnings.simplefilter("ignore")


def enter(scratch: str, limits: dict[str, Any]) -> None:
    """Move into the scratch folder, silence the standard streams, and take on the limits."""
    os.chdir(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch, TEMP=scratch, TMP=scratch)
    if "tempfile" in sys.modules:
        vars(sys.modules["tempfile"])["tempdir"] = scratch
    # A module beside the notebook would pass the self-check, and be missing from the grader.
    sys.path[:] = [each for each in sys.path if not Path(each, "test_public.py").exists()]
    sys.path.append(scratch)
    sys.dont_write_bytecode = True
    sys.argv = [""]
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    if sys.platform == "win32":
        return
    import resource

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


def serve(requests: IO[bytes], replies: IO[bytes], limits: dict[str, Any]) -> NoReturn:
    leave, pid, own_pid = os._exit, os.getpid, os.getpid()
    try:
        worker = _Worker(requests, replies, limits)
        worker.send({"ready": True})
        while line := requests.readline():
            request = loads(line)
            reply = worker.handle(request)
            if pid() != own_pid:  # the student's code forked, and this is the copy
                break
            worker.send({**reply, "id": request["id"]})
    except MemoryError:  # what filled the memory may still be there, so start afresh
        leave(OUT_OF_MEMORY)
    finally:
        leave(1)


class _Worker:
    def __init__(self, requests: IO[bytes], replies: IO[bytes], limits: dict[str, Any]) -> None:
        self.requests, self.replies, self.limits = requests, replies, limits
        self.output_limit = limits["output_kb"] * 1024
        main = sys.modules["__main__"] = types.ModuleType("__main__")
        self.names = vars(main)
        self.shell = furnish(self.names)
        self.watched: list[str] = []
        self.stand_ins: dict[str, Callable[[], Any]] = {}
        self.lines: dict[str, list[str]] = {}

    def send(self, message: dict[str, Any]) -> None:
        line = dumps(message)
        if len(line) > self.limits["result_mb"] << 20:
            text = f"its result is over the limit of {self.limits['result_mb']} MB (result_mb)"
            line = dumps({"id": message.get("id"), "error": ["Stopped", text, "", "", "", ""]})
        self.replies.write(line.encode() + b"\n")
        self.replies.flush()

    def handle(self, request: dict[str, Any]) -> dict[str, Any]:
        if "watch" in request:
            self.watched = request["watch"]
            self.stand_ins = {
                name: self._stand_in(name, stand_in)
                for name, stand_in in request["stand_ins"].items()
            }
            self.names.update({name: stand_in() for name, stand_in in self.stand_ins.items()})
            return {}
        if "run" in request:
            return self._run(request["run"], request["file"], request["line"])
        reseed()
        if "call" in request:
            return invoke(self.names, request["name"], request["call"], self.output_limit)
        return look_up(self.names, request["name"], self.output_limit)

    def _run(self, source: str, file: str, line: int) -> dict[str, Any]:
        lines, known = source.split("\n"), self.lines.setdefault(file, [])
        known.extend([""] * (line - 1 + len(lines) - len(known)))
        known[line - 1 : line - 1 + len(lines)] = lines
        linecache.cache[file] = (0, None, known, file)

        def run() -> None:
            # Annotations are not evaluated, so one that was never imported costs nothing.
            flags = __future__.annotations.compiler_flag
            exec(compile("\n" * (line - 1) + source, file, "exec", flags), self.names)

        before = {name: self.names.get(name, _MISSING) for name in self.watched}
        self.shell.skipped.clear()
        reply = attempt(run, self.names, 0)
        after = {name: self.names.get(name, _MISSING) for name in self.watched}
        bound = {name: callable(x) for name, x in after.items() if x is not before[name]}
        self.names.update(
            {name: stand_in() for name, stand_in in self.stand_ins.items() if name in bound}
        )
        return {**reply, "bound": bound, "skipped": self.shell.skipped[:1]}

    def _stand_in(self, name: str, stand_in: dict[str, Any]) -> Callable[[], Any]:
        """A right answer to use in place of the student's. A function's code stays elsewhere."""

        def ask(*args: Any, **kwargs: Any) -> Any:
            self.send({"ask": name, "call": pack(args, kwargs)})
            reply = loads(self.requests.readline())
            if "value" not in reply:
                raise ValueError(f"{name} cannot take these arguments")
            return decode(reply["value"])

        return lambda: decode(stand_in["value"]) if "value" in stand_in else ask
