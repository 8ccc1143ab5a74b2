"""The checker of the handout that this package was copied into."""

import atexit
import importlib.util
import json
from functools import cache
from pathlib import Path
from typing import Any

from ..analysis.steps import Step
from ..explain.evidence import Evidence
from ..judge.checker import Checker
from ..kinds.key import Key
from ..manifest import Manifest
from ..suite.run import Suite
from ..worker.processes import Confinement, Workers
from .versions import lacking

PACKAGE = Path(__file__).resolve().parents[1]
FOLDER = PACKAGE.parent
DATA_FILE = "assignment.json"


@cache
def stored() -> dict[str, Any]:
    return json.loads((PACKAGE / DATA_FILE).read_bytes())


@cache
def manifest() -> Manifest:
    return Manifest.from_json(stored()["manifest"])


@cache
def checker() -> Checker:
    spec = importlib.util.spec_from_file_location("public_checks", PACKAGE / "test_public.py")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    evidence = {name: Evidence.from_json(data) for name, data in stored()["evidence"].items()}
    keys = {name: Key.from_json(data) for name, data in stored()["keys"].items()}
    suite = Suite([module], manifest(), recorded=stored()["recorded"])
    return Checker(manifest(), suite, "", lambda name: evidence.get(name, Evidence()), keys)


def workers() -> Workers:
    """Workers for `check`. They are kept, since the first takes seconds to start."""
    kept = _kept_workers()
    kept.recover()
    return kept


@cache
def _kept_workers() -> Workers:
    given = {path: (FOLDER / path).read_bytes() for path in manifest().files}
    started = Workers(manifest().limits, given, Confinement())
    atexit.register(started.close)
    return started


def version_warnings(name: str, steps: list[Step]) -> list[str]:
    own = {path.stem for path in FOLDER.iterdir()}
    return lacking(stored()["grader"], name, steps, own)


def status(state: str) -> str:
    """An exam's self-check knows nothing about right and wrong, and must not seem to."""
    exam = {"passed": "well-formed", "failed": "ill-formed"} if manifest().personal else {}
    return (exam | {"written": "marked by hand"}).get(state, state.replace("_", " "))
