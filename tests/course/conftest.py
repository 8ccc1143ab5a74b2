import pytest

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
