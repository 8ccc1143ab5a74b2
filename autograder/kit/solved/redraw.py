"""New arrays and tables like a recorded one, which keep whatever a task may rely on."""

from typing import Any

import numpy as np

MANY = 30
"""With this many rows an array is data, whose rows are sampled. With fewer it is an example."""
_MAX_LABELS = 10


def is_whole(array: np.ndarray) -> bool:
    with np.errstate(all="ignore"):
        return array.dtype.kind != "f" or bool((np.nan_to_num(array) % 1 == 0).all())


def are_labels(array: np.ndarray) -> bool:
    """Whether its entries name classes, so that no other value may appear."""
    if array.dtype.kind not in "iuf":
        return True
    levels = np.unique(array)
    if not is_whole(array):
        return False
    is_repeated = len(levels) <= _MAX_LABELS and len(levels) < array.size
    return set(levels) <= {-1, 0, 1} or (is_repeated and np.ptp(levels) <= 2 * len(levels))


def redrawn(old: np.ndarray, picks: list[np.ndarray], rng: Any, keeps_order: bool) -> np.ndarray:
    """`picks` has, for each axis, the positions in `old` that the new entries start from."""
    new = old[np.ix_(*picks)]
    if old.dtype.kind in "if" and not old.any() and old.size > 1:  # such as starting weights
        is_varied = rng.random() < 0.6
        values = rng.integers(0, 2, new.shape) if old.dtype.kind == "i" else rng.random(new.shape)
        return (values * is_varied).astype(old.dtype)
    if are_labels(old):
        return _in_order_of(old, _symmetric_like(old, new), keeps_order)
    if old.ndim == 2 and len(old) == 1:  # whose 1 may be from a column of ones
        new = np.where(new == 1, new, _new_values(old, new, rng))
    elif old.ndim == 2 and min(old.shape) > 1:
        for column, source in enumerate(picks[1]):
            is_special = np.ptp(old[:, source]) == 0 or (
                len(old) >= 4 and are_labels(old[:, source])
            )
            if not is_special:
                like = old[:, source] if len(old) >= 5 else old[:, np.ptp(old, axis=0) != 0]
                new[:, column] = _new_values(like, new[:, column], rng)
    else:
        new = _new_values(old, new, rng)
    if old.dtype.kind == "f" and np.isfinite(old).all() and not is_whole(old):
        new = _with_structure_of(old, new.astype(float), rng)
    return _in_order_of(old, _symmetric_like(old, new), keeps_order).astype(old.dtype)


def redrawn_table(old: Any, rows: np.ndarray, rng: Any) -> Any:
    """A DataFrame or a Series. Its columns, their types, its gaps and its repeats stay."""
    new = old.iloc[rows].copy()
    if type(old.index).__name__ == "RangeIndex" or not new.index.is_unique:
        new = new.reset_index(drop=True)
    frame, before = (new, old) if old.ndim == 2 else (new.to_frame(), old.to_frame())
    for position in range(frame.shape[1]):
        values = before.iloc[:, position].to_numpy()
        is_plain = isinstance(before.dtypes.iloc[position], np.dtype) and values.dtype.kind in "iuf"
        if is_plain and not are_labels(values) and not (np.diff(values) > 0).all():
            frame.isetitem(position, _new_values(values, frame.iloc[:, position].to_numpy(), rng))
    if old.ndim == 2 and len(frame) > 2 and _has_duplicates(old) and not _has_duplicates(frame):
        frame = frame.iloc[[*range(len(frame) - 1), 0]].set_axis(frame.index)
    return frame if old.ndim == 2 else frame.iloc[:, 0].rename(old.name)


def _has_duplicates(table: Any) -> bool:
    return bool(table.astype(str).duplicated().any())


