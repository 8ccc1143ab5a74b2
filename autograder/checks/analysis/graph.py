"""What an answer depends on: one graph of the names in a notebook and in its own modules."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from .imports import EVERYTHING, Import, module_at
from .steps import Step

NOTEBOOK = ""
"""In place of a module's name, for the notebook itself."""


class Global(NamedTuple):
    """A node of the graph: a name at the top level of the notebook or of one module."""

    module: str
    name: str


class Graph:
    """A name depends on whatever is read by the statements that set it or assign into it.

    The order of the statements is ignored, so the graph may hold a dependency too many, and
    never one too few. `references.py` walks it in order, where that would cost a student marks.
    """

    def __init__(self, steps: list[Step], modules: Mapping[str, list[Step]] | None = None) -> None:
        """`modules` are the student's own, by their paths beside the notebook."""
        self._paths = {module_at(path): path for path in modules or {}}
        self._paths.pop(NOTEBOOK, None)
        own = {name: (modules or {})[path] for name, path in self._paths.items()}
        self.steps: dict[str, list[Step]] = own | {NOTEBOOK: steps}
        """The statements of each module, and of the notebook."""
        self._known_edges: dict[Global, set[Global]] = {}

    def reached_from(self, names: Iterable[str], stop_at: Collection[str] = ()) -> set[Global]:
        """These names of the notebook, and all that they depend on, however indirectly.

        The names in `stop_at` are left out, with whatever only they depend on.
        """
        found, pending = set(), [Global(NOTEBOOK, name) for name in names]
        while pending:
            if (node := pending.pop()) not in found and node.name not in stop_at:
                found.add(node)
                if node not in self._known_edges:
                    self._known_edges[node] = set(self._edges(node))
                pending += self._known_edges[node]
        return found

    def names_behind(self, names: Iterable[str]) -> set[str]:
        """Of what these names reach, the names that are the notebook's own."""
        return {node.name for node in self.reached_from(names) if node.module == NOTEBOOK}

    def steps_behind(self, names: Iterable[str], stop_at: Collection[str] = ()) -> list[Step]:
        """The statements that give these names their values: the modules' first, and in order."""
        reached = self.reached_from(names, stop_at)
        needed = {step for node in reached for step in self._setters(node)}
        return [step for steps in self.steps.values() for step in steps if step in needed]

    def modules_needed(self) -> list[str]:
        """The paths of the modules that the notebook imports or runs, directly or not.

        A file counts if any part of an imported name is its name. Students move files out of
        their folders to hand them in, and a file too many does no harm.
        """
        needed = [NOTEBOOK]
        for module in needed:
            words = {word for each in self.imports(module) for word in each.path.split(".")}
            needed += [
                other
                for other in self._paths
                if other not in needed and other.rpartition(".")[2] in words
            ]
        return [self._paths[module] for module in needed[1:]]

    def imports(self, module: str) -> list[Import]:
        return [each for step in self.steps[module] for each in step.statement.imports]

    def full_names(self, step: Step) -> Iterator[str]:
        """What a statement takes from imported modules, such as `numpy.linalg.norm`."""
        aliases = self._aliases[self._homes[step]] | _aliases_in(step.statement.imports)
        for first, *rest in step.statement.dotted_names:
            for origin in sorted(aliases.get(first, ())):
                yield ".".join([origin, *rest])

    def locate(self, full_name: str) -> tuple[str, list[str]] | None:
        """The student's own module that a full name starts with, and the rest of that name.

        `tools/fit.py` is also found as `fit`, since a notebook may add `tools/` to `sys.path`.
        """
        parts = full_name.split(".")
        for length in range(len(parts), 0, -1):
            start = ".".join(parts[:length])
            for module in sorted(self._paths, key=len):
                if f".{module}".endswith(f".{start}"):
                    return module, parts[length:]
        return None

    def run_by(self, step: Step) -> list[str]:
        """The student's modules of which a statement takes every name, by `%run` or `import *`."""
        imports = step.statement.imports if self._paths else []
        located = (self.locate(each.module) for each in imports if each.name == EVERYTHING)
        return [module for module, rest in filter(None, located) if not rest]

    def patches(self, node: Global) -> list[tuple[str, Step]]:
        """The statements elsewhere that assign to a module's name, as `tools.rate = 2` does."""
        return self._patches.get(node, [])

    def _edges(self, node: Global) -> Iterator[Global]:
        for step in self._setters(node):
            yield from (Global(self._homes[step], name) for name in step.reads)
            yield from self._taken_from_modules(step) if self._paths else ()
        for module in self._run_modules[node.module]:
            if Global(module, node.name) in self._own_setters or self._run_modules[module]:
                yield Global(module, node.name)
        if node.module != NOTEBOOK and node not in self._own_setters:
            yield Global(NOTEBOOK, node.name)  # a script that is run with `exec` sees the notebook

    def _setters(self, node: Global) -> list[Step]:
        return [*self._own_setters.get(node, []), *(step for _, step in self.patches(node))]

    def _taken_from_modules(self, step: Step) -> Iterator[Global]:
        imports = [each for each in step.statement.imports if each.name != EVERYTHING]
        for module, rest in filter(None, (self.locate(each.path) for each in imports)):
            yield from (Global(module, name) for name in rest[:1])
        unnamed = [each.path for each in imports if not each.alias]  # as by `import_module`
        for module, rest in filter(None, map(self.locate, [*self.full_names(step), *unnamed])):
            if rest:
                yield Global(module, rest[0])
            else:  # the module itself is passed on, so any of its names may be used
                yield from (node for node in self._own_setters if node.module == module)

    @cached_property
    def _homes(self) -> dict[Step, str]:
        return {step: module for module, steps in self.steps.items() for step in steps}

    @cached_property
    def _own_setters(self) -> dict[Global, list[Step]]:
        setters = defaultdict(list)
        for step, module in self._homes.items():
            for name in step.binds | step.statement.names.alters:
                setters[Global(module, name)].append(step)
        return dict(setters)

    @cached_property
    def _patches(self) -> dict[Global, list[tuple[str, Step]]]:
        patches = defaultdict(list)
        for step, home in self._homes.items() if self._paths else ():
            if step.statement.names.alters & self._aliases[home].keys():
                for module, rest in filter(None, map(self.locate, self.full_names(step))):
                    for name in rest[:1]:
                        patches[Global(module, name)].append((home, step))
        return dict(patches)

    @cached_property
    def _run_modules(self) -> dict[str, list[str]]:
        return {
            module: [other for step in steps for other in self.run_by(step)]
            for module, steps in self.steps.items()
        }

    @cached_property
    def _aliases(self) -> dict[str, dict[str, set[str]]]:
        return {module: _aliases_in(self.imports(module)) for module in self.steps}


def latest_steps(steps: list[Step]) -> list[Step]:
    """Without the statements whose names have all been set again since."""
    last = {name: step for step in steps for name in step.binds}
    return [
        step
        for step in steps
        if not step.binds or EVERYTHING in step.binds or step in map(last.get, step.binds)
    ]


def _aliases_in(imports: Iterable[Import]) -> dict[str, set[str]]:
    """The full names that each imported variable may stand for."""
    aliases = defaultdict(set)
    for each in imports:
        aliases[each.alias].add(each.stands_for)
    return dict(aliases)
