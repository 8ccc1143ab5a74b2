"""Calling an answer many times, with new random numbers each time."""

import copy
import inspect
import random
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from .spread import RUNS

SEED_NAMES = ("seed", "random_state", "random_seed")


def results(
    call: Callable[..., Any], args: tuple[Any, ...], parameters: Sequence[str], seed: int
) -> Generator[Any, None, None]:
    """Each run gets fresh generators among the arguments, and a new value for a seed.

    A function that returns None works in place, so its arguments are its result.
    """
    source = random.Random(seed)
    names = dict(enumerate(parameters))
    with _repeatable(source.getrandbits(32)):
        for _ in range(RUNS):
            given = [_fresh(each, names.get(n, ""), source) for n, each in enumerate(args)]
            result = call(*given)
            arrays = [each for each in given if isinstance(each, list) or hasattr(each, "shape")]
            yield (arrays or None) if result is None else result


def parameters_of(call: Callable[..., Any]) -> list[str]:
    """The names that a check's `call` gives to the arguments."""
    return list(inspect.signature(call).parameters)[1:]


def _fresh(argument: Any, name: str, source: random.Random) -> Any:
    if isinstance(argument, np.random.Generator):
        return np.random.default_rng(source.getrandbits(64))
    if isinstance(argument, np.random.RandomState | random.Random):
        return type(argument)(source.getrandbits(32))
    if name in SEED_NAMES and isinstance(argument, int | np.integer):
        return source.getrandbits(31)
    return copy.deepcopy(argument)


@contextmanager
def _repeatable(seed: int) -> Iterator[None]:
    """Seed this process's generators for a while, so that no mark depends on luck."""
    torch, entropy = sys.modules.get("torch"), vars(random)["_urandom"]
    python, numpy, of_torch = (
        random.getstate(),
        np.random.get_state(),
        torch and torch.get_rng_state(),
    )
    random.seed(seed)
    np.random.seed(seed)
    vars(random)["_urandom"] = random.Random(seed).randbytes  # NumPy's unseeded generators use it
    if torch:
        torch.default_generator.manual_seed(seed)
    try:
        yield
    finally:
        vars(random)["_urandom"] = entropy
        random.setstate(python)
        np.random.set_state(numpy)
        if torch:
            torch.set_rng_state(of_torch)
