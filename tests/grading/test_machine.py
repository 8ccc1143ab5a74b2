"""The machine's faults are not the student's, and small files cannot cost much."""

import errno
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import psutil
import pytest

from autograder.checks.notebook.cells import Unreadable, read_cells
from autograder.checks.wire.outcome import Failure
from autograder.checks.worker import scratch
from autograder.checks.worker.clock import Clock
from autograder.checks.worker.processes import Workers
from autograder.formats.versions import may_be_the_version
from tests.kits import lost, run
from tests.machine import needs_libseccomp
from tests.mishaps import GRADIENT, HEADER, A

linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux says what a process does")
# It tells the test when the call has begun, and waits to be disturbed.
WAITS = GRADIENT.replace(
    "    return",
    "    if not os.path.exists('called'):\n"
    "        open('called', 'w').close()\n"
    "        while os.path.exists('wait'): pass\n    return",
)


@contextmanager
def disturbed(monkeypatch, action, times=1):
    """Do something to the first workers that this test starts, each in the middle of a call."""
    start, threads = Workers.start, []

    def wait_and_act(workers, process):
        folder = Path(process.scratch)
        while folder.is_dir() and not (folder / "called").exists():
            time.sleep(0.002)
        action(workers, process)
        if action is suspend:
            (folder / "wait").unlink()

    def started(workers, files):
        if len(threads) >= times:
            return start(workers, files)
        process = start(workers, files | {"wait": b""})
        threads.append(threading.Thread(target=wait_and_act, args=(workers, process)))
        threads[-1].start()
        return process

    with monkeypatch.context() as patch:
        patch.setattr(Workers, "start", started)
        yield
    for thread in threads:
        thread.join()
    assert threads


def kill(workers, process):
    with suppress(ProcessLookupError):
        os.kill(process.pid, signal.SIGKILL)


def kill_the_template(workers, process):
    psutil.Process(process.pid).parent().kill()
    kill(workers, process)


def suspend(workers, process):
    os.kill(process.pid, signal.SIGSTOP)
    time.sleep(2.5)
    os.kill(process.pid, signal.SIGCONT)


@linux
@pytest.mark.parametrize("action", [kill, kill_the_template, suspend])
def test_a_fault_that_passes_costs_nothing(released, grade, monkeypatch, action):
    with disturbed(monkeypatch, action):
        student = grade(released.model_with(A, mse_gradient=WAITS))
    assert not lost(student) and not student["notes"]


@linux
def test_a_fault_that_lasts_is_an_error(released, grade, monkeypatch):
    with disturbed(monkeypatch, kill, times=99):
        student = grade(released.model_with(A, mse_gradient=WAITS))
    assert (student["status"], student["score"]) == ("error", None)
    assert "ended from outside" in student["attention"][0]


@pytest.mark.parametrize(
    "code", ["os.kill(os.getpid(), 9)", "raise OSError(28, 'No space left on device')"]
)
def test_a_students_own_doing_is_no_fault(released, grade, code):
    assert lost(grade(released.model_with(A, mse_gradient=f"{HEADER}    {code}"))) == {
        "mse_gradient"
    }


def test_a_full_temporary_folder_is_an_error(released, grade, monkeypatch):
    writes = released.model_with(A, before="raise OSError(28, 'No space left on device')")
    usage = shutil.disk_usage(".")._replace(free=0)

    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    for owner, name, stub in (shutil, "disk_usage", lambda path: usage), (scratch, "create", full):
        with monkeypatch.context() as patch:
            patch.setattr(owner, name, stub)
            student = grade(writes)
        assert (student["status"], student["score"]) == ("error", None)
    assert not lost(grade(writes))


@linux
def test_threads_are_charged_for_their_work_and_not_for_their_wait():
    """Two processes share one processor, so each waits at least half of the time."""
    code = (
        "import os, threading\nos.sched_setaffinity(0, [min(os.sched_getaffinity(0))])\n"
        "def spin():\n    while True: pass\nthreading.Thread(target=spin).start()\n"
        "print(flush=True)"
    )
    processes = [
        subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) for _ in "ab"
    ]
    try:
        for process in processes:
            process.stdout.readline()
        clock, process = Clock(processes[0].pid), psutil.Process(processes[0].pid)
        charged, computed = clock.resume(), sum(process.cpu_times()[:2])
        for _ in range(20):
            time.sleep(0.05)
            clock.look()
        assert clock.held_up > 0.3
        assert 0 < clock.charged - charged < sum(process.cpu_times()[:2]) - computed + 0.05
    finally:
        for process in processes:
            process.kill()
            process.communicate()


@linux
def test_time_in_which_the_whole_job_was_suspended_is_not_charged(monkeypatch):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as asleep:
        clock, now = Clock(asleep.pid), time.monotonic
        monkeypatch.setattr(time, "monotonic", lambda: now() + 8)
        clock.look()
        monkeypatch.undo()
        asleep.communicate(b"\n")
    assert clock.charged < 1


