"""Tells a slip from a list of guesses, of which a small edit merely picks the right one."""

import ast
from collections.abc import Iterator

from ..judge.checker import Checker
from ..judge.work import Editable
from ..wire.outcome import Outcome

_MAX_TRIED = 60
_WORKS_OUT = (ast.BinOp, ast.Call, ast.Compare, ast.ListComp, ast.UnaryOp)
_SPOILT = "(lambda x: x * 0 + 12345.678)({})"
"""This is put around an expression, to see whether anything depends on its value."""


def picks_a_guess(
    work: Editable, checker: Checker, name: str, before: str, after: str, prelude: str
) -> bool:
    """Whether the repair brings an idle formula into use, and leaves another idle or removes it.

    A formula is idle if no result depends on it. One slip may cut a formula off from the result,
    but then the repaired code needs them all.
    """

    def results(source: str) -> list[str]:
        with work.edited(prelude + source) as answers:
            runs = checker.run(name, answers)
            return [f"{not run.error} {_summary(run.last)}" for run in runs]

    def idle(source: str) -> set[str]:
        usual, formulas = results(source), list(_formulas(source))[:_MAX_TRIED]
        return {text for text, spoilt in formulas if results(spoilt) == usual}

    still = idle(after)
    if not still and _count_statements(after) >= _count_statements(before):
        return False
    return bool(idle(before) - still & {text for text, _ in _formulas(after)})


def _count_statements(source: str) -> int:
    """Of those that give a value."""
    return sum(isinstance(each, ast.Assign | ast.Return) for each in ast.walk(ast.parse(source)))


def _summary(outcome: Outcome) -> str:
    return outcome.error.kind if outcome.error else str(outcome.encoded)


def _formulas(source: str) -> Iterator[tuple[str, str]]:
    """Each expression that works a value out from variables, and the source with it spoilt.

    Sizes are left out, and so is what is only printed, asserted or tested.
    """
    for number, node in enumerate(ast.walk(ast.parse(source))):
        if isinstance(node, _WORKS_OUT) and _is_a_formula(node) and number in _values(source):
            tree, text = ast.parse(source), ast.unparse(node)
            twin = list(ast.walk(tree))[number]
            spoilt = ast.parse(_SPOILT.format(text), mode="eval").body
            twin.__class__, twin.__dict__ = type(spoilt), vars(spoilt)
            yield text, ast.unparse(tree) + "\n"


def _is_a_formula(node: ast.expr) -> bool:
    parts = list(ast.walk(node))
    has_variables = any(isinstance(each, ast.Name) for each in parts)
    return has_variables and not ast.unparse(node).startswith(("len(", "range(", "print("))


def _values(source: str) -> set[int]:
    """The positions, in a walk of the tree, of the nodes in what is assigned or returned."""
    nodes = list(ast.walk(ast.parse(source)))
    roots = [x.value for x in nodes if isinstance(x, ast.Assign | ast.Return) and x.value]
    roots += [
        x
        for call in nodes
        if isinstance(call, ast.Call) and getattr(call.func, "attr", "") == "append"
        for x in call.args
    ]
    inside = {id(each) for root in roots for each in ast.walk(root)}
    return {number for number, node in enumerate(nodes) if id(node) in inside}
