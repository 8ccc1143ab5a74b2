"""Builds a lab from its notebook whenever that has changed, in a process of its own."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from filelock import FileLock

from ... import files
from ...errors import UserError
from ..built import BUILT, LAB_FILE, Lab, load_lab, notebook_of
from ..folder import PACKAGE, Kit


def current_lab(kit: Kit, assignment: str) -> Lab | None:
    """None if the assignment is not made from a notebook."""
    if (notebook := notebook_of(kit.root, assignment)) is None:
        return None
    settings = {
        "file": notebook.name,
        "listed": list(kit.config.assignments[assignment].exercises),
        "limits": kit.config.limits.model_dump(),
    }
    prefix = f"solutions/{assignment}/"
    content = {
        path.removeprefix(prefix): x
        for path, x in kit.files(assignment).items()
        if path.startswith(prefix)
    }
    engine = [path.read_bytes() for path in sorted(PACKAGE.glob("[ck]*/**/*.py"))]
    stamp = files.digest(
        json.dumps(settings), *(x for item in content.items() for x in item), *engine
    )
    built = notebook.parent / BUILT
    built.mkdir(exist_ok=True)
    with FileLock(built / ".lock"):
        if not (lab := load_lab(kit.root, assignment)) or lab.stamp != stamp:
            _build(built, content, settings | {"stamp": stamp}, prefix + notebook.name)
    return load_lab(kit.root, assignment)


def _build(built: Path, content: dict[str, bytes], settings: dict[str, object], name: str) -> None:
    """The notebook runs in a copy of its folder, so that nothing it writes is left in the kit."""
    with tempfile.TemporaryDirectory(prefix="autograder-") as temporary:
        folder, out = Path(temporary, "lab", "notebook").resolve(), Path(temporary, "out")
        for path, data in content.items():
            files.write(folder / path, data)
        done = subprocess.run(
            [sys.executable, "-P", "-m", f"{__package__}.build", json.dumps(settings), str(out)],
            cwd=folder,
            env=os.environ | {"MPLBACKEND": "agg", "PYTHONHASHSEED": "0"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        if (out / "refusal").exists():
            raise UserError(f"{name}{(out / 'refusal').read_text('utf-8')}")
        if not (out / LAB_FILE).exists():
            last = done.stderr.decode(errors="replace").strip().split("\n")[-1]
            raise UserError(f"{name} ended Python as it ran, with status {done.returncode}. {last}")
        (built / LAB_FILE).unlink(missing_ok=True)  # so that an interrupted copy is made again
        for each in (x for x in built.iterdir() if x.name != ".lock"):
            shutil.rmtree(each) if each.is_dir() else each.unlink()
        shutil.copytree(
            out,
            built,
            ignore=lambda where, _: [LAB_FILE] * (Path(where) == out),
            dirs_exist_ok=True,
        )
        files.write(built / ".gitignore", "*\n")
        files.write(built / LAB_FILE, (out / LAB_FILE).read_bytes())
