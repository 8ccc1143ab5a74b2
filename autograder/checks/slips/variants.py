"""More inputs, made from the recorded ones, to choose between repairs that all pass the checks.

A few cases of true and false can be passed by luck. But a made-up input may break a promise of the
task, so one only ever ranks repairs, and never rules one out.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from ..wire.remote import Call, pack, unpack

_MOST = 16


def variants(calls: list[Call]) -> list[Call]:
    inputs = [args for args, kwargs in map(unpack, calls) if not kwargs]
    rounds = zip(*(_cycled(args, inputs) for args in inputs))
    found = dict.fromkeys(pack(tuple(args), {}) for each in islice(rounds, 6) for args in each)
    new = [call for call in found if call not in calls]
    return new[:: max(1, len(new) // _MOST)][:_MOST]


def _cycled(args: list[Any], inputs: list[list[Any]]) -> Iterator[list[Any]]:
    """With part of each sequence, in its order, and then with another input's first argument."""
    for cut in (slice(1, None), slice(None, -1), slice(None, None, 2), slice(2, None), slice(2)):
        yield [each[cut] if isinstance(each, list | tuple) else each for each in args]
    other = inputs[next(n for n, each in enumerate(inputs) if each is args) - 1]
    yield other[:1] + args[1:]
