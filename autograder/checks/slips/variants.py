"""More inputs, made from the recorded ones, to choose between repairs that all pass the checks.

If the checks have only a few cases, with results such as True and False, a wrong edit can pass by
luck. More inputs show that up. But a made-up input may be one that the task rules out, so these
inputs only rank the repairs, and never reject one.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from ..wire.remote import Call, pack, unpack

_MAX_VARIANTS = 16


def variants(calls: list[Call]) -> list[Call]:
    """New calls made from those of `calls` that have no keyword arguments."""
    inputs = [args for args, kwargs in map(unpack, calls) if not kwargs]
    rounds = zip(*(_variants_of(args, inputs) for args in inputs))
    found = dict.fromkeys(pack(tuple(args), {}) for each in islice(rounds, 6) for args in each)
    new = [call for call in found if call not in calls]
    return new[:: max(1, len(new) // _MAX_VARIANTS)][:_MAX_VARIANTS]


def _variants_of(args: list[Any], inputs: list[list[Any]]) -> Iterator[list[Any]]:
    """Yield six variants of one call's arguments.

    Five keep only part of each list or tuple. The last takes its first argument from the previous
    input.
    """
    for cut in (slice(1, None), slice(None, -1), slice(None, None, 2), slice(2, None), slice(2)):
        yield [each[cut] if isinstance(each, list | tuple) else each for each in args]
    other = inputs[next(n for n, each in enumerate(inputs) if each is args) - 1]
    yield other[:1] + args[1:]
