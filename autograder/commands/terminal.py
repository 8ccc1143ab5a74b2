"""How the commands write to the terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from rich.console import Console
from rich.markup import escape
from rich.progress import MofNCompleteColumn, Progress

from ..errors import printable


@contextmanager
def progress_bar(label: str = "Grading") -> Iterator[Callable[[int, int], None]]:
    """Standard output is kept clear meanwhile, for `--json`."""
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    with redirect_stdout(sys.stderr), bar:
        row = bar.add_task(escape(label), total=None)
        yield lambda done, total: bar.update(row, completed=done, total=total)


def short(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def tell(news: str) -> None:
    """Of a step that the user did not ask for by name."""
    print(printable(news), file=sys.stderr)


def warn(warnings: list[str]) -> None:
    for warning in warnings:
        tell(f"Warning: {warning}")
