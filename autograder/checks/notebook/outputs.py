"""Cuts the saved outputs out of a notebook's bytes, so that they need not be parsed."""

import re

_OUTPUTS = re.compile(rb'"outputs"\s{0,20}:\s{0,20}\[')
# These skip to the next bracket outside a string, and to the end of a string. Their repeats are
# bounded, because the regular expression engine uses memory for each repeat.
_TO_A_BRACKET = re.compile(rb'(?:"[^"\\]{0,999}(?:\\.[^"\\]{0,999}){0,20}"|[^"\[\]]+){0,500}')
_TO_A_QUOTE = re.compile(rb'(?:[^"\\]+|\\.){0,500}', re.DOTALL)
_MAX_STEPS = 1_000_000
"""This is about a second of scanning."""


def without_outputs(data: bytes) -> bytes:
    """Return a notebook's JSON with each list of outputs emptied.

    Whatever cannot be cut in about a second is left in, and the limits on parsing then apply to it.
    """
    kept, position, steps = [], 0, 0
    while found := _OUTPUTS.search(data, position):
        end, depth, in_string = found.end(), 1, False
        while depth and end < len(data) and steps < _MAX_STEPS:
            skipped = (_TO_A_QUOTE if in_string else _TO_A_BRACKET).match(data, end)
            assert skipped
            steps += 1 + min(skipped.end() - end, 1000) // 20
            end = skipped.end()
            if (mark := data[end : end + 1]) in (b'"' if in_string else b'"[]'):
                in_string ^= mark == b'"'
                depth, end = depth + (mark == b"[") - (mark == b"]"), end + 1
        if depth:
            break
        kept.append(data[position : found.end()] + b"]")
        position = end
    return b"".join([*kept, data[position:]]) if kept else data
