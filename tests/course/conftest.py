import shutil

import pytest

from tests.kits import run
from tests.small import Small, warm_graders


@pytest.fixture(scope="package")
def small_released(tmp_path_factory):
    kit = Small.create(tmp_path_factory.mktemp("small") / "kit", "lab")
    kit.run("release")
    return kit


@pytest.fixture(scope="module")
def warm():
    with warm_graders():
        yield


@pytest.fixture
def small(small_released, warm, tmp_path):
    """One assignment, `lab`, that is out of 4 and due at `tests.small.DUE`."""
    return small_released.copy(tmp_path / "kit")


@pytest.fixture(scope="package")
def certificate(tmp_path_factory):
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    folder = tmp_path_factory.mktemp("tls")
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    names = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    run(*command.split(), *names.split(), cwd=folder)
    return folder / "cert.pem"
