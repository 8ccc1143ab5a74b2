"""Runs whole cells with IPython inside a worker, and keeps their outputs as Jupyter would."""

import base64
import io
import os
import signal
import subprocess
import sys
import traceback
import warnings
from logging import ERROR
from pathlib import Path
from types import FrameType
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.error import StdinNotImplementedError
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets import Type
from traitlets.config import Config

from ...checks.worker.shell import Shell, make_shell
from ...checks.worker.surroundings import replace_entropy

_MAX_TEXT_CHARS, _MAX_PICTURE_CHARS = 100_000, 4_000_000
"""A cell may show this many characters of text and of pictures, so that replies stay small."""


class _Stream(io.TextIOBase):
    """Takes the place of standard output or error, and passes what is written to the kernel."""

    encoding = "utf-8"

    def __init__(self, kernel: "Kernel", name: str) -> None:
        self._kernel, self.name = kernel, name

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text)}")
        self._kernel.printed(self.name, text)
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1 if self.name == "stdout" else 2

    def close(self) -> None:
        return None


class _Result(DisplayHook):
    """Passes the value that ends a cell to the kernel, instead of printing it."""

    shell: Any

    def write_output_prompt(self) -> None:
        return None

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        self.shell.shown("execute_result", format_dict)

    def finish_displayhook(self) -> None:
        self._is_active = False


class _Display(DisplayPublisher):
    """Passes what `display` shows to the kernel."""

    def publish(self, data: Any, *args: Any, **kwargs: Any) -> None:
        self.shell.shown("display_data", data)

    def clear_output(self, wait: bool = False) -> None:
        self.shell.outputs.clear()


class Kernel(Shell):
    """Collects the outputs of one cell at a time. Unlike `Shell`, it runs shell commands."""

    idle, skipped = "autoreload aimport config pdb pinfo pinfo2", "pip uv conda mamba micromamba"
    displayhook_class, display_pub_class = Type(_Result), Type(_Display)
    students_code: set[str]
    """These are the file names under which the student's cells and modules were compiled."""

    def begin(self) -> None:
        """Clear what was collected from the last cell, before the next one runs."""
        self.outputs: list[dict[str, Any]] = []
        self.value: str | None = None
        self.shown_error, self.complaint = None, ""
        self.room = {"text": _MAX_TEXT_CHARS, "pictures": _MAX_PICTURE_CHARS}

    def printed(self, stream: str, text: str) -> None:
        """Record text that was written to "stdout" or "stderr", up to the limit on text."""
        if (
            stream == "stderr"
            and len(self.complaint) < _MAX_TEXT_CHARS
            and self._is_written_by_test()
        ):
            self.complaint += text[:_MAX_TEXT_CHARS]
        if self.room["text"] <= 0 or not text:
            return
        self.room["text"] -= len(text)
        if self.room["text"] <= 0:
            text = f"{text[: self.room['text'] or None]}\n... Output truncated ...\n"
        if self.outputs and self.outputs[-1].get("name") == stream:
            self.outputs[-1]["text"] += text
        else:
            self.outputs.append({"output_type": "stream", "name": stream, "text": text})

    def shown(self, kind: str, forms: dict[str, Any]) -> None:
        """Record a result or a display in each of its MIME types for which there is room."""
        if kind == "execute_result" and self.value is None:
            self.value = str(forms.get("text/plain", ""))[:200]
        data = {}
        for form, content in forms.items():
            text = base64.b64encode(content).decode() if isinstance(content, bytes) else content
            room = "pictures" if form.startswith("image/") else "text"
            if isinstance(text, str) and len(text) <= self.room[room]:
                self.room[room] -= len(text)
                data[form] = text
        if data:
            self.outputs.append({"output_type": kind, "data": data})

    def _is_written_by_test(self) -> bool:
        """Return whether the text being written to standard error comes from a test itself.

        Some tests report a failure in that way. A warning or the student's own text is not a
        failure.
        """
        return not any(
            frame.f_code.co_filename in self.students_code or _is_warning(frame)
            for frame, _ in traceback.walk_stack(None)
        )

    def system(self, cmd: str) -> Any:
        self.printed("stdout", "".join(f"{line}\n" for line in self.getoutput(cmd, depth=1)))

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        done = subprocess.run(
            self.var_expand(cmd, depth=depth + 1),
            shell=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        )
        self.user_ns["_exit_code"] = done.returncode
        return SList(done.stdout.splitlines()) if split else done.stdout

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.showtraceback()

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if (magic_name, line.strip()) == ("load_ext", "autoreload"):
            return None
        return super().run_line_magic(magic_name, line, _stack_depth + 1)


