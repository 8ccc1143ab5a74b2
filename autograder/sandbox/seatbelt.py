"""macOS: each worker is started by `sandbox-exec`, under the profile in `seatbelt.sb`."""

import sys
from collections.abc import Callable
from pathlib import Path

from .paths import PACKAGE, copies_of_the_package, readable

SANDBOX_EXEC = Path("/usr/bin/sandbox-exec")
# All of /System would take in /System/Volumes/Data, which is every user's files.
_SYSTEM = """
    /bin /usr/bin /usr/lib /usr/share /System/Library /System/Cryptexes
    /System/Volumes/Preboot/Cryptexes /Library/Fonts /private/var/db/dyld /private/var/db/timezone
    /opt/homebrew/Cellar /opt/homebrew/lib /usr/local/Cellar /usr/local/lib /opt/local/lib
"""
_OF_A_FRAMEWORK = ("Python", "Python3", "Resources")
"""Beside `lib/`, in a framework build: the interpreter itself."""


def launcher(secrets: list[Path], processes: int) -> Callable[[str], list[str]]:
    """A function from a worker's folder to the words that go before its command."""
    roots = readable([*_SYSTEM.split(), *(f"{sys.base_prefix}/{x}" for x in _OF_A_FRAMEWORK)])
    # The worker imports this package only once it is confined, so just the kit in it is hidden.
    kits = [copy / "starter_kit" for copy in copies_of_the_package(roots)]
    hidden = sorted({path.resolve() for path in secrets + kits if path.exists()})
    parameters: list[Path] = []

    def parameter(path: Path) -> str:
        """A path goes in as a parameter, so that no character in it can change the profile."""
        parameters.append(path)
        return f'(param "PATH_{len(parameters) - 1}")'

    rules = [Path(__file__).with_suffix(".sb").read_text()]
    rules.append(f"(allow file-read-data (literal {parameter(PACKAGE.parent)}))")
    for root in sorted(roots | {PACKAGE}):
        conditions = [f"(subpath {parameter(root)})"]
        inside = [secret for secret in hidden if secret.is_relative_to(root)]
        conditions += [f"(require-not (subpath {parameter(secret)}))" for secret in inside]
        rules.append(f"(allow file-read* (require-all {' '.join(conditions)}))")
    if processes > 1:
        rules.append("(allow process-fork)")
    values = [f"-DPATH_{number}={path}" for number, path in enumerate(parameters)]

    def words(scratch: str) -> list[str]:
        own = f"-DSCRATCH={Path(scratch).resolve()}"  # /var is a link to /private/var
        return [str(SANDBOX_EXEC), "-p", "\n".join(rules), own, *values, "--"]

    return words
