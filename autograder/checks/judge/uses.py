"""Which other exercises an answer is built on."""

from collections.abc import Callable
from dataclasses import replace

from ..analysis.graph import NOTEBOOK, Graph
from ..manifest import Manifest
from ..verdict import Verdict


def names_behind(name: str, graph: Graph, manifest: Manifest) -> set[str]:
    """The notebook's names that an answer depends on, and the exercises that it uses in modules.

    A value also depends on what its methods are given, as a model does on the data of `fit`.
    """
    is_value = name in manifest.values
    commands = (x for x in graph.steps[NOTEBOOK] if is_value and name in x.statement.names.commands)
    return {
        node.name
        for node in graph.reached_from([name, *(read for step in commands for read in step.reads)])
        if node.module == NOTEBOOK or node.name in manifest.exercises
    }


def exercises_used(name: str, behind: Callable[[str], set[str]], manifest: Manifest) -> list[str]:
    """The other exercises that an answer depends on, unless they depend on it in turn."""
    used = behind(name)
    return [
        other
        for other in manifest.automatic
        if other != name and other in used and name not in behind(other)
    ]


def with_required_uses(manifest: Manifest, name: str, graph: Graph, verdict: Verdict) -> Verdict:
    """The verdict, less the marks for calling an exercise that the answer does not call."""
    for other, share in manifest.exercises[name].must_use.items():
        if verdict.fraction and other not in names_behind(name, graph, manifest):
            verdict = replace(
                verdict,
                state="failed",
                fraction=verdict.fraction * (1 - share),
                messages=[*verdict.messages, f"It should call `{other}`, and does not."],
            )
    return verdict