def _is_warning(frame: FrameType) -> bool:
    """Return whether a frame is issuing a warning, or logging below the level ERROR."""
    module = frame.f_globals.get("__name__")
    if module == "logging":
        return bool(getattr(frame.f_locals.get("record"), "levelno", ERROR) < ERROR)
    return module in ("warnings", "_py_warnings")


def warm_up() -> Any:
    """Make the kernel and run an empty cell, so that workers forked later need not do it."""
    kernel = make_shell(Kernel, Config())
    forms = ["text/plain", "text/markdown", "text/latex", "image/png", "image/jpeg"]
    kernel.display_formatter.active_types = forms
    kernel.begin()
    InteractiveShell.enable_matplotlib(kernel, "inline")
    kernel.run_cell("pass", silent=True)
    return kernel


class Worker:
    """Answers the requests of `run.py`: to run a cell, or to send the files that were written."""

    def __init__(self, limits: dict[str, Any]) -> None:
        self._kernel = kernel = Kernel.instance() if Kernel.initialized() else warm_up()
        # Files may fill half of `result_mb`, which leaves room for them to grow in base64.
        self._max_file_bytes = limits["result_mb"] << 19
        self._modified_at_start = {path: path.stat().st_mtime_ns for path in _files()}
        self._folder = Path.cwd()
        kernel.students_code = set()
        sys.modules["__main__"] = kernel.user_module
        sys.stdout, sys.stderr = _Stream(kernel, "stdout"), _Stream(kernel, "stderr")
        vars(sys.modules["builtins"]).update(input=_no_input, breakpoint=_no_input)
        libraries = next((n for n, each in enumerate(sys.path) if each.endswith("-packages")), 0)
        sys.path.insert(libraries, "")
        path = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
        os.environ.update(NBGRADER_EXECUTION="autograde", PATH=path)
        warnings.resetwarnings()
        for category in (DeprecationWarning, PendingDeprecationWarning, ResourceWarning):
            warnings.simplefilter("ignore", category)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        replace_entropy()

    def handle(self, request: dict[str, Any]) -> dict[str, Any]:
        if "cell" not in request:
            return {"files": self._written_files()}
        kernel, source = self._kernel, request["cell"]
        kernel.begin()
        kernel.students_code |= {str(self._folder / name) for name in request["modules"]}
        known = set(kernel.compile._filename_map)
        signal.signal(signal.SIGINT, signal.default_int_handler)  # sent when time is up
        try:
            result = kernel.run_cell(source, store_history=True)
            error = result.error_before_exec or result.error_in_exec or kernel.shown_error
        except KeyboardInterrupt as interrupt:
            error = interrupt
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        if request["is_students"]:
            kernel.students_code |= kernel.compile._filename_map.keys() - known
        return {
            "outputs": kernel.outputs,
            "error": error and [type(error).__name__, *_message_and_traceback(error)],
            "value": kernel.value,
            "complaint": kernel.complaint,
        }

    def _written_files(self) -> dict[str, str]:
        """Return the files that the notebook wrote or changed, in base64, as far as they fit."""
        os.chdir(self._folder)
        found, room = {}, self._max_file_bytes
        for path in _files():
            if (
                self._modified_at_start.get(path) != path.stat().st_mtime_ns
                and path.stat().st_size < room
            ):
                room -= path.stat().st_size + 1000
                found[path.as_posix()] = base64.b64encode(path.read_bytes()).decode()
        return found


def _files() -> list[Path]:
    return sorted(p for p in Path().rglob("*") if p.is_file() and not p.parts[0].startswith("."))


def _message_and_traceback(error: BaseException) -> list[str]:
    """Return an error's message, and its traceback without IPython's own frames."""
    details = traceback.TracebackException.from_exception(error, limit=-20)
    details.stack[:] = [each for each in details.stack if "/IPython/" not in each.filename]
    message = "".join(details.format_exception_only()).partition(f"{type(error).__name__}: ")[2]
    return [message.strip()[:1000], "".join(details.format())[-10_000:]]


def _no_input(*args: Any, **kwargs: Any) -> None:
    raise StdinNotImplementedError("there is nobody to answer while a notebook is graded")
