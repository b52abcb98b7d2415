"""Turns a forked child into another program, once.

A bot that could call execve from a second thread would lose the signal that ties it to its launcher. So the
filter passes execve only with a random key in two arguments that the call does not use. The key exists in
the filter, which cannot be read back, and in this process's memory, which the call wipes.
"""

import ctypes
import os
import signal
from struct import pack, unpack

from .kernel import call

KEY_PLACES = (0x7B07_A001_7B07_A002, 0x7B07_A003_7B07_A004)
"""The compiled seccomp filter holds these placeholders, which `with_key` replaces with the key."""


def with_key(seccomp: bytes, key: bytes) -> bytes:
    """A filter compares each argument as two 32-bit halves."""
    places = pack("QQ", *KEY_PLACES)
    for start in range(0, len(places), 4):
        seccomp = seccomp.replace(places[start : start + 4], key[start : start + 4])
    return seccomp


def new_key() -> bytes:
    return os.urandom(16)


def run(command: list[str], environment: dict[str, str], execve: int | None, key: bytes) -> None:
    """Returns only by raising. `execve` is the system call's number, if there is a filter to pass."""
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    if execve is None:
        os.execve(command[0], command, environment)
    arguments, variables = _array(command), _array([f"{name}={value}" for name, value in environment.items()])
    addresses = ctypes.addressof(arguments), ctypes.addressof(variables)
    call("syscall", execve, os.fsencode(command[0]), *addresses, *unpack("qq", key))


def _array(words: list[str]) -> "ctypes.Array[ctypes.c_char_p]":
    return (ctypes.c_char_p * (len(words) + 1))(*map(os.fsencode, words), None)
