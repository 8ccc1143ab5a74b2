"""Which other exercises an answer is built on."""

from collections.abc import Callable

from ..analysis.graph import NOTEBOOK, Graph
from ..manifest import Manifest


def names_behind(name: str, graph: Graph, manifest: Manifest) -> set[str]:
    """The notebook's names that an answer depends on, and the exercises that it uses in modules."""
    return {
        node.name
        for node in graph.reached_from([name])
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
