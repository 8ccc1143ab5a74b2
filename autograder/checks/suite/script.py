"""Writes what a check did with a student's answer as code that the student can run."""

import builtins
import inspect
import re
from contextlib import suppress
from dataclasses import dataclass
from json import dumps, loads
from typing import Any

from ..manifest import Manifest
from ..wire.as_code import IMPORTS, NoCode, as_code
from ..wire.gradients import CHANGES
from ..wire.lending import Lent
from ..wire.values import decode
from ..wire.view import Use

_MAX_LINE, _MAX_CHARS = 90, 2000
_ONLY_ASKS = ("__instancecheck__", "__eq__", "__bool__")
_FORMS = {"value": "{}", "__getitem__": "{}[{}]"}
_FORMS |= {f"__{name}__": f"{name}({{}})" for name in ("len", "iter", "next", "str", "repr")}


def script_of(uses: list[Use], manifest: Manifest, lent: Lent | None = None) -> str:
    """Its last line gives the outcome of the last of the `uses`. Raises `NoCode`.

    It sets no name that the notebook is likely to have.
    """
    writer = _Writer(manifest, lent, [], {})
    for use in uses:
        writer.add(use, is_last=use is uses[-1])
    code = "\n".join(writer.lines)
    if len(code) > _MAX_CHARS:
        raise NoCode
    given = "\n".join(manifest.provided)
    imports = [x for name, x in IMPORTS.items() if f"{name}." in code and x not in given]
    return "\n".join([*imports, code])


@dataclass
class _Writer:
    manifest: Manifest
    lent: Lent | None
    lines: list[str]
    objects: dict[Any, str]
    """How the code refers to each of the student's objects, by its number in the worker."""

    def add(self, use: Use, is_last: bool) -> None:
        args, kwargs, *operation = loads(use.call)
        kwargs.pop(CHANGES, None)
        if operation and operation[0] in _ONLY_ASKS and not is_last:
            return
        target = self._argument(args.pop(0)) if operation else use.exercise
        given = [*map(self._argument, args)]
        if operation in ([], ["__call__"]):
            names = [] if operation else self.manifest.exercises[use.exercise].parameters
            named = [f"{key}={self._argument(value)}" for key, value in kwargs.items()]
            code = _call(target, given, named, names)
        elif operation == ["__getattr__"] and args[0].isidentifier():
            code = f"{target}.{args[0]}"
        elif operation[0] in _FORMS:
            code = _FORMS[operation[0]].format(target, *given)
        else:
            raise NoCode
        sent = use.outcome.sent
        ref = sent.get("ref") if isinstance(sent, dict) and "can" in sent else None
        only_reads = operation in (["__getattr__"], ["value"])
        if is_last:
            self.lines.append(code)
        elif isinstance(ref, int) and only_reads:
            self.objects[ref] = code
        elif isinstance(ref, int) and ref not in self.objects:
            count = sum(line.startswith("example_") and " = " in line[:16] for line in self.lines)
            self.objects[ref] = f"example_{count + 1}"
            self.lines.append(f"{self.objects[ref]} = {code}")
        elif operation and not only_reads and not use.outcome.error:
            self.lines.append(code)

    def _argument(self, encoded: Any) -> str:
        if '"ref":' not in dumps(encoded):
            return as_code(decode(encoded))
        match encoded:
            case {"can": _, "ref": int(number)} if self.lent:
                return self._definition(self.lent[number])
            case {"ref": str(exercise)}:
                return exercise
            case {"ref": int(number)} if number in self.objects:
                return self.objects[number]
        raise NoCode

    def _definition(self, lent: Any) -> str:
        """Of a function or class that the public checks define, if it stands by itself."""
        with suppress(OSError, TypeError):
            functions = filter(inspect.isfunction, [lent, *vars(lent).values()])
            homes = [each.__globals__ for each in functions]
            if homes and homes[0].get("__file__", "").endswith("test_public.py"):
                source, name = _source_of(lent, homes[0]["__file__"]), lent.__name__
                used = set(re.findall(r"(?<![\w.])\w+", source)) & homes[0].keys()
                own = set(re.findall(r"\w+", " ".join(re.findall(r"def \w+\((.*)\)", source))))
                if source and used - own <= {name, *IMPORTS, *vars(builtins)}:
                    renamed = re.sub(rf"\b{name}\b", f"{name}_example", source)
                    self.lines[:0] = [renamed] * (renamed not in self.lines)
                    return f"{name}_example"
        raise NoCode


def _source_of(code: Any, file: str) -> str:
    """With a blank line after it. It is empty unless the definition is at the file's top level."""
    with open(file, encoding="utf-8") as text:  # noqa: PTH123
        found = re.search(rf"(?m)^(def|class) {code.__name__}\b.*\n(?:[ \t].*\n|\n)*", text.read())
    return found[0].rstrip() + "\n" if found and code.__qualname__ == code.__name__ else ""


def _call(function: str, given: list[str], named: list[str], parameters: list[str]) -> str:
    """Arguments go by position, as the checks give them. On lines of their own they are named."""
    line = f"{function}({', '.join(given + named)})"
    if len(line) <= _MAX_LINE or len(given + named) == 1:
        return line
    notes = [f"  # {name}" for name in parameters[: len(given)]] + [""] * len(given + named)
    return "\n".join([f"{function}(", *(f"    {x},{n}" for x, n in zip(given + named, notes)), ")"])
