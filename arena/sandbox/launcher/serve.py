"""The launcher's loop: warm up, then fork and reap children until the owner's socket closes."""

import json
import os
import signal
import socket
import sys
from contextlib import suppress
from typing import NoReturn

from . import native, python
from .confine import confine
from .messages import CONFINED, REPLY, REQUEST, Reply, Request

_CONTROL = 3


def main() -> None:
    python.warm_up(**json.loads(sys.argv[2]))
    owner = socket.socket(fileno=0)
    children: set[int] = set()
    try:
        while True:
            packed, fds, _, _ = socket.recv_fds(owner, REQUEST.size, 4)
            if not packed:
                break
            request, pid = REQUEST.unpack(packed)
            if request == Request.FORK:
                reply = Reply(_fork(owner, fds))
                children.add(reply.pid)
            else:
                reply = _reap(pid, kill=request == Request.END)
                children.discard(reply.pid)
            owner.sendall(REPLY.pack(*reply))
    finally:
        for pid in children:
            _reap(pid, kill=True)
    os._exit(0)


def _fork(owner: socket.socket, fds: list[int]) -> int:
    launcher = os.getpid()
    pid = os.fork()
    if pid == 0:
        try:
            owner.detach()
            _become_program(launcher, fds)
        finally:
            os._exit(1)
    for fd in fds:
        os.close(fd)
    return pid


def _reap(pid: int, kill: bool) -> Reply:
    if kill:
        os.kill(pid, signal.SIGKILL)
    ended, status, usage = os.wait4(pid, 0 if kill else os.WNOHANG)
    if not ended:
        return Reply(0)
    with suppress(OSError):
        os.killpg(pid, signal.SIGKILL)  # Whatever it started, where it was allowed to.
    peak_kib = usage.ru_maxrss // 1024 if sys.platform == "darwin" else usage.ru_maxrss
    return Reply(pid, status, int((usage.ru_utime + usage.ru_stime) * 1e6), peak_kib)


def _become_program(launcher: int, fds: list[int]) -> NoReturn:
    os.setpgid(0, 0)
    for place, fd in enumerate(fds):
        os.dup2(fd, place)
    os.closerange(_CONTROL + 1, max(*fds, 255) + 1)
    with open(_CONTROL, "rb") as control:
        try:
            orders = json.loads(control.readline())
            os.chdir(orders["folder"])
            key = native.new_key() if "command" in orders else None
            if "confine" in orders:
                confine(launcher, key, **orders["confine"])
        except Exception as error:
            os.write(_CONTROL, str(error).encode())
            os._exit(1)
        os.write(_CONTROL, CONFINED)
        if key:
            try:
                os.set_inheritable(_CONTROL, False)
                native.run(orders["command"], orders["environment"], orders.get("execve"), key)
            except OSError as error:
                os.write(
                    _CONTROL,
                    f"{orders['command'][0]} cannot be run: {os.strerror(error.errno or 0)}".encode(),
                )
            os._exit(1)
    python.run(orders["script"], orders["call"], orders["first_call"])
