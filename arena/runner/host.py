"""The host's own state. It is blamed for a failure on this evidence, never on a bot's output or status."""

import errno
import os
import re
import tempfile
from pathlib import Path

from arena.intake.limits import MAX_FILES, MAX_UNPACKED_BYTES, MIB

_KERNEL_COUNTS = Path("/proc/vmstat")


def check_room(folder: Path) -> None:
    """Raises OSError unless the largest bot could be written there."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=folder) as trial:  # This finds a used-up quota, or a read-only disk.
        trial.write(bytes(MIB))
    disk = os.statvfs(folder)
    if disk.f_bavail * disk.f_frsize < MAX_UNPACKED_BYTES:
        raise OSError(errno.ENOSPC, f"Less than {MAX_UNPACKED_BYTES // MIB} MiB is free")
    if disk.f_files and disk.f_favail < MAX_FILES:  # Some file systems set no limit, and say 0.
        raise OSError(errno.ENOSPC, f"There is room for fewer than {MAX_FILES:,} more files")


def out_of_memory_kills() -> int:
    """How many processes the kernel has killed for lack of memory, in any cgroup. 0 if it does not say."""
    try:
        counts = _KERNEL_COUNTS.read_text()
    except OSError:
        return 0
    return int(found[1]) if (found := re.search(r"^oom_kill (\d+)", counts, re.MULTILINE)) else 0
