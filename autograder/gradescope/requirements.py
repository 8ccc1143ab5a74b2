"""The libraries that the container installs, at the versions that grade on this machine."""

import re
from collections.abc import Mapping
from importlib import metadata

from ..release.fingerprints import code_in, libraries_used

_OURS = "regression-kit"
_STUDENTS_MAY_USE = ("scikit-learn", "scipy", "seaborn", "statsmodels", "sympy")
"""An answer that imports one of these passes here if it is installed, so it must pass there."""


def requirements(kit: Mapping[str, bytes]) -> str:
    lines = {}
    for line in metadata.requires(_OURS) or []:
        if "extra ==" not in line:
            name = re.split(r"[^\w.-]", line)[0]
            lines[name] = _pinned(name) or line  # the sandbox's are installed only on Linux
    used = libraries_used(code_in(kit))
    providers = metadata.packages_distributions()
    imported = [name for module in used for name in providers.get(module, [])]
    for name in (*_STUDENTS_MAY_USE, *imported):
        if name != _OURS and (pinned := _pinned(name)):
            lines[name] = pinned
    return "".join(f"{line}\n" for line in sorted(lines.values()))


def _pinned(name: str) -> str | None:
    try:
        return f"{name}=={metadata.version(name).partition('+')[0]}"
    except metadata.PackageNotFoundError:
        return None
