"""Errors that may come from the grader's Python or libraries differing from the student's."""

import difflib
import platform
import re
import sys
from importlib.metadata import version

from ..checks.wire.outcome import Failure

_MISSING = re.compile(
    r"module '(?P<module>[\w.]+)' has no attribute '(?P<name>\w+)'"
    r"|cannot import name '(?P<imported>\w+)' from '(?P<source>[\w.]+)'"
)
_CHANGED = re.compile(
    r"was removed|has been removed|no longer supported|Unable to avoid copy"
    r"|'(numpy\.ndarray|DataFrame|Series)' object has no attribute "
    r"'(ptp|itemset|newbyteorder|tostring|mT|append|iteritems|applymap|map|ix|mad|swapaxes)'"
    r"|unexpected keyword argument '(newshape|interpolation|method|stable|multi_class|squared|"
    r"sparse|sparse_output|normalize|delim_whitespace|error_bad_lines|include_groups)'"
    r"|No module named '(distutils|imp|tomllib|numpy\.[\w.]+)'"
)
_NEWER_SYNTAX = re.compile(
    r"""\b[rR]?[fF][rR]?(["'])(?:(?!\1).)*\{[^}]*(\1|\\|$)|\bt["']"""  # f- and t-strings
    r"|^type +\w+.*=|^(def|class) +\w+\[|^except +[\w.]+ *, *[\w.]+ *:"
)
_ONE_ENTRY = re.compile(r"\b(float|int)\(|\] *[-+]?= ")


def may_be_the_version(failure: Failure) -> bool:
    if failure.kind == "SyntaxError":
        return bool(_NEWER_SYNTAX.search(failure.line))
    if _CHANGED.search(failure.text):
        return True
    if "only 0-dimensional arrays" in failure.text:  # older NumPy took an array of one entry
        return bool(_ONE_ENTRY.search(failure.line))
    if found := _MISSING.search(failure.text):
        module, name = found["module"] or found["source"], found["name"] or found["imported"]
        return not _is_misspelt(name, module)
    return False


def _is_misspelt(name: str, module: str) -> bool:
    """`np.meen` is in no version. Those that NumPy has dropped or added are like others, too."""
    if name in "in1d trapz trapezoid product cumproduct concat NaN Inf float_ mat pow".split():  # noqa: SIM905
        return False
    return bool(difflib.get_close_matches(name, dir(sys.modules.get(module)), 1, 0.75))


def concern(name: str, failure: Failure) -> str:
    here = (
        f"Python {platform.python_version()}, NumPy {version('numpy')}, pandas {version('pandas')}"
    )
    return f"`{name}` may work on the student's versions, and fail only on {here}: {failure}"