def _new_values(old: np.ndarray, picked: np.ndarray, rng: Any) -> np.ndarray:
    """Within the range of `old`. Data is only moved a little, so that it keeps its relations."""
    known = old[np.isfinite(old)].astype(float)
    if not known.size:
        return picked
    low, high, is_data = known.min(), known.max(), len(old) >= MANY
    if is_whole(old):
        if is_data:
            return picked
        is_distinct = len(np.unique(known)) == known.size
        choices = int(max(high - low + 4, 2 * picked.size * is_distinct))
        values = low + rng.choice(choices, picked.shape, replace=not is_distinct)
    elif is_data:
        values = picked + rng.normal(0, 0.05 * known.std(), picked.shape)
        values = np.where(picked == 0, 0, np.clip(values, low, high))
    elif rng.random() < 0.5:  # such as weights, which may be telling only near where they are
        values = picked * rng.uniform(0.85, 1.15, picked.shape)
        values = np.clip(values, low, high) if low < high else np.minimum(values, picked)
    else:
        values = rng.uniform(*sorted([low, high] if low < high else [low / 2, low]), picked.shape)
    if not is_whole(old):
        digits = 3 - int(np.floor(np.log10((high - low) or abs(low))))
        values = np.where(
            (short := np.round(values, digits)) == 0,
            values,
            np.clip(short, min(low, low / 2), max(high, high / 2)),
        )
    return np.where(np.isfinite(picked), values, picked).astype(old.dtype)


def _with_structure_of(old: np.ndarray, new: np.ndarray, rng: Any) -> np.ndarray:
    """Even steps, sums of 1, means of 0, lengths of 1, and the kinds of square matrix."""
    if old.ndim == 1 and len(old) > 2 and np.allclose(np.diff(old), old[1] - old[0]):
        steps = np.linspace(float(new.min()), float(new.max()), len(new))
        return steps if old[0] < old[-1] else steps[::-1]
    if _is_square(old) and _is_square(new):
        if np.allclose(old, old.T) and np.linalg.eigvalsh(old).min() > -1e-9:
            root = rng.normal(size=(len(new), 2 * len(new) + 2))
            gram = root @ root.T / root.shape[1]
            scale = np.sqrt(np.diag(gram)) if np.ptp(np.diag(old)) < 1e-9 else np.ones(len(new))
            return np.asarray(gram / np.outer(scale, scale) * np.diag(old).mean())
        for part in (np.tril, np.triu):
            new = part(new) if (old == part(old)).all() else new
    if (
        old.ndim == 2
        and new.shape[0] >= new.shape[1]
        and np.allclose(old.T @ old, np.eye(old.shape[1]))
    ):
        return np.asarray(np.linalg.qr(new)[0])
    for axis in (-1, 0, None):
        if np.allclose(old.sum(axis), 1) and (old >= 0).all() and old.size > 1:
            return np.asarray(new / new.sum(axis, keepdims=True))
        if np.allclose((old**2).sum(axis), 1) and old.size > 1:
            return np.asarray(new / np.sqrt((new**2).sum(axis, keepdims=True)))
    if len(old) > 3 and len(new) > 1:
        varies = np.ptp(new, axis=0) > 0
        moving = old[..., np.ptp(old, axis=0) > 0] if old.ndim > 1 else old
        if moving.size and np.allclose(moving.mean(axis=0), 0, atol=1e-6):
            new = new - new.mean(axis=0) * varies
            if np.allclose(moving.std(axis=0), 1):
                new = new / np.where(varies, new.std(axis=0), 1)
    return new


def _symmetric_like(old: np.ndarray, new: np.ndarray) -> np.ndarray:
    if not (_is_square(old) and _is_square(new) and old.dtype.kind in "iuf"):
        return new
    if np.allclose(old, old.T):
        new = np.triu(new) + np.triu(new, 1).T
        if np.ptp(np.diag(old)) == 0:
            np.fill_diagonal(new, old[0, 0])
    return new


def _is_square(array: np.ndarray) -> bool:
    return array.ndim == 2 and array.shape[0] == array.shape[1] > 1


def _in_order_of(old: np.ndarray, new: np.ndarray, keeps_order: bool) -> np.ndarray:
    if keeps_order and old.ndim == 1 and old.dtype.kind in "iuf" and len(old) > 1:
        if len(old) < MANY and are_labels(old):
            return new
        if (old[1:] >= old[:-1]).all():
            return np.sort(new)
        if (old[1:] <= old[:-1]).all() and len(old) > 2:
            return np.sort(new)[::-1].copy()
    return new
