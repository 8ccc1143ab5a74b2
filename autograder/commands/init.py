"""`autograder init`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ..kit.folder import create_kit


def run(folder: Annotated[Path, Argument(metavar="DIR")]) -> None:
    create_kit(folder)
    print(f"Made a kit in {folder}. Keep it private: it holds the solutions.")
    print("Next, in that folder: edit grading_config.py, then run `autograder release`.")
