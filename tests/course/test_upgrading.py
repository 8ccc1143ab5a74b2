"""The manual's page on upgrading, followed as it is written."""

import re
import shutil
from unittest import mock

import pytest

from tests.kits import REPOSITORY, run
from tests.small import FIXTURE, Small

PAGE = (REPOSITORY / "docs/upgrading.md").read_text()
LESSON, REFERENCE = "exercises/temperature/lesson.py", "solutions/temperature/reference.py"


def follow(kit, block):
    """Each command's output."""
    lines = re.findall(r"(?m)^\$ (.+)$", re.findall(r"(?s)```console\n(.*?)```", PAGE)[block])
    for line in lines:
        words = line.split()[1:] + ["--secrets", "1"] * ("verify" in line)
        done = (
            kit.run(*words)
            if line.startswith("autograder")
            else run("sh", "-c", line, cwd=kit.root, ok=None)
        )
        yield done.stdout + done.stderr


@pytest.fixture
def stored(tmp_path, warm):
    shutil.unpack_archive(FIXTURE, tmp_path / "kit")
    return Small(tmp_path / "kit")


def test_a_new_version_keeps_every_mark(stored):
    _, export, status = follow(stored, 0)
    assert "Graded temperature first" in export and "moved" not in export
    assert "temperature yes 3/4 2 1" in " ".join(status.split())
    assert "ada,Ada Testwell,87.5," in (stored.root / "term.csv").read_text()


@pytest.mark.skipif(not shutil.which("patch"), reason="patch is not installed")
def test_corrections_join_an_edited_kit(stored, tmp_path):
    package = stored.copy(tmp_path / "package/starter_kit")
    stored.edit(REFERENCE, "1 point for", "My own guide: 1 point for")
    stored.edit(LESSON, "# Temperatures", "# My title")
    with mock.patch("autograder.kit.folder.PACKAGE", package.root.parent):
        list(follow(stored, 1))
        package.edit(LESSON, "# Temperatures", "# Their title")
        package.edit(LESSON, "twice as warm", "twice as hot")
        package.submit({"solutions/temperature/added.py": "x = 1\n"}, ".")
        _, patch, verify = follow(stored, 2)
    lesson = (stored.root / LESSON).read_text()
    assert "My title" in lesson and "twice as hot" in lesson and verify.count(": ok") == 2
    assert "My own guide" in (stored.root / REFERENCE).read_text()
    assert (stored.root / "solutions/temperature/added.py").exists()
    assert f"{LESSON}.rej" in patch and "Their title" in (stored.root / f"{LESSON}.rej").read_text()
    assert stored.grade("temperature")["ada"]["score"] == 3.5
