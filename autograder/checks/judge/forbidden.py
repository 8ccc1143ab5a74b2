"""Finds uses of the functions, modules, methods and loops that an exercise forbids.

The code is read and not run, so nothing that it does in its worker can change the finding.
"""

import sys
from collections.abc import Collection, Iterator
from types import ModuleType
from typing import Any

from ..analysis.graph import Graph
from ..analysis.references import LOOPS, OWN, Reference, references
from ..analysis.steps import Step
from ..declarations import Diagnosis
from ..manifest import Manifest
from ..verdict import Verdict

_UNKNOWN = object()
_PYLAB_MODULES = ("numpy", "numpy.linalg", "numpy.random", "numpy.fft", "matplotlib.pyplot")
"""`pylab` re-exports the names of these modules."""


def forbidden_use(
    manifest: Manifest,
    name: str,
    graph: Graph,
    failed: Collection[Step] = (),
    given: Collection[str] = (),
) -> Verdict | None:
    """Return a failing verdict if an answer or its helpers use anything forbidden, or else None.

    `failed` are the steps that raised an error. `given` are the names that were replaced by
    stand-ins, so the student's code for them does not count.
    """
    rules = manifest.exercises[name].forbid
    found = references(name, graph, failed, given) if rules else []
    steps = [step for steps in graph.steps.values() for step in steps]
    # A module may be put in a variable, or passed on, and then any variable may be that module.
    # Each round can find the submodules of those that the round before found.
    modules: set[str] = set()
    for _ in range(3):
        modules |= {p for each in found for p in _full_names(each, modules) if _may_be_module(p)}
    for each in found:
        if each.step.cell.source in manifest.provided:
            continue
        for rule in rules:
            if _breaks(rule, each, steps, modules):
                number = each.step.statement.line + each.line - 1
                line = "".join(each.step.cell.source.split("\n")[number - 1 : number]).strip()[:120]
                where = each.step.where(number)
                how = "without a loop" if rule in LOOPS else "yourself"
                advice = f"This exercise does not allow `{rule}`. Can you do that step {how}?"
                messages = [f"It scores 0, because it uses `{rule}` ({where}, `{line}`).", advice]
                diagnoses = [Diagnosis("forbidden", advice)]
                return Verdict("failed", 0.0, diagnoses, messages, behaviour=f"uses {rule}")
    return None


def _breaks(rule: str, used: Reference, steps: list[Step], modules: set[str]) -> bool:
    """Return whether a reference breaks a rule, which is a full name or a `.method`."""
    if rule in LOOPS:
        return rule in used.origins
    if rule.startswith("."):
        return any(
            attribute == rule[1:] and _is_method(used, position, steps)
            for position, attribute in enumerate(used.attributes)
        )
    rule = f"builtins.{rule}" if _look_up(f"builtins.{rule}") is not _UNKNOWN else rule
    target = _look_up(rule)
    for path in _full_names(used, {each for each in modules if rule.startswith(f"{each}.")}):
        thing = _look_up(path)
        defined_in = getattr(thing, "__module__", None) if isinstance(target, ModuleType) else None
        if any(f"{each}.".startswith(f"{rule}.") for each in (path, defined_in)):
            return True
        if thing is target and callable(thing):  # the same function, under another name
            return True
    return False


def _is_method(used: Reference, position: int, steps: list[Step]) -> bool:
    """Return whether the attribute at `position` may be a method of a library's object.

    A module's function is not, and neither is a method that the student wrote for their own class.
    """
    if position == 0 and used.origins == {OWN}:
        name = used.attributes[0]
        sources = [each.statement.source for each in steps]
        return not any(f"def {name}(" in each or f".{name} =" in each for each in sources)
    owners = [".".join([each, *used.attributes[:position]]) for each in _origins(used)]
    return not owners or not all(map(_may_be_module, owners))


def _full_names(used: Reference, modules: set[str]) -> Iterator[str]:
    """Yield the full names that a reference may stand for. A variable may be any of `modules`."""
    for origin in _origins(used):
        yield ".".join([origin, *used.attributes]).removeprefix("sys.modules.")
    for module in [] if _origins(used) else modules:
        for start in range(len(used.attributes)):
            yield ".".join([module, *used.attributes[start:]])


def _origins(used: Reference) -> list[str]:
    """Return the full names that the first part of a reference may stand for.

    If some `import *` is known to provide the name, it is taken to come only from there.
    """
    plain = [each for each in used.origins if ".*." not in each and each != OWN]
    starred = [each.replace(".*.", ".") for each in used.origins if ".*." in each]
    starred = [path for each in starred for path in _without_pylab(each)]
    if known := [each for each in starred if _is_exported(each)]:
        return known
    unknown = [each for each in starred if _look_up(each.rpartition(".")[0]) is _UNKNOWN]
    return [path for each in plain for path in _without_pylab(each)] or unknown


def _without_pylab(path: str) -> list[str]:
    """Replace a name in `pylab` by that name in each of the modules that `pylab` re-exports."""
    top, dot, rest = path.partition(".")
    return [f"{each}{dot}{rest}" for each in _PYLAB_MODULES] if top == "pylab" else [path]


def _is_exported(path: str) -> bool:
    """Return whether `from module import *` provides this name, if the module is imported."""
    module, _, name = path.rpartition(".")
    return _look_up(path) is not _UNKNOWN and name in getattr(_look_up(module), "__all__", [name])


def _may_be_module(path: str) -> bool:
    """Return whether a full name is a module. If it is not imported, guess from its lower case."""
    thing = _look_up(path)
    return path.islower() if thing is _UNKNOWN else isinstance(thing, ModuleType)


def _look_up(path: str) -> Any:
    """Return the object that a full name stands for, or `_UNKNOWN` if it is not imported.

    The name comes from a student's code, so looking it up must never import anything.
    """
    top, *rest = path.split(".")
    thing = sys.modules.get(top, _UNKNOWN)
    for name in rest:
        thing = getattr(thing, "__dict__", {}).get(name, _UNKNOWN)
    return thing
