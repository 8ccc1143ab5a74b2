"""Each guard, tried against files, processes and loopback servers that the test itself makes."""

import os
import shutil
import socket
import subprocess
import sys
import textwrap
import uuid
from pathlib import Path

import psutil
import pytest

import autograder
from tests.kits import grader, lost, run, scores
from tests.machine import HAS_LINUX_SANDBOX, needs_libseccomp
from tests.mishaps import A

REFUSED = ("PermissionError", "OSError")


@pytest.fixture(scope="module")
def confined(grade):
    if not HAS_LINUX_SANDBOX:
        pytest.skip("this system has no Landlock, or no libseccomp")
    return grade


def attempt(grade, code):
    """What a submission's code gives as `result`, or the exception that it meets."""
    script = (
        "import os, socket, subprocess, sys\nresult = None\n"
        f"try:\n{textwrap.indent(code, '    ')}\n"
        "except Exception as error:\n    result = type(error).__name__\n"
        "raise RuntimeError(f'<<{result}>>')"
    )
    notes = " ".join(grade(script)["notes"])
    return notes.split("<<")[1].split(">>")[0] if "<<None" not in notes else None


def test_libraries_and_scratch_are_usable(confined):
    code = (
        "import asyncio, shutil, sqlite3, tempfile, threading, scipy.special\n"
        "open('a', 'w').write('kept'); shutil.copy('a', tempfile.mkdtemp())\n"
        "asyncio.run(asyncio.sleep(0)); t = threading.Thread(); t.start(); t.join()\n"
        "result = open('a').read()"
    )
    assert attempt(confined, code) == "kept"


def test_scikit_learn_can_count_its_threads(confined):
    code = "import threadpoolctl\nresult = bool(threadpoolctl.threadpool_info())"
    assert attempt(confined, code) == "True"


def test_secrets_cannot_be_read_or_listed(confined, released, tmp_path):
    (tmp_path / "classmate.ipynb").write_text("theirs")
    files = [
        released.root / "solutions" / A / "reference.py",
        released.course / "autograder.json",
        released.course / "gradebook.db",
        tmp_path / "classmate.ipynb",
        Path(autograder.__file__),
        f"/proc/{os.getpid()}/environ",
        f"/proc/{os.getpid()}/mem",
        f"/proc/{os.getpid()}/maps",
        f"/proc/{os.getpid()}/cmdline",
        "/proc/self/mountinfo",
    ]
    for file in files:
        assert attempt(confined, f"open({str(file)!r}, 'rb').close()") == "PermissionError", file
    for folder in (released.root, tmp_path, ".."):
        assert attempt(confined, f"os.listdir({str(folder)!r})") == "PermissionError", folder


def test_another_workers_folder_is_closed_and_the_shared_rules_are_out_of_reach(confined):
    other = Path(attempt(confined, "result = os.getcwd()"))
    other.mkdir()
    (other / "inputs").write_text("hidden")
    try:
        for mode in "rw":
            assert attempt(confined, f"open({str(other / 'inputs')!r}, {mode!r})") in REFUSED
    finally:
        shutil.rmtree(other)
    links = "filter(os.path.lexists, (f'/proc/self/fd/{n}' for n in range(64)))"
    held = attempt(confined, f"result = sorted({{os.readlink(x).split(':')[0] for x in {links}}})")
    assert held == "['/dev/null', 'socket']"


@pytest.mark.parametrize(
    "code",
    [
        "open(F, 'a').write('x')",
        "open(F + '.new', 'w')",
        "os.remove(F)",
        "os.truncate(F, 0)",
        "os.open(F, os.O_RDONLY | os.O_TRUNC)",
        "os.rename(F, 'mine')",
        "os.link(F, 'mine'); open('mine', 'w')",
        "os.symlink(F, 'mine'); open('mine', 'w')",
        "os.chmod(F, 0)",
        "os.chown(F, 1, 1)",
        "os.utime(F, (0, 0))",
        "os.setxattr(F, 'user.note', b'x')",
    ],
)
def test_files_outside_the_scratch_folder_cannot_be_changed(confined, tmp_path, code):
    file = tmp_path / "marks.txt"
    file.write_text("marks")
    before = file.stat()
    result = attempt(confined, f"F = {str(file)!r}\n{code}")
    # These two report success and do nothing, so that copying a file works.
    assert result in ([None] if code.startswith(("os.chmod", "os.utime")) else REFUSED)
    assert list(tmp_path.iterdir()) == [file]
    assert (file.stat().st_ctime_ns, file.read_text()) == (before.st_ctime_ns, "marks")


@pytest.mark.parametrize("kind", ["tcp", "udp", "unix", "abstract", "pair"])
def test_there_is_no_network(confined, tmp_path_factory, kind):
    family = socket.AF_INET if kind in ("tcp", "udp") else socket.AF_UNIX
    stream = kind not in ("udp", "pair")
    style = socket.SOCK_STREAM if stream else socket.SOCK_DGRAM
    path = f"\0{uuid.uuid4()}" if kind == "abstract" else str(tmp_path_factory.mktemp("s") / "s")
    with socket.socket(family, style) as server:
        server.bind(("127.0.0.1", 0) if family == socket.AF_INET else path)
        server.setblocking(False)
        if stream:
            server.listen()
        make = f"socket.socket({family:d}, {style:d})"
        if kind == "pair":
            make = f"socket.socketpair({family:d}, {style:d})[0]"
        target = repr(server.getsockname())
        use = f"connect({target})" if stream else f"sendto(b'x', {target})"
        assert attempt(confined, f"{make}.{use}") in REFUSED
        with pytest.raises(BlockingIOError):
            server.accept() if stream else server.recv(1)


