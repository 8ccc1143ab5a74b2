"""The rest of a student's work that an answer depends on. A hand mark is for both together."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import PurePosixPath

from ..checks.analysis.effects import IN_PLACE, Effects, effects_of
from ..checks.analysis.graph import NOTEBOOK, Graph
from ..checks.analysis.statements import split_statements
from ..checks.analysis.steps import Step
from ..course.folder import STAMPS
from ..files import digest

_MAX_SHOWN = 5000
_OPENS_A_FILE = re.compile(r"\b(open|load\w*|read_\w+|imread|genfromtxt|fromfile|connect)\(")


def code_behind(
    source: str, graph: Graph, files: Mapping[str, bytes], not_theirs: Collection[Step] = ()
) -> str:
    """The other statements that `source` depends on, and a checksum of each file they may read.

    It comes from the student's files alone, so that no edit to the kit makes a hand mark stale.
    """
    statements = split_statements(source)
    names = {name for each in statements for name in each.names.reads | each.names.binds}
    calls: list[Step] = []
    while new := [each for each in _changing(graph, names) if each not in calls]:
        calls += new
        names |= {name for step in new for name in step.reads}
    behind, own = {*graph.steps_behind(names), *calls}, {each.source for each in statements}
    text = "\n".join(
        step.statement.source
        for module in graph.steps.values()
        for step in module
        if step in behind and step not in not_theirs and step.statement.source not in own
    )
    opens_files = _OPENS_A_FILE.search(source + text)  # whose name may be worked out
    for path, data in sorted(files.items()):
        is_used = opens_files or PurePosixPath(path).name in source + text
        if is_used and not path.endswith((".py", ".ipynb")) and path not in STAMPS:
            text += f"\n# {path} has the checksum {digest(data)[:12]}"
    if len(text) > _MAX_SHOWN:
        return (
            f"{text[:_MAX_SHOWN]}\n# ... and more. All of it has the checksum {digest(text)[:12]}"
        )
    return text.strip()


def _changing(graph: Graph, names: set[str]) -> Iterator[Step]:
    """The notebook's statements that may change what these names depend on, without setting it.

    Examples are `model.fit(X, y)`, and `fill(table)` where `fill` is the student's own.
    """
    effects = _effects(graph)
    fixed = {each.alias for each in graph.imports(NOTEBOOK)}
    fixed |= {name for step, own in effects.items() if own.is_definition for name in step.binds}
    variables = graph.names_behind(names) - fixed
    aliases = _aliases(effects.values(), variables, fixed)
    variables |= aliases
    for step, changed in _changes(graph).items() if variables else []:
        if changed & variables or effects[step].changes_in_place & aliases:
            yield step


@lru_cache(maxsize=1)  # all the answers of a submission ask about the same graph
def _effects(graph: Graph) -> dict[Step, Effects]:
    return {step: effects_of(step.statement.source) for step in graph.steps[NOTEBOOK]}


@lru_cache(maxsize=1)
def _changes(graph: Graph) -> dict[Step, set[str]]:
    """For each statement of the notebook that is no definition, the names that it may change."""
    found = {}
    for step, own in _effects(graph).items():
        if own.is_definition:
            continue
        called = [effects_of(x.statement.source) for x in graph.steps_behind(own.calls)]
        called = [each for each in called if each.is_definition]
        changed = step.statement.names.commands.union(*(each.changes_globals for each in called))
        if own.calls & IN_PLACE or any(each.changes_arguments for each in called):
            changed |= step.reads
        found[step] = changed
    return found


def _aliases(effects: Iterable[Effects], names: set[str], fixed: set[str]) -> set[str]:
    """The other names that may hold the same objects as these."""
    sharing = [each.shares - fixed for each in effects if not each.is_definition]
    found = set(names)
    while more := {name for each in sharing if each & found for name in each} - found:
        found |= more
    return found - names
