"""Warns a student when an answer uses something that the grader's Python does not have."""

import ast
import importlib
import platform
import sys
from collections.abc import Iterator
from importlib import metadata
from typing import Any

from ..analysis.graph import Graph, latest_steps
from ..analysis.imports import parsed
from ..analysis.steps import Step

LIBRARIES = ("numpy", "pandas", "matplotlib")
_MODULES = (
    "numpy numpy.linalg numpy.random numpy.polynomial pandas matplotlib.pyplot "
    "collections functools itertools math operator random statistics typing"
)
"""A release records the public names of these modules, and the methods of `_CLASSES`."""
_CLASSES = ("numpy.ndarray", "pandas.DataFrame", "pandas.Series")


def this_python(libraries: list[str]) -> dict[str, Any]:
    """Describe this Python's versions, modules and names, for a release to put in the handout.

    `libraries` are the further libraries that the lesson uses, by the names that it imports.
    """
    providers = metadata.packages_distributions()
    more = [each for name in libraries for each in providers.get(name.partition(".")[0], [])]
    return {
        "python": platform.python_version(),
        "libraries": {x: metadata.version(x).partition("+")[0] for x in [*LIBRARIES, *more]},
        "modules": sorted({*providers, *sys.stdlib_module_names}),
        "names": {name: _public(importlib.import_module(name)) for name in _MODULES.split()},
        "methods": sorted(_methods()),
    }


def lacking(grader: dict[str, Any], name: str, steps: list[Step], own: set[str]) -> list[str]:
    """Return a warning for each thing that the answer `name` uses and the grader lacks.

    `grader` is what `this_python` returned on the grader. `own` names the modules beside the
    notebook, which need not be installed.
    """
    graph = Graph(latest_steps(steps))
    steps, found = graph.steps_behind([name]), []
    release: Any = tuple(map(int, grader["python"].split(".")[:2]))
    trees = [parsed(step.statement.source) for step in steps]
    for step, tree in zip(steps, trees):
        try:
            ast.parse(step.statement.source if tree.body else "", feature_version=release)
        except SyntaxError as error:
            found.append((f"newer syntax ({error.msg})", ""))
    nodes = [node for tree in trees for node in ast.walk(tree)]
    for path in _full_names(graph, steps):
        top, (module, _, last) = path.partition(".")[0], path.rpartition(".")
        if top not in grader["modules"] and top not in own and not top.startswith("selfcheck"):
            found.append((f"`{top}`", ""))
        elif last not in grader["names"].get(module, [last]) and _exists(module, last):
            found.append((f"`{path}`", top))
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    known = {*grader["methods"], *(x for each in grader["names"].values() for x in each)}
    known.update(*map(dir, (list, dict, set, str)))
    found += [(f"`.{each}`", "") for each in sorted(used & _methods() - known)]
    versions = grader["libraries"]
    return [
        f"`{name}` uses {thing}, which the grader lacks, so it may fail there. The grader has "
        + (f"{top} {versions[top]}." if top in versions else f"Python {grader['python']}, with ")
        + ("" if top in versions else ", ".join(map(" ".join, versions.items())) + ".")
        for thing, top in dict.fromkeys(found)
    ]


def _full_names(graph: Graph, steps: list[Step]) -> Iterator[str]:
    """Yield each name that the steps import or use, and its prefixes, such as `numpy.linalg`."""
    for step in steps:
        imported = [each.path for each in step.statement.imports if each.alias]
        for parts in (each.split(".") for each in [*imported, *graph.full_names(step)]):
            yield from (".".join(parts[:length]) for length in range(1, len(parts) + 1))


def _exists(module: str, name: str) -> bool:
    """Return whether the name exists here. If not, it is a typing error and not a new feature."""
    return name in _public(importlib.import_module(module))


def _public(thing: Any) -> list[str]:
    return [each for each in dir(thing) if not each.startswith("_")]


def _methods() -> set[str]:
    """Return the public attributes of those `_CLASSES` whose library is already imported."""
    pairs = (each.split(".") for each in _CLASSES)
    return {x for m, c in pairs if m in sys.modules for x in _public(getattr(sys.modules[m], c))}