def test_other_processes_cannot_be_signalled_or_limited(confined):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        for code in (
            f"os.kill({other.pid}, 9)",
            "os.kill(os.getppid(), 0)",
            f"import resource; resource.prlimit({other.pid}, resource.RLIMIT_CPU, (0, 0))",
            f"os.setpriority(os.PRIO_PROCESS, {other.pid}, 19)",
            "os.setsid()",
            "os.fork()",
        ):
            assert attempt(confined, code) in REFUSED, code
        other.communicate(b"\n")
    assert other.returncode == 0


def test_limits_cannot_be_raised(confined):
    code = "import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))"
    assert attempt(confined, code) in (*REFUSED, "ValueError")


def test_a_worker_holds_nothing_secret(released, monkeypatch):
    monkeypatch.setenv("INSTRUCTORS_TOKEN", "hunter2")
    code = (
        "import gc\nfiles = [getattr(m, '__file__', None) or '' for m in sys.modules.values()]\n"
        "result = ['INSTRUCTORS_TOKEN' in os.environ, any('solutions' in f for f in files)]"
    )
    with grader(released, A) as grade:
        assert attempt(grade, code) == "[False, False]"


def test_the_disk_limit_costs_only_that_statement(grade, released):
    for code in (
        "open('big', 'wb').write(bytes(60 << 20))",
        "for n in range(99): open(f'f{n}', 'wb').write(bytes(10 << 20))",
        "for n in range(10**6): open(f'f{n}', 'wb').close()",
    ):
        student = grade(released.model_with(A, before=code))
        assert not lost(student)
        assert "disk_mb" in student["notes"][0]


def test_children_are_confined_limited_and_ended(confined, released):
    secret, marker = released.course / "autograder.json", uuid.uuid4().hex
    read = f"import sys; print('started', flush=True); open({str(secret)!r})"
    sleep = f"subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60) # {marker}'])"
    with grader(released, A, limits={"processes": 3, "statement_seconds": 10}) as grade:
        run = f"done = subprocess.run([sys.executable, '-c', {read!r}], capture_output=True)"
        code = f"{run}\nresult = done.stdout, b'PermissionError' in done.stderr"
        assert attempt(grade, code) == r"(b'started\n', True)"
        assert attempt(grade, f"result = {sleep}.poll() or 'running'") == "running"
        many = f"import subprocess, sys\nfor n in range(6): {sleep}"
        student = grade(released.model_with(A, before=many))
    assert not lost(student)
    assert "(processes)" in student["notes"][0]
    left = [p for p in psutil.process_iter(["cmdline"]) if marker in str(p.info["cmdline"])]
    assert not psutil.wait_procs(left, timeout=5)[1]


def test_nothing_is_left_for_the_next_submission(grade):
    spoil = (
        "import numpy, builtins\nnumpy.pi = builtins.left = 3\nresult = os.getcwd()\n"
        "open('left', 'w').close(); os.mkdir('shut', 0o500)\n"
        "for n in range(900): os.mkdir('d'); os.chdir('d')"
    )
    scratch = Path(attempt(grade, spoil))
    assert scratch.parent.exists() and not list(scratch.parent.iterdir())
    look = (
        "import numpy, builtins\nresult = numpy.pi > 3, "
        "hasattr(builtins, 'left'), os.path.exists('left')"
    )
    assert attempt(grade, look) == "(True, False, False)"


def test_random_numbers_are_the_same_every_time(grade):
    code = (
        "import random, numpy as np\nrandom.seed()\n"
        "result = random.random(), random.Random().random(), np.random.rand(), "
        "np.random.default_rng().random(), np.random.RandomState().rand(), hash('a')"
    )
    first = attempt(grade, code)
    assert first.count(",") == 5
    assert attempt(grade, code) == first


def test_without_fork_marks_are_the_same_and_the_gap_is_recorded(grade, released, monkeypatch):
    work = released.model_with(A, before="while True: pass", mse="def mse(X, y, w): return 1")
    forked = grade(work)
    monkeypatch.delattr(os, "fork")
    with grader(released, A, needs_sandbox=False) as spawning:
        spawned = spawning(work)
    assert scores(spawned) == scores(forked) and lost(spawned) == {"mse"}
    assert spawned["unprotected"] == ["files", "the network", "other processes"]


@needs_libseccomp
def test_a_file_that_is_opened_for_reading_cannot_be_emptied_whatever_landlock_does(tmp_path):
    (tmp_path / "library.py").write_text("kept")
    code = (
        "import os\nfrom autograder.sandbox import system_calls\n"
        "system_calls.prepare(1, False)('')\n"
        "for mode in 'w', 'w+', 'r': open('mine', mode).close()\n"
        "os.open('library.py', os.O_RDONLY | os.O_TRUNC)"
    )
    assert "OSError" in run(sys.executable, "-c", code, cwd=tmp_path, ok=False).stderr
    assert (tmp_path / "mine").exists() and (tmp_path / "library.py").read_text() == "kept"
