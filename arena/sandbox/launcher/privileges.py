"""Gives up root and every capability."""

import ctypes
import os
from collections.abc import Iterable
from contextlib import suppress
from struct import pack, unpack

from .kernel import call, prctl

_PR_SET_KEEPCAPS, _PR_SET_SECUREBITS, _PR_CAP_AMBIENT = 8, 28, 47
_PR_CAP_AMBIENT_RAISE = 2
_SECBIT_NO_SETUID_FIXUP = 4
_CLONE_NEWUSER = 0x10000000
_CAP_DAC_OVERRIDE, _CAP_DAC_READ_SEARCH = 1, 2
_CAPABILITY_VERSION = 0x20080522
_FIRST_BOT_USER = 0x70000000  # Above the ranges that systems hand to people and containers.
_NOBODY = 65534


def drop(readable: Iterable[str], across_exec: bool) -> bool:
    """Returns whether the kernel now counts this process's threads apart from everyone else's."""
    if os.geteuid() != 0:
        return _enter_user_namespace()

    prctl(_PR_SET_KEEPCAPS, 1)
    own_user = _become(_FIRST_BOT_USER + os.getpid())
    if not own_user and not _become(_NOBODY):
        raise OSError("root cannot switch to another user here: run Botyard as an ordinary user")
    if all(os.access(path, os.R_OK) for path in readable):
        _keep_only(0)
        return own_user

    # Python or the bot lies in a folder closed to others, such as /root. One capability lets the
    # process enter it. Landlock or the mounts still decide what can be read.
    if across_exec:
        with suppress(OSError):
            # Without this bit access(2) ignores the capability, and compilers ask it before they open.
            _keep_only(_permitted())
            prctl(_PR_SET_SECUREBITS, _SECBIT_NO_SETUID_FIXUP)
    try:
        _keep_only(1 << (kept := _CAP_DAC_READ_SEARCH))
    except PermissionError:
        _keep_only(1 << (kept := _CAP_DAC_OVERRIDE))  # Containers grant only this one.
    if across_exec:
        prctl(_PR_CAP_AMBIENT, _PR_CAP_AMBIENT_RAISE, kept)
    return own_user


def _enter_user_namespace() -> bool:
    entered = False
    with suppress(OSError):
        entered = call("unshare", _CLONE_NEWUSER) == 0
    _keep_only(0)
    return entered and counts_by_namespace(os.uname().release)


def counts_by_namespace(release: str) -> bool:
    """Older kernels count a user's threads across all namespaces, and so would leave a bot none.

    >>> counts_by_namespace("5.10.0-28-amd64"), counts_by_namespace("5.14.0"), counts_by_namespace("6.1-rc2")
    (False, True, True)
    """
    major, minor = release.replace("-", ".").split(".")[:2]
    return (int(major), int(minor.rstrip("+"))) >= (5, 14)


def _become(user: int) -> bool:
    try:
        os.setgroups([])
        os.setresgid(user, user, user)
        os.setresuid(user, user, user)
    except OSError:
        return False
    return True


def _permitted() -> int:
    sets = ctypes.create_string_buffer(24)
    call("capget", pack("Ii", _CAPABILITY_VERSION, 0), ctypes.addressof(sets))
    return int(unpack("6I", sets.raw)[1])


def _keep_only(capabilities: int) -> None:
    call("capset", pack("Ii", _CAPABILITY_VERSION, 0), pack("6I", *[capabilities] * 3, 0, 0, 0))
