"""What an exercise forbids. The code is read and not run, so the student's worker has no say."""

import sys
from collections.abc import Collection, Iterator
from types import ModuleType
from typing import Any

from ..analysis.graph import Graph
from ..analysis.references import OWN, Reference, references
from ..analysis.steps import Step
from ..declarations import Diagnosis
from ..manifest import Manifest
from ..verdict import Verdict

_UNKNOWN = object()
_IN_PYLAB = ("numpy", "numpy.linalg", "numpy.random", "numpy.fft", "matplotlib.pyplot")


def forbidden_use(
    manifest: Manifest,
    name: str,
    graph: Graph,
    failed: Collection[Step] = (),
    given: Collection[str] = (),
) -> Verdict | None:
    """The verdict on an answer that uses something forbidden, itself or through a helper."""
    rules = manifest.exercises[name].forbid
    found = references(name, graph, failed, given) if rules else []
    steps = [step for steps in graph.steps.values() for step in steps]
    # A module may be put in a variable, or passed on, and then any variable may be that module.
    modules: set[str] = set()
    for _ in range(3):
        modules |= {p for each in found for p in _paths(each, modules) if _may_be_module(p)}
    for each in found:
        if each.step.cell.source in manifest.provided:
            continue
        for rule in rules:
            if _breaks(rule, each, steps, modules):
                number = each.step.statement.line + each.line - 1
                line = "".join(each.step.cell.source.split("\n")[number - 1 : number]).strip()[:120]
                where = each.step.where(number)
                advice = f"This exercise does not allow `{rule}`. Can you do that step yourself?"
                messages = [f"It scores 0, because it uses `{rule}` ({where}, `{line}`).", advice]
                diagnoses = [Diagnosis("forbidden", advice)]
                return Verdict("failed", 0.0, diagnoses, messages, behaviour=f"uses {rule}")
    return None


def _breaks(rule: str, used: Reference, steps: list[Step], modules: set[str]) -> bool:
    if rule.startswith("."):
        return any(
            attribute == rule[1:] and _is_method(used, position, steps)
            for position, attribute in enumerate(used.attributes)
        )
    rule = f"builtins.{rule}" if _loaded(f"builtins.{rule}") is not _UNKNOWN else rule
    target = _loaded(rule)
    for path in _paths(used, {each for each in modules if rule.startswith(f"{each}.")}):
        thing = _loaded(path)
        home = getattr(thing, "__module__", None) if isinstance(target, ModuleType) else None
        if any(f"{each}.".startswith(f"{rule}.") for each in (path, home)):
            return True
        if thing is target and callable(thing):  # the same function, reached by another road
            return True
    return False


def _is_method(used: Reference, position: int, steps: list[Step]) -> bool:
    """Neither a module's function nor one that the student wrote for a class of their own."""
    if position == 0 and used.origins == {OWN}:
        name = used.attributes[0]
        sources = [each.statement.source for each in steps]
        return not any(f"def {name}(" in each or f".{name} =" in each for each in sources)
    owners = [".".join([each, *used.attributes[:position]]) for each in _origins(used)]
    return not owners or not all(map(_may_be_module, owners))


def _paths(used: Reference, modules: set[str]) -> Iterator[str]:
    """The full names that a reference may stand for."""
    for origin in _origins(used):
        yield ".".join([origin, *used.attributes]).removeprefix("sys.modules.")
    for module in [] if _origins(used) else modules:
        for start in range(len(used.attributes)):
            yield ".".join([module, *used.attributes[start:]])


def _origins(used: Reference) -> list[str]:
    """A name that some `import *` is known to give comes from there, and from nowhere else."""
    plain = [each for each in used.origins if ".*." not in each and each != OWN]
    starred = [each.replace(".*.", ".") for each in used.origins if ".*." in each]
    starred = [path for each in starred for path in _without_pylab(each)]
    if known := [each for each in starred if _is_exported(each)]:
        return known
    unknown = [each for each in starred if _loaded(each.rpartition(".")[0]) is _UNKNOWN]
    return [path for each in plain for path in _without_pylab(each)] or unknown


def _without_pylab(path: str) -> list[str]:
    top, dot, rest = path.partition(".")
    return [f"{each}{dot}{rest}" for each in _IN_PYLAB] if top == "pylab" else [path]


def _is_exported(path: str) -> bool:
    module, _, name = path.rpartition(".")
    return _loaded(path) is not _UNKNOWN and name in getattr(_loaded(module), "__all__", [name])


def _may_be_module(path: str) -> bool:
    thing = _loaded(path)
    return path.islower() if thing is _UNKNOWN else isinstance(thing, ModuleType)


def _loaded(path: str) -> Any:
    """What a full name stands for, if it is imported already. A student's word imports nothing."""
    top, *rest = path.split(".")
    thing = sys.modules.get(top, _UNKNOWN)
    for name in rest:
        thing = getattr(thing, "__dict__", {}).get(name, _UNKNOWN)
    return thing
