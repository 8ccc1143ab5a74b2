"""A real Dask scheduler and two workers, on loopback."""

import json
import os
import socket
import subprocess
import time
from contextlib import ExitStack

import pytest

from tests.kits import BIN, scores
from tests.mishaps import A


@pytest.fixture
def dask(tmp_path):
    with ExitStack() as stack:

        def start(*arguments, **environment):
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            command = [BIN / "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0"]
            environment = os.environ | {"TMPDIR": str(tmp_path)} | environment
            process = subprocess.Popen(command, cwd=tmp_path, env=environment, **quiet)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start


def test_marks_equal_the_local_ones_when_a_worker_is_killed(kit, dask, tmp_path):
    file = tmp_path / "scheduler.json"
    dask("scheduler", "--port", "0", "--scheduler-file", file)
    worker = ("worker", "--scheduler-file", file, "--nthreads", "1", "--no-nanny")
    workers = [dask(*worker), dask(*worker)]
    pry = f"import time; time.sleep(0.2); open({str(kit.root / 'grading_config.py')!r})"
    work = {
        f"s{n:02}.ipynb": kit.model_with(
            A, before=pry, predict=f"def predict(X, w):\n    return {n % 3} * X @ w"
        )
        for n in range(14)
    }
    folder = kit.submit(work)
    local = kit.copy(tmp_path / "local").grade(A, folder)
    assert len({str(scores(each)) for each in local.values()}) > 1

    address = json.loads(file.read_text())["address"]
    command = [BIN / "autograder", "grade", A, folder, "--json", "--scheduler", address]
    with subprocess.Popen(command, cwd=kit.root, stdout=subprocess.PIPE) as grader:
        while len(list((kit.course / "results" / A).glob("*.json"))) < 4:
            assert grader.poll() is None
            time.sleep(0.02)
        workers[0].kill()
        remote = json.loads(grader.communicate()[0])["students"]
    assert {each["student"]: each for each in remote} == local

    other = tmp_path / "other" / "numpy-0.1.dist-info"
    other.mkdir(parents=True)
    (other / "METADATA").write_text("Metadata-Version: 2.1\nName: numpy\nVersion: 0.1\n")
    workers[1].terminate()
    workers[1].wait()
    dask(*worker, PYTHONPATH=os.pathsep.join([str(other.parent), os.environ.get("PYTHONPATH", "")]))
    assert "has numpy version 0.1" in kit.refuses("grade", A, "--force", "--scheduler", address)


def test_an_unreachable_scheduler_gets_one_line(kit):
    folder = kit.submit({"ada.ipynb": kit.model(A)})
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert f"Cannot reach a Dask scheduler at {address}" in kit.refuses(
            "grade", A, folder, "--scheduler", address
        )
