"""Cutting the saved outputs out of a notebook's bytes, before they cost anything to parse."""

import re

_OUTPUTS = re.compile(rb'"outputs"\s{0,20}:\s{0,20}\[')
# Repeats are bounded, because the regular expression engine keeps a record of each.
_TO_A_BRACKET = re.compile(rb'(?:"[^"\\]{0,999}(?:\\.[^"\\]{0,999}){0,20}"|[^"\[\]]+){0,500}')
_TO_A_QUOTE = re.compile(rb'(?:[^"\\]+|\\.){0,500}', re.DOTALL)
_MAX_STEPS = 1_000_000


def without_outputs(data: bytes) -> bytes:
    """What cannot be cut in about a second is left, for the limits on parsing to refuse."""
    kept, position, steps = [], 0, 0
    while found := _OUTPUTS.search(data, position):
        end, depth, in_text = found.end(), 1, False
        while depth and end < len(data) and steps < _MAX_STEPS:
            skipped = (_TO_A_QUOTE if in_text else _TO_A_BRACKET).match(data, end)
            assert skipped
            steps += 1 + min(skipped.end() - end, 1000) // 20
            end = skipped.end()
            if (mark := data[end : end + 1]) in (b'"' if in_text else b'"[]'):
                in_text ^= mark == b'"'
                depth, end = depth + (mark == b"[") - (mark == b"]"), end + 1
        if depth:
            break
        kept.append(data[position : found.end()] + b"]")
        position = end
    return b"".join([*kept, data[position:]]) if kept else data
