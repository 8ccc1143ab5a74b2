"""The arguments of a call that is made many times, with a fresh copy for each time."""

import pickle
from json import dumps
from typing import Any

import numpy as np

from .remote import Call, unpack
from .values import encode

Given = tuple[list[Any], dict[str, Any]]
"""The positional and the keyword arguments."""


class Arguments:
    """Numbers and arrays are copied directly. Pickling, which copies the rest, is much slower."""

    def __init__(self, call: Call) -> None:
        self._args, kwargs = unpack(call)
        is_plain = not kwargs and all(map(_is_plain, self._args))
        self._pickled = b"" if is_plain else pickle.dumps((self._args, kwargs))

    def fresh(self) -> Given:
        if self._pickled:
            copied: Given = pickle.loads(self._pickled)
            return copied
        return [x.copy() if type(x) is np.ndarray else x for x in self._args], {}

    def were_changed(self, used: Given) -> bool:
        """Whether a call has altered the copy that it was given."""
        if self._pickled:
            is_same = pickle.dumps(used) == self._pickled
            return not is_same and dumps(encode(used)) != dumps(encode(self.fresh()))
        return any(
            (old.shape, old.dtype, old.tobytes()) != (new.shape, new.dtype, new.tobytes())
            for old, new in zip(self._args, used[0])
            if type(old) is np.ndarray
        )


def _is_plain(value: Any) -> bool:
    if type(value) is np.ndarray:
        return value.dtype.kind in "biuf"
    return value is None or type(value) in (bool, int, float, str)
