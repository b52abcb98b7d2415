"""What a new child does to itself before any of the program runs. No step can be undone."""

import ctypes
import os
import resource
import signal
from struct import pack

from . import landlock, native, privileges
from .kernel import prctl

OWN_PID = 0x7B07F00D
"""Stands in the seccomp filter for the id of the process that loads it, so that one filter serves all."""
THREADS = 64
OPEN_FILES = 128
STACK = 8 << 20
BUILD_OPEN_FILES = 2304  # A linker holds every object file open.
BUILD_STACK = 64 << 20

_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 4, 22, 38
_SECCOMP_MODE_FILTER = 2


def confine(
    launcher: int,
    key: bytes | None,
    *,
    readable: list[str],
    use_landlock: bool,
    seccomp: str,
    memory: int,
    host_tasks: int,
    scratch: tuple[str, int, int] | None,
) -> None:
    """`key` is given if another program is about to be run. `scratch` is a build's folder, disk and CPU."""
    writable = [scratch[0]] if scratch else []
    prctl(_PR_SET_NO_NEW_PRIVS, 1)
    if use_landlock:
        landlock.restrict_to(readable, writable)
    counted_apart = privileges.drop([*readable, *writable], across_exec=key is not None)
    prctl(_PR_SET_DUMPABLE, 0)  # A core dump piped to a handler ignores RLIMIT_CORE.

    # A change of user clears this signal, so it is set afterwards.
    prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != launcher:
        raise OSError("the sandbox's launcher stopped")

    _limit(resource.RLIMIT_AS, memory)
    _limit(resource.RLIMIT_NPROC, THREADS if counted_apart else host_tasks + THREADS)
    _limit(resource.RLIMIT_NOFILE, BUILD_OPEN_FILES if scratch else OPEN_FILES)
    _limit(resource.RLIMIT_FSIZE, scratch[1] if scratch else 0)
    if scratch:
        _limit(resource.RLIMIT_CPU, 2 * scratch[2] + 1)  # In case nobody is left to watch the build.
    if key:
        _limit(resource.RLIMIT_STACK, BUILD_STACK if scratch else STACK)
    # execve makes a process dumpable again. A limit of 1 is the kernel's sign to pipe no dump either.
    _limit(resource.RLIMIT_CORE, 1 if key else 0)
    _load_filter(native.with_key(bytes.fromhex(seccomp), key) if key else bytes.fromhex(seccomp))


def _limit(kind: int, most: int) -> None:
    _, ceiling = resource.getrlimit(kind)
    if ceiling != resource.RLIM_INFINITY:
        most = min(most, ceiling)
    resource.setrlimit(kind, (most, most))


def _load_filter(compiled: bytes) -> None:
    program = ctypes.create_string_buffer(compiled.replace(pack("I", OWN_PID), pack("I", os.getpid())))
    prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, pack("HP", len(compiled) // 8, ctypes.addressof(program)))
