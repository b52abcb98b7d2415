"""The seccomp filter: the system calls that a confined process may make. Every other one fails.

Landlock and namespaces hide files. This filter takes away the rest: sockets, new processes, signals,
tracing, changes to files' metadata, and memory that the address-space limit would not count.
"""

import errno
import os
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from functools import cache
from typing import Any

from arena.sandbox.launcher.confine import OWN_PID
from arena.sandbox.launcher.native import KEY_PLACES
from arena.sandbox.spec import SandboxError

_ALWAYS = """
    read readv pread64 preadv write writev lseek close close_range dup dup2 dup3 pipe pipe2 eventfd2 fadvise64
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents getdents64
    getcwd chdir fchdir umask
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2
    brk mmap munmap mremap mprotect madvise msync membarrier
    futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending rt_sigtimedwait sigaltstack
    restart_syscall pause alarm setitimer getitimer
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage getrlimit
    getpid gettid getppid getuid geteuid getgid getegid getresuid getresgid getgroups uname sysinfo getrandom
    getpgrp sched_get_priority_min sched_get_priority_max
    exit exit_group
"""

# A bot is refused these with the error of a read-only disk, which tells its author the cause.
_CHANGE_FILES = "creat mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2"

# A build cannot make links, so what it leaves is what it wrote. It cannot chmod, which Landlock does not see.
# It cannot call setsid or setpgid, so one signal to its process group ends all of it.
_BUILD = """
    execve fork vfork wait4 waitid
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate pwrite64 pwritev
"""

_CLONE_THREAD = 0x10000
_CLONE_PARENT = 0x8000
_CLONE_VFORK = 0x4000
_CLONE_NAMESPACES = 0x7E020000
# These are PR_SET_NAME and PR_GET_NAME. With PR_SET_PDEATHSIG a process could outlive its launcher.
_PRCTLS = (15, 16)
# These duplicate a descriptor, and get and set its flags. With F_SETOWN a process could signal others.
_FCNTLS = (0, 1, 2, 3, 4, 1030)
_SET_LOCK = 6  # F_SETLK
_SOCKET_FLAGS = 0o2004000  # SOCK_CLOEXEC and SOCK_NONBLOCK
_IOCTLS = (0x541B, 0x5421, 0x5450, 0x5451)  # FIONREAD, FIONBIO, FIONCLEX and FIOCLEX
_AS_A_TREE = 2  # The kernel loads a filter in this form a third sooner, since it tries every call on it.


def _library() -> Any:
    if sys.platform != "linux":
        raise SandboxError("seccomp exists only on Linux")
    try:
        import pyseccomp
    except (ImportError, OSError, RuntimeError) as error:
        raise SandboxError("libseccomp is not installed") from error
    return pyseccomp


def number(call: str) -> int:
    seccomp = _library()
    return int(seccomp.resolve_syscall(seccomp.Arch.NATIVE, call))


@cache
def play_filter(native: bool = False) -> bytes:
    """The compiled filter, with OWN_PID standing for the process that will load it.

    With `native`, it also allows the one execve that starts the program: see `launcher.native`.
    """
    return _compile(native=native, build=False)


@cache
def build_filter() -> bytes:
    return _compile(native=True, build=True)


def _compile(*, native: bool, build: bool) -> bytes:
    seccomp = _library()
    # The error is ENOSYS, since it makes C libraries fall back to an older call, as from clone3 to clone.
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
    with suppress(OSError):  # libseccomp has had this since 2.5.
        rules.set_attr(seccomp.Attr.CTL_OPTIMIZE, _AS_A_TREE)

    def allow(call: str, *conditions: Any) -> None:
        if number(call) >= 0:
            rules.add_rule(seccomp.ALLOW, call, *conditions)

    def answer(call: str, error: int, *conditions: Any) -> None:
        """The call does nothing, and gives this error number. With 0 it seems to succeed."""
        if number(call) >= 0:
            rules.add_rule(seccomp.ERRNO(error), call, *conditions)

    def equal(argument: int, value: int) -> Any:
        return seccomp.Arg(argument, seccomp.EQ, value)

    def masked(argument: int, mask: int, value: int) -> Any:
        return seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value)

    for call in _ALWAYS.split():
        allow(call)
    for call, argument, values in (("prctl", 0, _PRCTLS), ("fcntl", 1, _FCNTLS), ("ioctl", 1, _IOCTLS)):
        for value in values:
            allow(call, equal(argument, value))

    # Before Linux 6.2 Landlock does not see a read-only open that truncates, so only writers may ask for it.
    for call, flags in (("open", 1), ("openat", 2)):
        allow(call, masked(flags, os.O_TRUNC, 0))
        allow(call, masked(flags, os.O_ACCMODE, os.O_WRONLY))
        allow(call, masked(flags, os.O_ACCMODE, os.O_RDWR))

    # CLONE_VFORK makes a thread wait as if for the disk, and such a wait is blamed on the host.
    allow("clone", masked(0, _CLONE_THREAD | _CLONE_VFORK | _CLONE_NAMESPACES, _CLONE_THREAD))
    allow("prlimit64", equal(0, 0), equal(2, 0))  # Reading its own limits.
    allow("getpriority", equal(0, os.PRIO_PROCESS), equal(1, 0))
    allow("sched_getscheduler", equal(0, 0))

    # Only abort()'s signal is allowed. SIGCONT would undo a freeze, and SIGKILL would be blamed on the host.
    allow("tgkill", equal(0, OWN_PID), equal(2, signal.SIGABRT))

    # asyncio and Java each need a connected pair of sockets, which can do no more than a pipe. There is no
    # setsockopt to enlarge its buffers, and no sendmsg to keep more pairs alive than the limit on open files.
    # A build needs only the kind without flags, which javac asks for.
    ignored = 0 if build else _SOCKET_FLAGS
    allow("socketpair", equal(0, socket.AF_UNIX), masked(1, 0xFFFFFFFF & ~ignored, socket.SOCK_STREAM))

    if build:
        for call in _BUILD.split():
            allow(call)
        allow("clone", masked(0, _CLONE_PARENT | _CLONE_NAMESPACES, 0))
    else:
        allow("sendto", equal(4, 0))  # With no address, so only to the other end of a pair.
        allow("recvfrom")
        answer("socket", errno.ENETDOWN)
        for call in _CHANGE_FILES.split():
            answer(call, errno.EROFS)
        # SQLite locks a database to read it. Nobody can write the file, so no lock is needed, and real
        # ones would hold kernel memory.
        answer("fcntl", 0, equal(1, _SET_LOCK))
        if native:
            allow("execve", equal(3, KEY_PLACES[0]), equal(4, KEY_PLACES[1]))

    with tempfile.TemporaryFile() as compiled:
        rules.export_bpf(compiled)
        compiled.seek(0)
        return compiled.read()
