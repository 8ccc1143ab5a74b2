"""Cutting the saved outputs out of a notebook's bytes, before they cost anything to parse."""

import re

_OUTPUTS = re.compile(rb'"outputs"\s{0,20}:\s{0,20}\[')
_MARKS = re.compile(rb'\\["\\]|["\[\]]')
_MAX_MARKS = 4_000_000


def without_outputs(data: bytes) -> bytes:
    """What cannot be cut in a second or two is left, for the limits on parsing to refuse."""
    kept, position, budget = [], 0, _MAX_MARKS
    while found := _OUTPUTS.search(data, position):
        depth, in_text, budget = 1, False, budget - 100
        for mark in _MARKS.finditer(data, found.end()):
            budget -= 1
            if (symbol := mark[0]) == b'"':
                in_text = not in_text
            elif not in_text:
                depth += (symbol == b"[") - (symbol == b"]")
            if not depth or budget < 0:
                break
        if depth:
            break
        kept.append(data[position : found.end()] + b"]")
        position = mark.end()
    return b"".join([*kept, data[position:]]) if kept else data
