"""A notebook and its student's own modules as one list of steps, to be read and never run.

A module's names get its name as a prefix, so `mine.f` becomes `mine__f`, and `from mine import f`
becomes `f = mine__f`. What an answer uses can then be followed into a module like anywhere else.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from ..analysis.statements import split_statements
from ..analysis.steps import Cell, Step
from .cells import Unreadable, read_cells

_WRITES = re.compile(r"\s*%%(?:write)?file +(-a |--append )? *['\"]?(.*?\.py)['\"]? *\n(.*)", re.S)
_FROM = re.compile(r"\bfrom +(?:[\w.]*\.)?(\w+) +import +(\([^()]*\)|[^;#\n]*)")
_AS = re.compile(r"\bimport +(?:[\w.]*\.)?(\w+) +as +(\w+)")
_RUNS = re.compile(
    r"(?:run_line_magic\('run'|exec\(open\()(?:, '(?:-\w+ +)*|.)(?:[\w.]*/)*([\w-]+)"
)
_ANY_SIZE = 1 << 20


class _ModuleStep(Step):
    def where(self, line: int | None = None) -> str:
        return f"{self.cell.id}, line {self.cell.first_line - 1 + (line or self.statement.line)}"


def flattened(steps: list[Step], files: Mapping[str, bytes]) -> list[Step]:
    steps = [each for step in steps for each in _uncaptured(step)]
    modules = {
        _prefix(path): _steps_of(path, data) for path, data in _sources(steps, files).items()
    }
    if not modules:
        return steps
    names = {prefix: {n for s in own for n in s.binds} - {"*"} for prefix, own in modules.items()}
    flat = []
    for prefix, own in [*modules.items(), ("", steps)]:
        pairs = (pair for step in own for pair in _AS.findall(step.statement.source))
        aliases = {each[:-2]: each for each in modules} | {
            alias: f"{name}__" for name, alias in pairs if f"{name}__" in modules
        }
        linked = [each for step in own for each in _linked(step, aliases, names)]
        bound = {name for step in linked for name in step.binds} - {"*"}
        flat += [_prefixed(step, prefix, bound) if prefix else step for step in linked]
    return flat


def _uncaptured(step: Step) -> list[Step]:
    magic, _, body = step.cell.source.lstrip().partition("\n")
    if magic.startswith("%%capture") and "run_cell_magic('capture'" in step.statement.source:
        return [Step(each, step.cell) for each in split_statements(f"\n{body}")]
    return [step]


def _sources(steps: list[Step], files: Mapping[str, bytes]) -> dict[str, bytes]:
    sources = dict(files)
    for cell in dict.fromkeys(step.cell for step in steps):
        if found := _WRITES.match(cell.source):
            before = sources.get(found[2], b"") if found[1] else b""
            sources[found[2]] = before + found[3].encode() + b"\n"
    return sources


def _prefix(path: str) -> str:
    return re.sub(r"\W", "_", PurePosixPath(path.removesuffix("/__init__.py")).stem) + "__"


def _steps_of(path: str, data: bytes) -> list[Step]:
    cells: list[Cell] = []
    with suppress(Unreadable):
        cells = [replace(cell, id=path) for cell in read_cells(path, data, _ANY_SIZE)]
    return [_ModuleStep(each, cell) for cell in cells for each in cell.statements]


def _linked(step: Step, aliases: dict[str, str], names: dict[str, set[str]]) -> Iterator[Step]:
    def taken(prefix: str, listed: str) -> str:
        words = [each.split() for each in listed.strip("()").split(",") if each.strip()]
        pairs = [[name] for name in sorted(names[prefix])] if words == [["*"]] else words
        return "; ".join(f"{each[-1]} = {prefix}{each[0]}" for each in pairs) or "pass"

    def imported(found: re.Match[str]) -> str:
        is_own = f"{found[1]}__" in names
        return (
            taken(f"{found[1]}__", found[2]) + "\n" * found[2].count("\n") if is_own else found[0]
        )

    source = step.statement.source
    if (runs := _RUNS.search(source)) and _prefix(runs[1]) in names:
        source = taken(_prefix(runs[1]), "*")
    source = _FROM.sub(imported, source)
    if step.statement.kind != "import":
        attribute = rf"(?<![\w.])(?:\w+\.)*({'|'.join(map(re.escape, aliases))})\.(?=\w)"
        source = re.sub(attribute, lambda found: aliases[found[1]], source)
    yield from _rewritten(step, source)


def _prefixed(step: Step, prefix: str, bound: set[str]) -> Step:
    source = step.statement.source
    if step.statement.kind != "import":
        word = r"(?<![\w.])\w+"
        source = re.sub(word, lambda x: prefix + x[0] if x[0] in bound else x[0], source)
    elif "*" not in step.binds:
        (name,) = step.binds
        if " as " not in source:
            source = source if source.startswith("from ") else f"import {name}"
        source = f"{source.partition(' as ')[0]} as {prefix}{name}"
    return next(_rewritten(step, source), step)


def _rewritten(step: Step, source: str) -> Iterator[Step]:
    if source == step.statement.source:
        yield step
    else:
        for each in split_statements(source):
            yield replace(step, statement=replace(each, line=step.statement.line))
