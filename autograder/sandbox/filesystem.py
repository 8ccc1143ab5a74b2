"""Landlock: a worker reads Python and its libraries, and writes its own scratch folder."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import py_landlock as landlock
from py_landlock import AccessFs, abi
from py_landlock.prctl import set_no_new_privs

from ..checks.worker.processes import SHARED
from .paths import copies_of_the_package, readable

_READ_FILE = AccessFs.READ_FILE | AccessFs.EXECUTE
_WRITE = AccessFs.WRITE_FILE | AccessFs.TRUNCATE | AccessFs.REMOVE_FILE | AccessFs.REMOVE_DIR
_WRITE |= AccessFs.MAKE_REG | AccessFs.MAKE_DIR | AccessFs.MAKE_SYM | AccessFs.REFER
_OWN = _WRITE | AccessFs.READ_FILE | AccessFs.READ_DIR
_SYSTEM = (
    "/bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts "
    "/usr/share/zoneinfo /etc/ld.so.cache /etc/localtime /dev/urandom /dev/zero /proc/cpuinfo "
    "/proc/meminfo /sys/devices/system/cpu /usr/share/dict"
)


def version() -> int:
    return int(landlock.get_abi_version())


def prepare(secrets: list[Path], scratches: str, starts_programs: bool) -> Callable[[str], None]:
    """A worker may do only what two sets of rules both allow.

    Keeping it from the secrets takes hundreds of rules, so that set is made once. A short one of
    its own keeps it from the other workers' folders in `scratches`, and from the rest of `/proc`.

    If a worker `starts_programs`, it may start those in its own folder. That gives it no new power:
    it could pass the same file to `sh` or to the loader, and the same rules bind what it starts.
    """
    in_scratch = _OWN | AccessFs.EXECUTE if starts_programs else _OWN
    common = Path(scratches, SHARED)
    roots = readable(_SYSTEM.split())
    hidden = {path.resolve() for path in secrets if path.exists()} | {*copies_of_the_package(roots)}
    outer = [
        root
        for root in roots
        if not any(other in root.parents and not _between(other, root, hidden) for other in roots)
    ]
    fine, coarse = (
        [(str(path), access) for root in outer for path, access in _around(root, left_out)]
        + [(os.devnull, AccessFs.READ_FILE | AccessFs.WRITE_FILE)]
        for left_out in (hidden, set())
    )
    shared = _ruleset([*fine, (scratches, in_scratch), ("/proc", AccessFs.READ_FILE)])

    def confine(scratch: str) -> None:
        set_no_new_privs()
        # scikit-learn reads the list of the libraries that its own process has loaded.
        own = [(scratch, in_scratch), ("/proc/self/maps", AccessFs.READ_FILE)]
        own += [(str(common), _READ_FILE)] if common.exists() else []
        for rules in (shared, _ruleset([*coarse, *own])):
            landlock.restrict_self(rules, None)
            os.close(rules)

    return confine


def _ruleset(allowed: Iterable[tuple[str, AccessFs]]) -> landlock.RulesetFd:
    """It forbids all else that this kernel can: files, TCP, and signals to other processes."""
    level = landlock.get_abi_version()
    known = abi.get_supported_fs(level)
    kinds = landlock.RulesetAttr(
        known, abi.get_supported_net(level), abi.get_supported_scope(level)
    )
    rules = landlock.create_ruleset(kinds)
    for path, access in allowed:
        place = os.open(path, os.O_PATH)
        landlock.add_rule(rules, landlock.PathBeneathAttr(int(access) & int(known), place))
        os.close(place)
    return rules


def _between(outer: Path, inner: Path, hidden: set[Path]) -> bool:
    """Whether the way from one root down to another passes through something hidden."""
    return any(path.is_relative_to(outer) and inner.is_relative_to(path) for path in hidden)


def _around(path: Path, hidden: set[Path]) -> Iterator[tuple[Path, AccessFs]]:
    """Landlock can only allow, so a folder that holds a secret is allowed piece by piece."""
    if path in hidden:
        return
    if not path.is_dir():
        yield path, _READ_FILE
    elif not any(path in secret.parents for secret in hidden):
        yield path, _READ_FILE | AccessFs.READ_DIR
    else:
        yield path, AccessFs.READ_DIR  # `import` lists a folder before it opens a file
        for child in path.iterdir():
            if not child.is_symlink():
                yield from _around(child, hidden)
