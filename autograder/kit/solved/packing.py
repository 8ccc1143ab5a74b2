"""Stores a call's arguments as JSON, for `checks/suite/recorded.py` to read."""

import ast
import inspect
import io
import json
import pickle
from base64 import b64encode
from typing import Any

from ...checks.suite.recorded import Step
from ...checks.wire.remote import is_just_data
from ...checks.wire.values import encode
from ..stubs import tree_of
from .trace import HEADER, Trace, names_read


class CannotPack(Exception):
    """An argument cannot be stored, or would give a solution away."""


def packed(steps: list[Step], trace: Trace, is_public: bool) -> Any:
    class Pickler(pickle.Pickler):
        def persistent_id(self, obj: Any) -> str | None:
            is_code = inspect.isfunction(obj) or inspect.isclass(obj)
            is_the_notebooks = is_code and obj.__module__ in ("__main__", "_kit_afresh")
            return json.dumps(_as_source(obj, trace, is_public)) if is_the_notebooks else None

    def refer(value: Any, data: Any) -> Any:
        if is_just_data(value, data) and not getattr(value, "requires_grad", False):
            return data
        Pickler(buffer := io.BytesIO(), protocol=4).dump(value)
        return {"opaque": type(value).__name__, "ref": b64encode(buffer.getvalue()).decode()}

    try:
        return json.loads(json.dumps(encode(steps, refer)))
    except Exception as error:  # pickle raises many kinds
        raise CannotPack from error


def _as_source(code: Any, trace: Trace, is_public: bool) -> tuple[str | None, str]:
    """Statements to run, and an expression for it. With no statements, it is the student's own."""
    expression = code.__qualname__
    if expression in trace.functions and is_public:
        return None, expression
    if expression == "<lambda>":
        expression = _text_of_lambda(code, trace, is_public)
    elif not expression.isidentifier():
        raise CannotPack
    behind = trace.behind(names_read(f"_ = {expression}"))
    if any(each.opens_files or (is_public and each.role != "given") for each in behind):
        raise CannotPack
    return HEADER + "\n".join(source for _, source in trace.code(behind)), expression


def _text_of_lambda(function: Any, trace: Trace, is_public: bool) -> str:
    code = function.__code__
    found = [
        ast.unparse(node)
        for piece in trace.pieces
        if code.co_filename == f"<cell {piece.cell}>" and piece.role != "prose"
        for node in ast.walk(tree_of(piece.lines))
        if isinstance(node, ast.Lambda)
        and node.lineno == code.co_firstlineno
        and (piece.lines[node.lineno - 1].role == "given" or not is_public)
    ]
    for text in found:
        made = compile(text, "", "eval").co_consts
        twin = next(each for each in made if inspect.iscode(each))
        if (twin.co_code, twin.co_names, twin.co_consts) == (
            code.co_code,
            code.co_names,
            code.co_consts,
        ):
            return text
    raise CannotPack
