"""Mutates every reference function, and requires each that behaves differently to lose marks.

A mutant that keeps full marks is run on the inputs of many other course secrets and of the public
checks. If it differs from the reference on none, it is listed as equivalent, for a person to read.
"""

import ast
import copy
import inspect
import signal
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from matplotlib import pyplot

from autograder.checks.data.compare import alike
from autograder.checks.data.outcome import Namespace
from autograder.checks.judge.checker import Checker
from autograder.kit.folder import Kit, open_kit
from autograder.kit.lesson import read_lesson
from autograder.kit.model import without_annotations
from autograder.kit.numbers import draw_numbers
from autograder.kit.proof import build_checker, open_suite
from autograder.kit.solutions import load_solutions

OTHER_SECRETS = 20
OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.USub: [ast.UAdd],
}
PAIRS = "sum mean, min max, argmin argmax, minimum maximum, ones zeros, log log2, exp exp2, any all"
SWAPS = {a: b for pair in PAIRS.split(", ") for a, b in (pair.split(), pair.split()[::-1])}


def mutants(source: str) -> Iterator[str]:
    tree = ast.parse(source)
    parameters = [node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)]
    for parent in list(ast.walk(tree)):
        for field, value in ast.iter_fields(parent):
            for index, node in enumerate(value if isinstance(value, list) else [value]):
                for other in _replacements(node, parameters):
                    is_list = isinstance(value, list)
                    changed = [*value[:index], other, *value[index + 1 :]] if is_list else other
                    setattr(parent, field, changed)
                    yield ast.unparse(tree)
                    setattr(parent, field, value)


def _replacements(node: Any, parameters: list[str]) -> list[Any]:
    match node:
        case ast.Constant(bool(value)):
            return [ast.Constant(not value)]
        case ast.Constant(int(value) | float(value)):
            return [ast.Constant(value + 1), ast.Constant(value - 1)]
        case ast.Attribute(value=value, attr=name) if name in SWAPS:
            return [ast.Attribute(value, SWAPS[name], ast.Load())]
        case ast.Attribute(value=value, attr="T"):
            return [value]
        case ast.BinOp(left=left, right=right):
            return [left, right]
        case ast.Call(func=ast.Attribute(value=ast.Name("np")) | ast.Name(), args=[only]):
            return [copy.deepcopy(only)]
        case ast.Name(name, ast.Load()) if name in parameters:
            return [ast.Name(other, ast.Load()) for other in parameters if other != name]
    return [kind() for kind in OPERATORS.get(type(node), [])]


def fate(name: str, mutant: Namespace, checker: Checker, others: list[Checker]) -> str:
    if checker.judge(name, mutant).state != "passed":
        return "lost marks"
    tolerance = checker.manifest.exercises[name].tolerance
    for evidence in (other.evidence(name) for other in others):
        for call, right in zip(evidence.calls, evidence.expected):
            if not alike(mutant.call(name, call).value, right.value, tolerance):
                return "SURVIVED"
    return "equivalent"


def mutate(kit: Kit, assignment: str) -> Counter[str]:
    solutions = load_solutions(kit.root, assignment)
    manifest = read_lesson(kit, solutions).manifest
    numbers, fates = draw_numbers(manifest, solutions, "", ""), Counter[str]()
    with (
        closing(open_suite(solutions, manifest, True)) as public,
        closing(open_suite(solutions, manifest)) as hidden,
    ):
        checkers = [build_checker(manifest, solutions, public, "", numbers)]
        for number in range(OTHER_SECRETS + 1):
            checkers.append(build_checker(manifest, solutions, hidden, str(number), numbers))
        for name in (n for n, each in manifest.exercises.items() if each.kind == "function"):
            source = without_annotations(inspect.getsource(solutions.reference[name]))
            for each in checkers:
                each.evidence(name)  # before any mutant's time runs
            for mutant in sorted(set(mutants(source)) - {source}):
                names = dict(solutions.reference)
                exec(mutant, names)
                signal.setitimer(signal.ITIMER_VIRTUAL, 5, 0.1)  # a mutant may never return
                result = fate(name, Namespace(names), checkers[-1], checkers[:-1])
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
                fates[result] += 1
                if result != "lost marks":
                    (line, *_) = (x for x in mutant.splitlines() if x not in source.splitlines())
                    print(f"  {result}: {name}: {line.strip()}")
    return fates


def _too_slow(*details: object) -> None:
    if any(frame.filename == "<string>" for frame in inspect.stack(0)):
        raise TimeoutError


def main() -> None:
    pyplot.switch_backend("Agg")
    signal.signal(signal.SIGVTALRM, _too_slow)
    kit, total = open_kit(Path.cwd()), Counter[str]()
    for assignment in sys.argv[1:] or kit.assignments():
        print(assignment)
        total += mutate(kit, assignment)
    print(f"{total.total()} mutants: {dict(total)}")
    sys.exit(total["SURVIVED"] > 0)


if __name__ == "__main__":
    main()
