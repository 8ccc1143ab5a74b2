"""Uses seccomp to allow a worker only the system calls that computing needs.

This blocks what Landlock does not: using UDP and Unix sockets, changing a file's permissions and
times, making shared memory and keys that outlive a process, leaving the process group, and all that
root could do.
"""

import ctypes
import errno
import os
import socket
import termios
from collections.abc import Callable

import pyseccomp as seccomp

_ALLOWED = """
    read write readv writev pread64 pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    creat stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2
    getdents getdents64 readlink readlinkat getcwd chdir fchdir umask ftruncate fsync fdatasync
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 symlink symlinkat sendfile
    mmap munmap mremap mprotect madvise brk mbind get_mempolicy membarrier
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigtimedwait rt_sigsuspend sigaltstack
    restart_syscall pause alarm setitimer getitimer nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times getrusage sysinfo uname getrandom getcpu
    getpid getppid gettid getuid geteuid getgid getegid getgroups getpgrp getrlimit
    futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    recvfrom sendto getsockname shutdown execve wait4 waitid exit exit_group
"""
_REFUSED = "socket truncate link linkat ptrace setsid setpgid setrlimit"
_IGNORED = "chmod fchmod fchmodat utimensat flock msync"
"""These do nothing but report success, so that copying files and SQLite still work.

A real lock is not allowed, because two workers could use it to signal to each other.
"""
_UNSUPPORTED = "listxattr llistxattr flistxattr getxattr lgetxattr fgetxattr"
"""These fail as on a file system without extended attributes, which `shutil.copy2` accepts."""
_FCNTL_LOCKS = (5, 6, 7)
"""These are F_GETLK, F_SETLK and F_SETLKW, which are ignored as `flock` is."""
_CLONE_THREAD, _CLONE_NAMESPACES_OR_PARENT = 0x10000, 0x7E028000
"""The second mask is CLONE_PARENT with the flags of `clone` that make a new namespace."""
_UNKNOWN_CALL = -1
"""libseccomp gives this number for the name of a system call that it does not know."""
_FCNTL_DESCRIPTOR_FLAGS = (0, 1, 2, 3, 4, 1030)
"""These are F_DUPFD, F_GETFD, F_SETFD, F_GETFL, F_SETFL and F_DUPFD_CLOEXEC."""
_IOCTLS = (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO, termios.FIONREAD, termios.TCGETS)
_NO_NEW_PRIVILEGES, _SET_SECCOMP, _FILTER = 38, 22, 2
"""These are PR_SET_NO_NEW_PRIVS, PR_SET_SECCOMP and SECCOMP_MODE_FILTER, for `prctl`."""


class _Program(ctypes.Structure):
    """Mirrors the kernel's `struct sock_fprog`, which holds a compiled filter."""

    _fields_ = [("instructions", ctypes.c_ushort), ("code", ctypes.c_char_p)]


def prepare(processes: int, signals_are_scoped: bool) -> Callable[[str], None]:
    """Compile the filter, and return a function that applies it to the process that calls it.

    A worker may start processes only if `processes` is more than 1. It may send signals only if
    `signals_are_scoped`, which means that Landlock keeps them inside the sandbox.
    """
    # "Not implemented" makes the C library fall back on an older call, where there is one.
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
    allow, refuse = seccomp.ALLOW, seccomp.ERRNO(errno.EPERM)

    def add(action: int, names: str, *conditions: tuple[int, ...]) -> None:
        for name in names.split():
            # A call that this libseccomp is too old to know is "not implemented", like any other.
            if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) != _UNKNOWN_CALL:
                rules.add_rule(action, name, *(seccomp.Arg(*each) for each in conditions))

    add(allow, _ALLOWED)
    add(refuse, _REFUSED)
    # Before Linux 6.2, Landlock would let a file that is opened only for reading be emptied.
    for name, flags in (("open", 1), ("openat", 2)):
        add(allow, name, (flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            add(
                allow,
                name,
                (flags, seccomp.MASKED_EQ, os.O_TRUNC | os.O_ACCMODE, os.O_TRUNC | mode),
            )
    add(seccomp.ERRNO(0), _IGNORED)
    add(seccomp.ERRNO(errno.ENOTSUP), _UNSUPPORTED)
    add(allow if signals_are_scoped else refuse, "kill tgkill")
    # A worker may read its own resource limits, but not change them.
    add(allow, "prlimit64", (0, seccomp.EQ, 0), (2, seccomp.EQ, 0))
    # Allow only stream sockets, since a datagram socket could send to any socket that has a name.
    add(allow, "socketpair", (0, seccomp.EQ, socket.AF_UNIX), (1, seccomp.MASKED_EQ, 0xF, 1))
    for command in _FCNTL_DESCRIPTOR_FLAGS:
        add(allow, "fcntl", (1, seccomp.EQ, command))
    for command in _FCNTL_LOCKS:
        add(seccomp.ERRNO(0), "fcntl", (1, seccomp.EQ, command))
    for request in _IOCTLS:
        add(allow, "ioctl", (1, seccomp.EQ, request))
    if processes > 1:
        add(allow, "fork vfork")
        add(allow, "clone", (0, seccomp.MASKED_EQ, _CLONE_NAMESPACES_OR_PARENT, 0))
    else:
        add(refuse, "fork vfork")
        add(allow, "clone", (0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
        add(refuse, "clone", (0, seccomp.MASKED_EQ, _CLONE_THREAD, 0))
    return _loader(rules)


def _loader(rules: seccomp.SyscallFilter) -> Callable[[str], None]:
    """Compile the rules once. libseccomp's own `load` would do it again in every worker."""
    with open(os.memfd_create("rules"), "w+b") as file:  # noqa: PTH123
        rules.export_bpf(file)
        file.seek(0)
        code = file.read()
    program, prctl = _Program(len(code) // 8, code), ctypes.CDLL(None, use_errno=True).prctl
    prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]

    def load(scratch: str) -> None:
        address = ctypes.addressof(program)
        if prctl(_NO_NEW_PRIVILEGES, 1, 0, 0, 0) or prctl(_SET_SECCOMP, _FILTER, address, 0, 0):
            raise OSError(ctypes.get_errno(), "the kernel refused the filter")

    return load
