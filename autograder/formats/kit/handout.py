"""Builds the files that go to students beside the notebook."""

import base64
import io
import json
import re
import zipfile
from collections.abc import Mapping
from contextlib import closing
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from ... import files
from ...checks.explain.evidence import Evidence, Examples
from ...checks.manifest import Manifest
from ...checks.notebook.setup import carrying, is_setup
from ...checks.selfcheck.handout import DATA_FILE
from ...checks.selfcheck.versions import this_python
from ...course.folder import FORMAT
from ...kit.beside import given_files, libraries_of
from ...kit.built import lesson_folder
from ...kit.folder import PACKAGE
from ...kit.practice import practice_bank
from ...kit.proof import build_checker, open_suite
from ...kit.solutions import Solutions
from ...notebooks import as_json
from ...pages import render

PYTEST_INI = """\
[pytest]
testpaths = .
python_files = test_public.py
addopts = -q --tb=no -rN -p no:cacheprovider
"""
_ONLY_IN_THE_ZIP = ("README.md", "pytest.ini", "requirements.txt")
"""A handout in one file leaves these out, because it may be unpacked among other projects."""
MAX_CARRIED_MB = 20
"""This limits the base64 zip in a set-up cell. The grader reads no notebook that is much larger."""


def support_files(
    manifest: Manifest, solutions: Solutions, numbers: Mapping[str, Any]
) -> dict[str, bytes]:
    """Return every file of a handout except the notebook, by its path.

    The self-check's folder is named after the assignment, so several handouts can share a folder.
    """
    root, folder, package = solutions.root, f"selfcheck_{manifest.name}", PACKAGE / "checks"
    checks = lesson_folder(root, manifest.name) / "test_public.py"
    public = checks.read_bytes() if checks.exists() else b""
    grader = this_python(libraries_of(root, manifest))
    data = _self_check_data(manifest, solutions, numbers) | {"grader": grader}
    pins = "".join(f"{name}=={version}\n" for name, version in grader["libraries"].items())
    texts = {
        "README.md": render("handout_readme.md", manifest=manifest, python=grader["python"]),
        "pytest.ini": PYTEST_INI,
        "requirements.txt": f"# The grader has Python {grader['python']}.\n{pins}pytest\njupyter\n",
        f"{folder}/{DATA_FILE}": json.dumps(data),
    }
    copies = {
        f"{folder}/{path.relative_to(package).as_posix()}": path
        for path in package.rglob("*")
        if path.suffix in (".py", ".ini", ".html")
    }
    copies["conftest.py"] = copies.pop(f"{folder}/selfcheck/folder_plugin.py")
    return (
        given_files(root, manifest)
        | {f"{folder}/test_public.py": re.sub(rb"\bautograder\.checks\b", folder.encode(), public)}
        | {path: text.encode() for path, text in texts.items()}
        | {path: source.read_bytes() for path, source in copies.items()}
    )


def carried(support: Mapping[str, bytes]) -> str:
    """Return the base64 zip for the set-up cell of a handout in one file, or "" if too large."""
    content = zipped({path: x for path, x in support.items() if path not in _ONLY_IN_THE_ZIP})
    text = base64.b64encode(content).decode()
    return text if len(text) <= MAX_CARRIED_MB << 20 else ""


def write_one_file(path: Path, notebook: dict[str, Any], content: str) -> None:
    """Write the notebook with `content`, a base64 zip, in its set-up cell, which is folded.

    If `content` is empty there is no handout in one file, and any earlier one is removed.
    """

    def with_content(cell: dict[str, Any]) -> dict[str, Any]:
        if not is_setup(source := "".join(cell["source"])):
            return cell
        folded = {"jupyter": {"source_hidden": True}, "cellView": "form"}  # the second is Colab's
        return cell | {"source": carrying(source, content), "metadata": cell["metadata"] | folded}

    if content:
        files.write(path, as_json(notebook | {"cells": [*map(with_content, notebook["cells"])]}))
    else:
        path.unlink(missing_ok=True)


def _self_check_data(
    manifest: Manifest, solutions: Solutions, numbers: Mapping[str, Any]
) -> dict[str, Any]:
    """Return what the self-check needs in place of the solutions.

    Where it judges only form, the reference's results and the right values are left out.
    """
    with closing(open_suite(solutions, manifest, is_public=True)) as suite:
        checker = build_checker(manifest, solutions, suite, "", numbers)
        evidence = {}
        for name in manifest.automatic:
            found, is_secret = checker.evidence(name), checker.judges_form_only(name)
            if is_secret:
                checks = [*range(len(suite.checks.get(name, [])))]
                found = Evidence(found.objects, make_examples=partial(Examples, [], [], checks))
            evidence[name] = found.to_json()
    return {
        "format": FORMAT,
        "manifest": asdict(manifest),
        "evidence": evidence,
        "recorded": suite.recorded,
        "practice": practice_bank(solutions),
        "keys": {name: asdict(key) for name, key in checker.keys.items()},
    }


def zipped(content: Mapping[str, bytes], onto: bytes = b"") -> bytes:
    """Return a new zip, or the zip `onto` with more files. The same files give the same bytes."""
    buffer = io.BytesIO(onto)
    with zipfile.ZipFile(buffer, "a") as archive:
        for path, data in sorted(content.items()):
            info = zipfile.ZipInfo(path, date_time=(2020, 1, 1, 0, 0, 0))
            info.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
