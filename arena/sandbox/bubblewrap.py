"""The bubblewrap command that shows a launcher only the given paths, read-only, and no network."""

import os
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from arena.sandbox.spec import SandboxError

# Root's launcher gives each child a user of its own, and must still be able to end it.
_ROOT_KEEPS = ("CAP_SETUID", "CAP_SETGID", "CAP_KILL", "CAP_DAC_READ_SEARCH", "CAP_SETPCAP")


def command(readable: Iterable[Path], writable: Sequence[Path] = ()) -> list[str]:
    """There is no PID namespace: the runner clocks and freezes processes by their own ids.

    Other processes are out of reach all the same, with no /proc and the seccomp filter.
    """
    program = shutil.which("bwrap")
    if program is None:
        raise SandboxError("bubblewrap (bwrap) is not installed")
    words = [program, "--unshare-net", "--unshare-ipc", "--unshare-uts", "--cap-drop", "ALL"]
    if os.geteuid() == 0:
        words += [word for capability in _ROOT_KEEPS for word in ("--cap-add", capability)]
    paths = sorted({*readable, *writable})
    for folder in sorted({parent for path in paths for parent in path.parents}):
        # If bubblewrap made these by itself, the child's user might not be allowed to enter them.
        words += ["--dir", str(folder)]
    for path in paths:
        words += ["--bind" if path in writable else "--ro-bind", str(path), str(path)]
    for device in ("/dev/null", "/dev/random", "/dev/urandom"):
        words += ["--dir", "/dev", "--dev-bind", device, device]
    return [*words, "--remount-ro", "/", "--chdir", "/"]
