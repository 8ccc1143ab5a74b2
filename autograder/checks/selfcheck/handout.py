"""Loads the data and the public checks of the handout that this package was copied into."""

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
    """Return the data that the release stored for this handout's self-check."""
    return json.loads((PACKAGE / DATA_FILE).read_bytes())


@cache
def manifest() -> Manifest:
    return Manifest.from_json(stored()["manifest"])


@cache
def checker() -> Checker:
    """Return a `Checker` for the public checks, which uses stored results of the reference."""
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
    """Return a warning for each thing that an answer uses and the grader's Python lacks."""
    own = {path.stem for path in FOLDER.iterdir()}
    return lacking(stored()["grader"], name, steps, own)


def status(state: str, name: str = "") -> str:
    """Return the words that a student is shown for a verdict's state.

    Where the self-check judges only the form of an answer, it must not say "passed" or "failed".
    """
    is_secret = name in manifest().exercises and manifest().exercises[name].is_secret
    is_secret = is_secret or stored()["keys"].get(name, {}).get("is_form_only")
    is_form_only = manifest().personal or is_secret
    of_form = {"passed": "well-formed", "failed": "ill-formed"} if is_form_only else {}
    return (of_form | {"written": "marked by hand"}).get(state, state.replace("_", " "))
