"""The files that go to students beside the notebook."""

import io
import json
import re
import zipfile
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from ..checks.data.manifest import Manifest
from ..checks.diagnose.evidence import Evidence
from ..checks.handout import DATA_FILE
from ..course.folder import FORMAT
from ..kit.beside import given_files
from ..kit.folder import PACKAGE
from ..kit.practice import practice_bank
from ..kit.proof import build_checker, open_suite
from ..kit.solutions import Solutions
from ..pages import render

CONFTEST = "from selfcheck.plugin import pytest_configure  # noqa: F401\n"
PYTEST_INI = """\
[pytest]
testpaths = test_public.py
pythonpath = .
addopts = -q --tb=no -rN -p no:cacheprovider
markers = exercise
"""


def support_files(
    manifest: Manifest, solutions: Solutions, numbers: Mapping[str, Any]
) -> dict[str, bytes]:
    root, name = solutions.root, manifest.name
    checks = root / "exercises" / name / "test_public.py"
    public = checks.read_text(encoding="utf-8-sig") if checks.exists() else ""
    texts = {
        "README.md": render("handout_readme.md", manifest=manifest),
        "conftest.py": CONFTEST,
        "pytest.ini": PYTEST_INI,
        "test_public.py": re.sub(r"\bautograder\.checks\b", "selfcheck", public),
        f"selfcheck/{DATA_FILE}": json.dumps(_self_check_data(manifest, solutions, numbers)),
    }
    package = PACKAGE / "checks"
    return (
        given_files(root, manifest)
        | {path: text.encode() for path, text in texts.items()}
        | {
            f"selfcheck/{path.relative_to(package).as_posix()}": path.read_bytes()
            for path in sorted(package.rglob("*"))
            if path.suffix in (".py", ".ini")
        }
    )


def _self_check_data(
    manifest: Manifest, solutions: Solutions, numbers: Mapping[str, Any]
) -> dict[str, Any]:
    suite = open_suite(solutions, manifest, is_public=True)
    try:
        checker = build_checker(manifest, solutions, suite, "", numbers)
        evidence = {name: checker.evidence(name) for name in manifest.automatic}
    finally:
        suite.close()
    keys = checker.keys
    if manifest.personal:
        keys = {name: key.forms_only() for name, key in keys.items()}
        evidence = {name: Evidence([], [], [], each.objects) for name, each in evidence.items()}
    return {
        "format": FORMAT,
        "manifest": asdict(manifest),
        "evidence": {name: each.to_json() for name, each in evidence.items()},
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