@pytest.mark.parametrize(
    "body, is_flagged",
    [
        ("np.in1d(y, y)", not hasattr(np, "in1d")),
        ('print(f"{ {"a": 1}["a"] }")', sys.version_info < (3, 12)),
        ("np.meen(y)", False),
        ("print(f'{y}'", False),
    ],
)
def test_what_may_be_the_graders_version_goes_to_a_person(released, grade, body, is_flagged):
    source = GRADIENT.replace("    return", f"    {body}\n    return")
    student = grade(released.model_with(A, mse_gradient=source))
    assert ["the student's versions" in x for x in student["attention"]] == [True] * is_flagged


@pytest.mark.parametrize(
    "kind, text, line",
    [
        ("AttributeError", "`np.NaN` was removed in the NumPy 2.0 release.", ""),
        ("AttributeError", "module 'numpy' has no attribute 'trapz'", ""),
        ("AttributeError", "'DataFrame' object has no attribute 'append'", ""),
        ("ImportError", "cannot import name 'batched' from 'itertools' (unknown location)", ""),
        ("SyntaxError", "invalid syntax", "type Vector = list[float]"),
        ("SyntaxError", "expected '('", "def first[T](items):"),
    ],
)
def test_other_differences_between_versions(kind, text, line):
    assert may_be_the_version(Failure(kind, text, line=line))


def test_feedback_shows_no_hidden_inputs_that_the_code_has_kept(released, grade):
    keeps = "stash = []\ndef predict(X, w):\n    stash.append(w)\n    return X @ w"
    tells = f"{HEADER}    stash.append(w)\n    raise ValueError(f'kept {{len(stash)}};')"
    typed = "class Late:\n    def __float__(self): return 700.0 + len(stash)\nchildren_mse = Late()"
    work = released.model_with(A, predict=keeps, mse_gradient=tells, children_mse=typed)
    said = json.dumps(grade(work)["exercises"])
    assert re.findall(r"kept (\d+)", said) == ["1"]
    assert "700 is not right" in said


def test_an_error_gives_no_second_guess(released, grade):
    right, wrong = "[33.39, 4.17, -0.32]", "[30, 4.17, -0.32]"
    marks = []
    for first, second in (right, wrong), (wrong, right):
        for later in ("w[:] = {}\nw[9] = 0", "sum = 0\nw[:] = {} if sum([1]) else 0"):
            source = f"w = {first}\n{later.format(second)}".replace("w", "children_weights")
            student = grade(released.model_with(A, children_weights=source))
            marks.append("children_weights" not in lost(student))
    assert marks == [False, False, True, True]


def test_results_far_larger_than_the_references_are_refused(released, grade):
    work = released.model_with(A, mse_gradient=f"{HEADER}    return [0] * 10**5")
    student = grade(work)
    assert lost(student) == {"mse_gradient"}
    assert "result_mb" in student["exercises"]["mse_gradient"]["messages"][0]


@pytest.mark.parametrize(
    "text, says",
    [
        ('{"cells": [], "metadata": [' + "[]," * 10**6 + "[]]}", "values apart from outputs"),
        ("x = 1\n" * 11_000, "lines of code"),
        ("x = 1;" * 11_000, "lines of code"),
        ("x = [" + "1," * 80_000 + "]", "words and symbols"),
    ],
    ids=["values", "lines", "semicolons", "words"],
)
def test_what_would_cost_too_much_is_refused_unparsed(text, says):
    with pytest.raises(Unreadable, match=says):
        read_cells("a.ipynb", text.encode(), 1024)


def test_outputs_count_against_no_limit_on_parsing():
    outputs = [{"text": ['a "]" \\', "[\\\\"] * 9000, "data": {"x": [1.5] * 10**6, "outputs": []}}]
    cells = [{"outputs": outputs, "source": 'x = {"outputs": ["]"]}'}, {"source": "y = 2"}]
    read = read_cells("a.ipynb", json.dumps({"cells": cells}).encode(), 1024)
    assert [cell.source for cell in read] == [cell["source"] for cell in cells]


@needs_libseccomp
def test_a_call_that_libseccomp_does_not_know_leaves_the_rest_of_the_filter(tmp_path):
    code = (
        "import pyseccomp, socket\nfrom autograder.sandbox import system_calls\n"
        "known = pyseccomp.resolve_syscall\n"
        "pyseccomp.resolve_syscall = lambda a, n: -1 if n == 'close_range' else known(a, n)\n"
        "system_calls.prepare(1, False)('')\n"
        "try: socket.socket()\nexcept PermissionError: print('refused')"
    )
    assert run(sys.executable, "-c", code, cwd=tmp_path).stdout == "refused\n"
