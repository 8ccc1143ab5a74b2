"""`autograder new`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ..kit.folder import CONFIG, open_kit
from ..kit.new import add_assignment


def run(name: Annotated[str, Argument(metavar="NAME")]) -> None:
    written, entry = add_assignment(open_kit(Path.cwd()), name)
    print(f"Wrote {', '.join(written)}.")
    if entry:
        print(f"Add this to `assignments` in {CONFIG}:{entry}")
    print(f"Edit them, then run: autograder verify {name}")
