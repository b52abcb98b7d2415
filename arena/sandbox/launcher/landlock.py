"""Landlock: from here on this process may read some paths, write in others, and open nothing else."""

import os
import stat
from collections.abc import Iterable
from struct import pack

from .kernel import call

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_REMOVE_DIR, _REMOVE_FILE, _MAKE_DIR, _MAKE_FILE, _MOVE, _TRUNCATE = 16, 32, 128, 256, 8192, 16384
_CHANGE = _WRITE_FILE | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE | _MOVE | _TRUNCATE
# This is how many file rights each version of Landlock has. Later versions have 16.
_FILE_RIGHTS_BY_ABI = {1: 13, 2: 14, 3: 15, 4: 15}


def restrict_to(readable: Iterable[str], writable: Iterable[str]) -> None:
    try:
        abi = call("syscall", _CREATE_RULESET, None, 0, 1)
    except OSError:
        raise OSError("the kernel has no Landlock, or it is switched off") from None

    # Take away every right that this kernel knows: files, then TCP, then signals and abstract sockets.
    file_rights = (1 << _FILE_RIGHTS_BY_ABI.get(abi, 16)) - 1
    handled = pack("QQQ", file_rights, 3 * (abi >= 4), 3 * (abi >= 6))
    ruleset = call("syscall", _CREATE_RULESET, handled, len(handled), 0)
    for path in readable:
        _allow(ruleset, path, _EXECUTE | _READ_FILE | _READ_DIR)
    for path in writable:
        _allow(ruleset, path, (_READ_FILE | _READ_DIR | _CHANGE) & file_rights)
    _allow(ruleset, "/dev/random", _READ_FILE)
    _allow(ruleset, "/dev/urandom", _READ_FILE)
    _allow(ruleset, "/dev/null", _READ_FILE | _WRITE_FILE)
    call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _allow(ruleset: int, path: str, rights: int) -> None:
    opened = os.open(path, os.O_PATH)
    if not stat.S_ISDIR(os.fstat(opened).st_mode):
        rights &= ~_READ_DIR
    call("syscall", _ADD_RULE, ruleset, 1, pack("=Qi", rights, opened), 0)
    os.close(opened)
