"""The rest of a student's work that an answer depends on. A hand mark is for both together."""

from collections.abc import Collection, Mapping
from pathlib import PurePosixPath

from ..checks.analysis.graph import NOTEBOOK, Graph
from ..checks.analysis.statements import split_statements
from ..checks.analysis.steps import Step
from ..files import digest

_MAX_SHOWN = 5000


def code_behind(
    source: str, graph: Graph, files: Mapping[str, bytes], not_theirs: Collection[Step] = ()
) -> str:
    """The other statements that `source` depends on, and a checksum of each file that they name.

    It comes from the student's files alone, so that no edit to the kit makes a hand mark stale.
    """
    statements = split_statements(source)
    names = {name for each in statements for name in each.names.reads | each.names.binds}
    steps = graph.steps[NOTEBOOK]
    imported = {each.alias for each in graph.imports(NOTEBOOK)}
    # A statement such as `model.fit(X, y)` changes a name without setting it.
    calls: list[Step] = []
    while True:
        reached = graph.names_behind(names) - imported
        new = [x for x in steps if x.statement.names.commands & reached and x not in calls]
        if not new:
            break
        calls += new
        names |= {name for step in new for name in step.reads}
    behind, own = {*graph.steps_behind(names), *calls}, {each.source for each in statements}
    text = "\n".join(
        step.statement.source
        for module in graph.steps.values()
        for step in module
        if step in behind and step not in not_theirs and step.statement.source not in own
    )
    for path, data in sorted(files.items()):
        if not path.endswith((".py", ".ipynb")) and PurePosixPath(path).name in source + text:
            text += f"\n# {path} has the checksum {digest(data)[:12]}"
    if len(text) > _MAX_SHOWN:
        return (
            f"{text[:_MAX_SHOWN]}\n# ... and more. All of it has the checksum {digest(text)[:12]}"
        )
    return text.strip()
