"""The files that go to students beside the notebook."""

import base64
import io
import json
import re
import zipfile
from collections.abc import Mapping
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ... import files
from ...checks.explain.evidence import Evidence
from ...checks.manifest import Manifest
from ...checks.notebook.setup import carrying, is_setup
from ...checks.selfcheck.handout import DATA_FILE
from ...checks.selfcheck.versions import this_python
from ...course.folder import FORMAT
from ...kit.beside import given_files, libraries_of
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
"""A single notebook may be run in a folder that has other projects."""
MAX_CARRIED_MB = 20
"""In base 64. The grader reads no notebook that is much larger."""


def support_files(
    manifest: Manifest, solutions: Solutions, numbers: Mapping[str, Any]
) -> dict[str, bytes]:
    """What is this handout's alone has its name, so that several can share a folder."""
    root, own, package = solutions.root, f"selfcheck_{manifest.name}", PACKAGE / "checks"
    checks = root / "exercises" / manifest.name / "test_public.py"
    public = checks.read_bytes() if checks.exists() else b""
    grader = this_python(libraries_of(root, manifest))
    data = _self_check_data(manifest, solutions, numbers) | {"grader": grader}
    pins = "".join(f"{name}=={version}\n" for name, version in grader["libraries"].items())
    texts = {
        "README.md": render("handout_readme.md", manifest=manifest, python=grader["python"]),
        "pytest.ini": PYTEST_INI,
        "requirements.txt": f"# The grader has Python {grader['python']}.\n{pins}pytest\njupyter\n",
        f"{own}/{DATA_FILE}": json.dumps(data),
    }
    copies = {
        f"{own}/{path.relative_to(package).as_posix()}": path
        for path in package.rglob("*")
        if path.suffix in (".py", ".ini", ".html")
    }
    copies["conftest.py"] = copies.pop(f"{own}/selfcheck/folder_plugin.py")
    return (
        given_files(root, manifest)
        | {f"{own}/test_public.py": re.sub(rb"\bautograder\.checks\b", own.encode(), public)}
        | {path: text.encode() for path, text in texts.items()}
        | {path: source.read_bytes() for path, source in copies.items()}
    )


def carried(support: Mapping[str, bytes]) -> str:
    """What the set-up cell of a handout in one file holds. Empty if that would be too much."""
    content = zipped({path: x for path, x in support.items() if path not in _ONLY_IN_THE_ZIP})
    text = base64.b64encode(content).decode()
    return text if len(text) <= MAX_CARRIED_MB << 20 else ""


def write_one_file(path: Path, notebook: dict[str, Any], content: str) -> None:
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
    with closing(open_suite(solutions, manifest, is_public=True)) as suite:
        checker = build_checker(manifest, solutions, suite, "", numbers)
        evidence = {}
        for name in manifest.automatic:
            found = checker.evidence(name)
            evidence[name] = (Evidence(found.objects) if manifest.personal else found).to_json()
    keys = checker.keys
    if manifest.personal:
        keys = {name: key.forms_only() for name, key in keys.items()}
    return {
        "format": FORMAT,
        "manifest": asdict(manifest),
        "evidence": evidence,
        "recorded": suite.recorded,
        "practice": practice_bank(solutions),
        "keys": {name: asdict(key) for name, key in keys.items()},
    }


def zipped(content: Mapping[str, bytes], onto: bytes = b"") -> bytes:
    """A new zip, or `onto` with more files. The same files always give the same bytes."""
    buffer = io.BytesIO(onto)
    with zipfile.ZipFile(buffer, "a") as archive:
        for path, data in sorted(content.items()):
            info = zipfile.ZipInfo(path, date_time=(2020, 1, 1, 0, 0, 0))
            info.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
