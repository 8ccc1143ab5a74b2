import os
import shutil

import pytest

from tests.kits import Kit, grader
from tests.machine import HAS_A_SANDBOX, WAIVE_THE_SANDBOX

LONGEST = ("exam", "main_job", "against_stock", "a_lecturers_lab", "page", "nothing_lost", "docs")


def pytest_collection_modifyitems(items):
    """The longest modules start first, so that none runs alone at the end."""
    items.sort(key=lambda item: item.path.stem.removeprefix("test_") not in LONGEST)


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory):
    """What this process, and every Python that it starts, is set up with."""
    folder = tmp_path_factory.mktemp("imports")
    # jsonschema builds this optional grammar in every Jupyter program, for over a second.
    (folder / "rfc3987_syntax.py").write_text("raise ImportError")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
        patch.setenv("OPENBLAS_NUM_THREADS", "1")  # as the command sets it, before it imports NumPy
        if not HAS_A_SANDBOX:
            (folder / "sitecustomize.py").write_text(WAIVE_THE_SANDBOX)
            exec(WAIVE_THE_SANDBOX)
        yield


@pytest.fixture(scope="module")
def browser():
    """The system's Chromium, driven by Playwright."""
    from playwright.sync_api import sync_playwright

    path = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if path is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        arguments = ["--disable-background-networking", "--disable-component-update"]
        # Chromium would draw its address bar for each page, which costs more than the page.
        arguments += ["--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup"]
        browser = playwright.chromium.launch(executable_path=path, args=arguments)
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """A kit with `linear_regression` released, and short time limits. Copy it to change it."""
    kit = Kit.create(tmp_path_factory.mktemp("released") / "kit")
    kit.edit("grading_config.py", "statement_seconds=10", "statement_seconds=1.5")
    kit.edit("grading_config.py", "call_seconds=5", "call_seconds=1")
    kit.edit("grading_config.py", "memory_mb=1024", "memory_mb=200")
    kit.run("release", "linear_regression")
    return kit


@pytest.fixture
def kit(released, tmp_path):
    return released.copy(tmp_path / "a kit [à moi]")


@pytest.fixture(scope="module")
def grade(released):
    """Grades `linear_regression` in real workers, without the cost of a command each time."""
    with grader(released, "linear_regression") as grade:
        yield grade
