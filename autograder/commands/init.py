"""`autograder init`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..kit.folder import create_kit


def run(
    folder: Annotated[Path, Argument(metavar="DIR", help="The new folder.")],
    empty: Annotated[bool, Option("--empty", help="Leave out the labs on regression.")] = False,
) -> None:
    create_kit(folder, empty)
    print(f"Made a kit in {folder}. Keep it private: it holds the solutions.")
    if empty:
        print("Next, in that folder: autograder new NAME --from FILE.ipynb")
    else:
        print("Next, in that folder: edit grading_config.py, then run `autograder release`.")
