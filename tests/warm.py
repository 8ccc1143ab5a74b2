"""Runs a command in a process that is forked from one with the slow libraries already imported.

That saves seconds on each of hundreds of commands. None of our own code is imported beforehand, and
the tests of the instructors' page and of the demo start their commands afresh.
"""

import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    ["nbgrader.apps", "pandas", "matplotlib.pyplot", "pytest", "jupytext", "pydantic.main", "typer"]
)


def run(command, cwd, env):
    """`command` starts with the path of a Python script."""
    with tempfile.TemporaryDirectory() as folder:
        outputs = [Path(folder, name) for name in ("out", "err")]
        process = _CONTEXT.Process(target=_become, args=(command, cwd, env, outputs))
        process.start()
        process.join()
        texts = [path.read_text(errors="replace") for path in outputs]
    return subprocess.CompletedProcess(command, process.exitcode, *texts)


def _become(command, cwd, env, outputs):
    for number, path in enumerate(outputs, 1):
        with path.open("wb") as file:
            os.dup2(file.fileno(), number)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = command
    runpy.run_path(command[0], run_name="__main__")
