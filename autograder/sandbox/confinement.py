"""Confinement of a worker on Linux: Landlock for files, seccomp for everything else.

Neither needs privileges or namespaces, and both apply to root too.
"""

import errno
import fcntl
import os
import site
import socket
import sys
import sysconfig
import termios
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import numpy
import py_landlock as landlock
import pyseccomp as seccomp
from py_landlock import AccessFs
from py_landlock.abi import get_supported_fs
from py_landlock.prctl import set_no_new_privs

import actlab
import autograder

_SCRATCH_ACCESS = (
    *(AccessFs.READ_FILE, AccessFs.READ_DIR, AccessFs.WRITE_FILE, AccessFs.TRUNCATE, AccessFs.REFER),
    *(AccessFs.MAKE_REG, AccessFs.MAKE_DIR, AccessFs.REMOVE_FILE, AccessFs.REMOVE_DIR),
)
_SYSTEM_PATHS = (
    *(
        "/lib",
        "/lib64",
        "/usr/lib",
        "/usr/lib64",
        "/usr/local/lib",
        "/usr/share/zoneinfo",
        "/usr/share/fonts",
    ),
    *("/etc/ld.so.cache", "/etc/localtime", "/dev/urandom", "/proc/cpuinfo", "/sys/devices/system/cpu"),
)
# Enough to compute, to import, to use the scratch directory and to run an event loop. Creating or connecting
# a socket, starting a process or a thread, signalling another process and changing file metadata are absent.
_ALLOWED_SYSTEM_CALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 getdents64 getcwd chdir
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate fsync fdatasync
    brk mmap munmap mremap mprotect msync futex sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall exit exit_group
    getpid getppid gettid getuid geteuid getgid getegid uname sysinfo getrandom getrlimit getrusage
    time times gettimeofday clock_gettime clock_getres nanosleep clock_nanosleep
    poll ppoll select pselect6 pause epoll_create1 epoll_ctl epoll_wait epoll_pwait
    sendto recvfrom getsockname
"""
# Above this value, madvise lets root take memory pages offline.
_MAX_MADVISE_ADVICE = 17


class Confinement:
    """Prepared once in the fork server, and applied by each worker. Raises where it is unsupported."""

    def __init__(self, readable_directory: Path) -> None:
        self._extra_rule = str(readable_directory), int(AccessFs.READ_FILE | AccessFs.READ_DIR)
        self._handled_access = int(get_supported_fs(landlock.get_abi_version()))
        self._call_filter = _create_call_filter()

    def prepare(self, hidden_paths: tuple[str, ...]) -> Callable[[str], None]:
        """Return the function that confines the calling process to a scratch directory."""
        return partial(self._apply, [*_get_file_rules(hidden_paths), self._extra_rule])

    def _apply(self, file_rules: list[tuple[str, int]], scratch_directory: str) -> None:
        # A ruleset created before the fork would be shared, and so would each scratch directory's rule.
        ruleset = landlock.create_ruleset(landlock.RulesetAttr(handled_access_fs=self._handled_access))
        for path, access in (*file_rules, (scratch_directory, sum(_SCRATCH_ACCESS))):
            descriptor = os.open(path, os.O_PATH)
            landlock.add_rule(ruleset, landlock.PathBeneathAttr(access & self._handled_access, descriptor))
            os.close(descriptor)
        set_no_new_privs()
        landlock.restrict_self(ruleset, None)
        os.close(ruleset)
        self._call_filter.load()


@cache
def _get_file_rules(hidden_paths: tuple[str, ...]) -> list[tuple[str, int]]:
    rules = _list_file_rules([Path(path).resolve() for path in hidden_paths])
    return [(str(path), int(access)) for path, access in rules]


def _list_file_rules(hidden_paths: list[Path]) -> Iterator[tuple[Path, int]]:
    library_directory = Path(actlab.__path__[0]).resolve()
    hidden_paths = [*hidden_paths, library_directory / "notebooks", Path(autograder.__path__[0]).resolve()]
    # Not sys.path, which holds the repository's root in an editable installation.
    import_directories = {
        Path(directory).resolve()
        for directory in (
            *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")),
            *site.getsitepackages(),
            site.getusersitepackages(),
            str(Path(numpy.__file__).parents[1]),
            str(library_directory),
        )
    }
    system_paths = {Path(path).resolve() for path in (*_SYSTEM_PATHS, f"{sys.base_prefix}/lib")}

    def list_read_rules(path: Path) -> Iterator[tuple[Path, int]]:
        if path in hidden_paths or path.is_symlink() or not os.path.exists(path):
            return
        if not any(hidden_path.is_relative_to(path) for hidden_path in hidden_paths):
            yield path, AccessFs.READ_FILE | AccessFs.READ_DIR if path.is_dir() else AccessFs.READ_FILE
            return
        # A rule covers a whole tree, so a directory that contains a hidden path gets one rule per entry.
        if path in import_directories:
            yield path, AccessFs.READ_DIR
        for entry in path.iterdir():
            yield from list_read_rules(entry)

    for root in import_directories | system_paths:
        yield from list_read_rules(root)
    yield Path(os.devnull), AccessFs.READ_FILE | AccessFs.WRITE_FILE


def _create_call_filter() -> seccomp.SyscallFilter:
    call_filter = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow_call(name: str, *conditions: seccomp.Arg) -> None:
        # An older libseccomp does not know the newest names.
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) != -1:
            call_filter.add_rule(seccomp.ALLOW, name, *conditions)

    for name in _ALLOWED_SYSTEM_CALLS.split():
        allow_call(name)
    # Before Linux 6.2, Landlock lets a file be truncated by opening it for reading.
    for name, flags_index in (("open", 1), ("openat", 2)):
        allow_call(name, seccomp.Arg(flags_index, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow_call(name, seccomp.Arg(flags_index, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    # asyncio wakes its loop through a connected pair. Unlike a datagram pair, it can address nothing else.
    allow_call(
        "socketpair",
        seccomp.Arg(0, seccomp.EQ, socket.AF_UNIX),
        seccomp.Arg(1, seccomp.MASKED_EQ, 0xF, socket.SOCK_STREAM),
    )
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        allow_call("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    for request in (termios.FIOCLEX, termios.FIONBIO, termios.TCGETS):
        allow_call("ioctl", seccomp.Arg(1, seccomp.EQ, request))
    allow_call("madvise", seccomp.Arg(2, seccomp.LE, _MAX_MADVISE_ADVICE))
    allow_call("prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))
    return call_filter
