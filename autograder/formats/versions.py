"""Recognises errors that may be due to the grader and the student having different versions.

An answer that fails with such an error may work on the student's computer, so it is flagged for
review.
"""

import difflib
import platform
import re
import sys
from importlib.metadata import version

from ..checks.wire.outcome import Failure

_MISSING_NAME = re.compile(
    r"module '(?P<module>[\w.]+)' has no attribute '(?P<name>\w+)'"
    r"|cannot import name '(?P<imported>\w+)' from '(?P<source>[\w.]+)'"
)
_CHANGED_FEATURE = re.compile(
    r"was removed|has been removed|no longer supported|Unable to avoid copy"
    r"|'(numpy\.ndarray|DataFrame|Series)' object has no attribute "
    r"'(ptp|itemset|newbyteorder|tostring|mT|append|iteritems|applymap|map|ix|mad|swapaxes)'"
    r"|unexpected keyword argument '(newshape|interpolation|method|stable|multi_class|squared|"
    r"sparse|sparse_output|normalize|delim_whitespace|error_bad_lines|include_groups)'"
    r"|No module named '(distutils|imp|tomllib|numpy\.[\w.]+)'"
)
"""These errors name features that Python or a common library has added or removed."""
_NEWER_SYNTAX = re.compile(
    r"""\b[rR]?[fF][rR]?(["'])(?:(?!\1).)*\{[^}]*(\1|\\|$)|\bt["']"""  # f- and t-strings
    r"|^type +\w+.*=|^(def|class) +\w+\[|^except +[\w.]+ *, *[\w.]+ *:"
)
"""These lines may have syntax that only a newer Python accepts."""
_USES_ARRAY_AS_NUMBER = re.compile(r"\b(float|int)\(|\] *[-+]?= ")
"""These lines may use an array of one entry as a number."""


def may_be_the_version(failure: Failure) -> bool:
    """Return whether another version of Python or of a library might not raise this error."""
    if failure.kind == "SyntaxError":
        return bool(_NEWER_SYNTAX.search(failure.line))
    if _CHANGED_FEATURE.search(failure.text):
        return True
    if "only 0-dimensional arrays" in failure.text:  # older NumPy allowed one entry too
        return bool(_USES_ARRAY_AS_NUMBER.search(failure.line))
    if found := _MISSING_NAME.search(failure.text):
        module, name = found["module"] or found["source"], found["name"] or found["imported"]
        return not _is_misspelt(name, module)
    return False


def _is_misspelt(name: str, module: str) -> bool:
    """Return whether a missing name seems to be a typing error, such as `np.meen`."""
    # Some version of NumPy has each of these, although they may look like typing errors.
    if name in "in1d trapz trapezoid product cumproduct concat NaN Inf float_ mat pow".split():  # noqa: SIM905
        return False
    return bool(difflib.get_close_matches(name, dir(sys.modules.get(module)), 1, 0.75))


def concern(name: str, failure: Failure) -> str:
    """Return the message with which an answer is flagged for review because of such an error."""
    here = (
        f"Python {platform.python_version()}, NumPy {version('numpy')}, pandas {version('pandas')}"
    )
    return f"`{name}` may work on the student's versions, and fail only on {here}: {failure}"
