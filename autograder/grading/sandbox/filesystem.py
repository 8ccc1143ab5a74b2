"""Landlock: a worker reads Python and its libraries, and writes its own scratch folder."""

import site
import sys
import sysconfig
from collections.abc import Callable, Iterator
from pathlib import Path

from py_landlock import AccessFs, Landlock, get_abi_version

_READ_FILE = AccessFs.READ_FILE | AccessFs.EXECUTE
_SYSTEM = (
    "/bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts "
    "/usr/share/zoneinfo /etc/ld.so.cache /etc/localtime /dev/urandom /dev/zero /proc/cpuinfo "
    "/proc/meminfo /sys/devices/system/cpu"
)
_PACKAGE = Path(__file__).resolve().parents[2]


def version() -> int:
    return int(get_abi_version())


def prepare(secrets: list[Path]) -> Callable[[str], None]:
    """Work the rules out once. Each worker, being a fork, completes its own copy."""
    rules = Landlock(strict=False)
    roots = _roots()
    copies = [_PACKAGE]  # an installed package carries the kit, and so the solutions
    for root in roots:
        copies += [root / _PACKAGE.name, *root.glob(f"python*/*-packages/{_PACKAGE.name}")]
    hidden = {path.resolve() for path in secrets + copies if path.exists()}
    for root in roots:
        if not any(other in root.parents and not _between(other, root, hidden) for other in roots):
            for path, access in _around(root, hidden):
                rules.add_path_rule(path, access=access)
    rules.add_path_rule("/dev/null", access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)

    def confine(scratch: str) -> None:
        rules.allow_read_write(scratch).add_path_rule(scratch, access=AccessFs.REFER).apply()

    return confine


def _roots() -> set[Path]:
    """Not `sys.path`, which may hold a kit or the instructor's own folders."""
    paths = [*_SYSTEM.split(), sys.executable, *site.getsitepackages()]
    paths += [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    paths += [f"{sys.base_prefix}/lib", f"{sys.prefix}/pyvenv.cfg"]
    for name in ("numpy", "pandas", "matplotlib"):
        paths.append(str(Path(sys.modules[name].__path__[0]).parent))
    return {Path(path).resolve() for path in paths if Path(path).exists()}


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
