"""What clients can cost one web process. The time that they may stall is `BOTYARD_STALL_SECONDS`."""

import ctypes
import platform
import resource

from arena.intake.limits import MAX_UPLOAD_BYTES, MIB

MOST_PROCESSES = 4
THREADS = 6
"""Each thread keeps one connection to the database."""

HEADER_BYTES = 32 * 1024
BODY_BYTES = MAX_UPLOAD_BYTES + 5 * MIB
"""An upload that is only a little too large reaches its form, which refuses it and keeps what was typed."""
SLOWEST_BYTES_PER_SECOND = 1024
BLOCK_BYTES = 64 * 1024
"""The most that is read or sent at a time, and the most of a body that waits in memory."""
DISK_BYTES = 512 * MIB

MOST_CONNECTIONS = 1000
_FILES_PER_CONNECTION = 2  # Its socket, and a body on disk or a static file.
_OTHER_FILES = 200
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8


def body_bytes(largest_file: int) -> int:
    """It is BODY_BYTES, unless an earlier version stored a larger download. The fields need room too."""
    return max(BODY_BYTES, largest_file + MIB)


def claim_connections() -> int:
    """Raises this process's limit on open files if need be, and gives the number of connections that fit."""
    wanted = MOST_CONNECTIONS * _FILES_PER_CONNECTION + _OTHER_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return max((allowed - _OTHER_FILES) // _FILES_PER_CONNECTION, THREADS)


def give_back_large_buffers() -> None:
    """Left alone, glibc lets each thread keep the memory of the largest uploads and downloads it has seen."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, MIB)
        libc.mallopt(_M_ARENA_MAX, 1)
