"""What a new child does to itself before any of the program runs. No step can be undone."""

import ctypes
import os
import resource
import signal
from struct import pack

from . import landlock, privileges
from .kernel import prctl

OWN_PID = 0x7B07F00D
"""Stands in the seccomp filter for the id of the process that loads it, so that one filter serves all."""
THREADS = 64
OPEN_FILES = 128

_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 4, 22, 38
_SECCOMP_MODE_FILTER = 2


def confine(
    launcher: int, *, readable: list[str], use_landlock: bool, seccomp: str, memory: int, host_tasks: int
) -> None:
    prctl(_PR_SET_NO_NEW_PRIVS, 1)
    if use_landlock:
        landlock.restrict_to(readable)
    counted_apart = privileges.drop(readable)
    prctl(_PR_SET_DUMPABLE, 0)  # A core dump piped to a handler ignores RLIMIT_CORE.

    # A change of user clears this signal, so it is set afterwards.
    prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != launcher:
        raise OSError("the sandbox's launcher stopped")

    _limit(resource.RLIMIT_AS, memory)
    _limit(resource.RLIMIT_NPROC, THREADS if counted_apart else host_tasks + THREADS)
    _limit(resource.RLIMIT_NOFILE, OPEN_FILES)
    _limit(resource.RLIMIT_FSIZE, 0)
    _limit(resource.RLIMIT_CORE, 0)
    _load_filter(bytes.fromhex(seccomp))


def _limit(kind: int, most: int) -> None:
    _, ceiling = resource.getrlimit(kind)
    if ceiling != resource.RLIM_INFINITY:
        most = min(most, ceiling)
    resource.setrlimit(kind, (most, most))


def _load_filter(compiled: bytes) -> None:
    program = ctypes.create_string_buffer(compiled.replace(pack("I", OWN_PID), pack("I", os.getpid())))
    prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, pack("HP", len(compiled) // 8, ctypes.addressof(program)))
