"""Runs a notebook's cells in a worker.

If a cell ends the worker, a new worker runs the notebook again without that cell.
"""

import base64
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from ...checks.wire.values import text
from ...checks.worker.channel import Channel, Stopped
from ...checks.worker.processes import Workers
from .align import Placed


def program(folder: str = ".", arguments: Sequence[str] = ()) -> dict[str, Any]:
    """Return the `program` of workers that run whole cells in `folder`, on a kernel so started."""
    return {"module": f"{__package__}.worker.program", "folder": folder, "arguments": [*arguments]}


@dataclass(frozen=True)
class Ran:
    """Records what happened when one cell ran."""

    outputs: list[Any] = field(default_factory=list)
    error: tuple[str, ...] = ()
    """If the cell raised an error, this has the error's name, message and traceback."""
    places: list[tuple[Placed | str, int]] = field(default_factory=list)
    """These are the lines of cells and modules that led to the error, outermost first."""
    values: list[tuple[str, str]] = field(default_factory=list)
    """If an assert failed, this has the code and the value of the things that it compared."""
    value: str | None = None
    """This is the text that IPython shows for the value that ended the cell, if there is one."""
    complaints: list[tuple[int, str]] = field(default_factory=list)
    """Each has a line of the cell, or 0, and what it wrote to standard error. The student's own
    text is not among them."""
    denied: str = ""
    """This is something that the sandbox denied the cell."""

    @property
    def was_stopped(self) -> bool:
        """Return whether we stopped the cell, in which case the error's message is our own."""
        return self.error[:1] in (("Stopped",), ("CellTimeoutError",))


@dataclass
class Runner:
    """Runs one submission's notebooks in turn. Each gets the files that the earlier ones wrote."""

    workers: Workers
    cell_seconds: float
    files: dict[str, bytes]
    """These are the student's own files, by their paths in `folder`."""
    seconds: float
    """This is the time that the submission has left."""
    folder: str = "."
    skip_tag: str = ""
    """A cell with this tag is not run, unless it is a test."""
    written: dict[str, bytes] = field(default_factory=dict)

    def run(self, cells: list[Placed]) -> dict[Placed, Ran]:
        """Run the code cells of one notebook, and return what happened in each."""
        code = [cell for cell in cells if cell.is_code and not self._is_skipped(cell)]
        files = {self._in_folder(name): data for name, data in (self.files | self.written).items()}
        stopped: dict[Placed, Ran] = {}
        while True:
            channel = Channel(self.workers, files=files)
            ran: dict[Placed, Ran] = {}
            try:
                for number, cell in enumerate(code):
                    ran[cell] = stopped.get(cell) or self._run_cell(channel, code, number)
                    if ran[cell].error[:1] == ("CellTimeoutError",):
                        stopped[cell] = ran[cell]  # so that it is skipped after a restart
                with suppress(Stopped):
                    self._collect_files(channel)
                return ran
            except Stopped as reason:
                stopped[code[len(ran)]] = _stopped("Stopped", str(reason))
            finally:
                channel.close()
                self.seconds -= channel.seconds_used

    def _in_folder(self, name: str) -> str:
        return str(PurePosixPath(self.folder, name))

    def _is_skipped(self, cell: Placed) -> bool:
        return cell.role != "test" and (self.skip_tag in cell.tags or not cell.source.strip())

    def _run_cell(self, channel: Channel, code: list[Placed], number: int) -> Ran:
        left = self.seconds - channel.seconds_used
        if left <= 0:
            return _stopped("Stopped", "the submission used up its time (submission_seconds)")
        seconds = min(self.cell_seconds, left)
        too_slow = f"it ran past the time limit of {seconds:g} s"
        students: list[int | str] = [n for n, each in enumerate(code) if each.is_students]
        students += [name for name in self.files if name.endswith(".py")]
        request = {"cell": code[number].source, "number": number, "students": students}
        request["is_test"] = code[number].role == "test"
        match reply := channel.request(request, seconds, too_slow, interrupt=True):
            case {
                "outputs": list(outputs),
                "error": None | [str(), str(), str()],
                "places": list(places),
                "values": list(values),
                "value": None | str(),
                "complaints": list(complaints),
            }:
                error = tuple(map(text, reply["error"] or ()))
                origins: dict[Any, Placed] = dict(enumerate(code))
                return Ran(
                    outputs,
                    _stopped("CellTimeoutError", too_slow).error
                    if channel.was_interrupted
                    else error,
                    [
                        (origins[x] if x in origins else text(str(x)), n)
                        for x, n in _pairs(places, int | str, int)
                    ],
                    [(text(x), text(value)) for x, value in _pairs(values, str, str)],
                    reply["value"] and text(reply["value"]),
                    [(line, text(said)) for line, said in _pairs(complaints, int, str)],
                    channel.denied,
                )
        return channel.reject()

    def _collect_files(self, channel: Channel) -> None:
        """Keep the files that the notebook wrote, except those with unsafe or clashing paths."""
        found = channel.request({}, 30, "").get("files")
        given = {*self.workers.files, *self.workers.shared}
        given |= set(map(self._in_folder, [*self.files, *self.written]))
        folders = {
            str(each)
            for name in {x.rpartition("/")[0] for x in given}
            for each in PurePosixPath(name, "file").parents
        }
        for name, content in found.items() if isinstance(found, dict) else []:
            is_safe = all(each.strip(". ") and each.isprintable() for each in name.split("/"))
            is_safe &= not {"\\", ":"} & set(name) and len(name.encode(errors="replace")) < 200
            path = PurePosixPath(self._in_folder(name))
            if is_safe and str(path) not in folders and given.isdisjoint(map(str, path.parents)):
                with suppress(ValueError, TypeError):
                    self.written[name] = base64.b64decode(content)
                    given.add(str(path))
                    folders.update(map(str, path.parents))


def _pairs(sent: list[Any], first: Any, second: Any) -> list[Any]:
    """Return those of a worker's pairs whose parts have these types."""
    pairs = [each for each in sent if isinstance(each, list) and len(each) == 2]
    return [(a, b) for a, b in pairs if isinstance(a, first) and isinstance(b, second)]


def _stopped(kind: str, why: str) -> Ran:
    return Ran(error=(kind, why, f"{kind}: {why}"))
