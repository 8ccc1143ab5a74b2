"""A version of the lecturer's code that breaks ties the other way, as a right answer may."""

import ast
from collections import Counter
from typing import Any

import numpy as np


def with_other_ties(source: str, names: dict[str, Any]) -> dict[str, Any]:
    """The names after `source` has run among a copy of them. Of equals, it picks the last."""
    tree = ast.parse(source)
    for node in (each for each in ast.walk(tree) if isinstance(each, ast.Call)):
        match node.func:
            case ast.Attribute(owner, "argmax" | "argmin" | "most_common" as method):
                node.args[:0] = [owner, ast.Constant(method)]
                node.func = ast.Name("_kit_pick_last", ast.Load())
    names = names | {"_kit_pick_last": _pick_last, "max": _backwards(max), "min": _backwards(min)}
    exec(compile(ast.fix_missing_locations(tree), "<other ties>", "exec"), names)
    return names


def _pick_last(owner: Any, method: str, *args: Any, **kwargs: Any) -> Any:
    if isinstance(owner, Counter):
        return Counter(dict(reversed(owner.items()))).most_common(*args, **kwargs)
    if owner is np:
        owner, args = np.asarray(args[0]), args[1:]
    if not isinstance(owner, np.ndarray):
        return getattr(owner, method)(*args, **kwargs)
    axis = kwargs.get("axis", args[0] if args else None)
    size = owner.size if axis is None else owner.shape[axis]
    return size - 1 - getattr(np.flip(owner, axis), method)(*args, **kwargs)


def _backwards(function: Any) -> Any:
    def call(*args: Any, **kwargs: Any) -> Any:
        return function([*(args if args[1:] else args[0])][::-1], **kwargs)

    return call
