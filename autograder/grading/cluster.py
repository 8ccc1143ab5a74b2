"""Grading on Dask. The kit travels with each task, so no file system is shared."""

import logging
import os
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any

from .. import files
from ..errors import UserError
from ..formats.registry import format_named
from ..formats.tasks import Job, Task, failure
from ..records import Result
from ..release.fingerprints import engine_fingerprint
from . import kept

_WAIT_SECONDS = 60
_LIBRARIES = ("regression-kit", "distributed", "numpy", "pandas", "matplotlib")


def grade_on_cluster(
    address: str, job: Job, kit: dict[str, bytes], tasks: Iterator[Task]
) -> Iterator[tuple[Task, Result]]:
    try:
        import distributed
    except ImportError:
        raise UserError("--scheduler needs Dask: pip install 'dask[distributed]'") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", "Mismatched versions")  # those that matter are refused below
    try:
        client = distributed.Client(address, timeout=10)
    except (OSError, ValueError, RuntimeError, TypeError) as error:  # TypeError: no TLS keys
        cause = str(error).splitlines()[0]
        raise UserError(f"Cannot reach a Dask scheduler at {address}: {cause}") from None
    batch, ours = os.urandom(8).hex(), _versions()
    with client:
        try:
            _await_workers(client, address, ours)
            running: dict[Any, Task] = {}
            while True:
                room = 3 * max(len(client.nthreads()), 1) - len(running)
                for task in islice(tasks, max(room, 0)):
                    arguments = _Sealed(batch, ours, job, kit, task)
                    running[client.submit(_grade, arguments, pure=False)] = task
                if not running:
                    return
                try:
                    done = distributed.wait(list(running), 5, "FIRST_COMPLETED").done
                except TimeoutError:
                    _await_workers(client, address, None)
                    continue
                for future in done:
                    task = running.pop(future)
                    try:
                        yield task, future.result()
                    except UserError as error:
                        raise UserError(f"On a Dask worker: {error}") from None
                    except distributed.KilledWorker:
                        yield task, failure(task, "Dask workers kept ending while they graded it")
        except (OSError, distributed.client.FutureCancelledError) as error:
            raise UserError(
                f"Lost the Dask scheduler at {address}. Run it again. ({error})"
            ) from None
        finally:
            with suppress(Exception):
                client.run(kept.finish, batch)


def _await_workers(client: Any, address: str, ours: dict[str, str] | None) -> None:
    try:
        client.wait_for_workers(1, timeout=_WAIT_SECONDS)
    except TimeoutError:
        raise UserError(f"The Dask scheduler at {address} has no workers.") from None
    if ours is None:
        return
    try:
        theirs = client.run(_versions)
    except Exception as error:
        raise UserError(f"Install this regression-kit on every Dask worker: {error}") from None
    for worker, versions in theirs.items():
        _compare(f"The Dask worker {worker}", versions, ours)


def _versions() -> dict[str, str]:
    return {name: version(name) for name in _LIBRARIES} | {"engine": engine_fingerprint()[:8]}


def _compare(who: str, theirs: dict[str, str], ours: dict[str, str]) -> None:
    for name, wanted in ours.items():
        if theirs.get(name) != wanted:
            raise UserError(
                f"{who} has {name} version {theirs.get(name)}, and this machine has {wanted}. "
                "Install the same on both."
            )


class _Sealed:
    """Dask searches lists, dicts and dataclasses for tasks, and prints them in its logs."""

    def __init__(self, *content: Any) -> None:
        self.content = content


def _grade(sealed: _Sealed) -> Result:
    batch, versions, job, kit, task = sealed.content
    return kept.grade(batch, lambda: _grader(versions, job, kit), task)


@contextmanager
def _grader(versions: dict[str, str], job: Job, kit: dict[str, bytes]) -> Iterator[Any]:
    _compare("A Dask worker", _versions(), versions)  # it may have joined late
    with tempfile.TemporaryDirectory(prefix="autograder-kit-") as root:
        for path, content in kit.items():
            files.write(Path(root, path), content)
        job = replace(job, root=Path(root))
        with closing(format_named(job.format).open_grader(job)) as grader:
            yield grader
