"""Whether a rule in an exercise's `forbid` names something, and so can forbid anything."""

import builtins
import importlib.util
import pkgutil
from collections.abc import Collection
from importlib import import_module

from ..checks.analysis.references import LOOPS

_WELL_KNOWN = """
    sklearn scipy statsmodels sympy torch tensorflow keras jax xgboost lightgbm catboost seaborn
    numba autograd cvxpy polars networkx nltk cv2 skimage transformers
"""
"""A course may forbid these without installing them."""
_THEIR_METHODS = """
    fit fit_transform fit_predict partial_fit predict predict_proba score transform split backward
    grad step zero_grad detach diff
"""


def is_known(rule: str, own_modules: Collection[str]) -> bool:
    """`own_modules` are those that lie beside the lesson."""
    top = rule.partition(".")[0]
    if not top:
        return _is_a_method(rule[1:])
    if rule in LOOPS or top in own_modules or hasattr(builtins, top):
        return True
    if importlib.util.find_spec(top) is None:
        return top in _WELL_KNOWN.split()
    try:
        return rule == top or pkgutil.resolve_name(rule) is not None
    except (ImportError, AttributeError):
        return False


def _is_a_method(name: str) -> bool:
    """Of any class of Python's, of pandas', or of a library that the reference has imported."""
    import_module("pandas")
    seen, pending = set[int](), [object]
    while pending:
        if name in vars(kind := pending.pop()):
            return True
        pending += [each for each in type.__subclasses__(kind) if id(each) not in seen]
        seen |= set(map(id, type.__subclasses__(kind)))
    return name in _THEIR_METHODS.split()
