"""Starts confined processes by forking them from warm launchers."""

import json
import os
import socket
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from arena.sandbox import bubblewrap, runtime, syscalls
from arena.sandbox.connection import LAUNCHER_FOLDER, PATIENCE, Launcher
from arena.sandbox.launcher.messages import CONFINED, Request
from arena.sandbox.process import Process
from arena.sandbox.spec import Confinement, SandboxError, Spec


class Sandbox:
    """Runs programs that lie in `workspace`, each able to read its own folder and no other.

    Use it from one thread, and make it after any fork: a copy of its sockets would keep launchers alive.
    """

    def __init__(self, workspace: Path, confinement: Confinement) -> None:
        workspace.mkdir(parents=True, exist_ok=True)
        self.workspace = workspace.resolve()
        self.confinement = confinement
        self._launchers: dict[tuple[str, ...], Launcher] = {}
        self._check_apart_from(runtime.readable_paths())

    def _check_apart_from(self, readable: Iterable[Path]) -> None:
        for path in readable:
            if self.confinement is not Confinement.NONE and self.workspace.is_relative_to(path.resolve()):
                raise SandboxError(
                    f"{self.workspace} lies in {path}, which every bot may read: move it elsewhere"
                )

    def start(self, spec: Spec) -> Process:
        """Returns once the process is confined and about to run the program."""
        try:
            return self._start(spec)
        except OSError as error:
            raise SandboxError(f"could not start a process: {error}") from error

    def _start(self, spec: Spec) -> Process:
        self._check_apart_from(spec.readable)
        own_paths = [*([spec.folder] if spec.folder else []), *spec.readable]
        orders = self._orders(spec, own_paths)
        with ExitStack() as on_failure, ExitStack() as always:
            # Without Landlock, only a launcher's mounts keep bots apart, so each bot gets its own launcher.
            # So does each build, since it has a writable mount.
            private = self.confinement is Confinement.BUBBLEWRAP or spec.scratch is not None
            launcher = self._new_launcher(spec, own_paths) if private else self._shared_launcher(spec)
            release = launcher.close if private else lambda: None
            on_failure.callback(release)

            # The launcher gets only these four descriptors, so its later children inherit no match's data.
            control, their_control = socket.socketpair()
            always.enter_context(control)
            with their_control, ExitStack() as handed_over:
                ours, theirs = [], []
                for we_write in (True, False, False):
                    reading, writing = os.pipe()
                    ours.append(writing if we_write else reading)
                    theirs.append(reading if we_write else writing)
                    on_failure.callback(os.close, ours[-1])
                    handed_over.callback(os.close, theirs[-1])
                pid = launcher.ask(Request.FORK, fds=[*theirs, their_control.fileno()]).pid
            process = Process(launcher, pid, (ours[0], ours[1], ours[2]), release)
            on_failure.pop_all()
            on_failure.enter_context(process)

            control.settimeout(PATIENCE)
            control.sendall(json.dumps(orders).encode() + b"\n")
            answer = b"".join(iter(lambda: control.recv(4096), b""))
            if answer != CONFINED:
                reason = answer.removeprefix(CONFINED).decode(errors="replace")
                raise SandboxError(reason or "a process was ended while it was being confined")
            on_failure.pop_all()
            return process

    def _orders(self, spec: Spec, own_paths: list[Path]) -> dict[str, Any]:
        """What the forked child is told to run, and how to confine itself. `launcher.serve` reads it."""
        orders: dict[str, Any] = {"folder": str(spec.folder or "/"), "script": spec.script, "call": spec.call}
        orders["first_call"] = spec.first_call
        if spec.command:
            orders.update(command=spec.command, environment={**runtime.ENVIRONMENT, **spec.environment})
        if self.confinement is not Confinement.NONE:
            seccomp = syscalls.build_filter() if spec.scratch else syscalls.play_filter(bool(spec.command))
            orders["execve"] = syscalls.number("execve")
            orders["confine"] = {
                "readable": [str(path) for path in (*runtime.readable_paths(), *own_paths)],
                "use_landlock": self.confinement.landlock,
                "seccomp": seccomp.hex(),
                "memory": spec.memory,
                "host_tasks": int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2]),
                "scratch": spec.scratch and [str(spec.scratch.folder), spec.scratch.disk, spec.scratch.cpu_s],
            }
        return orders

    def _shared_launcher(self, spec: Spec) -> Launcher:
        toolchain = [path for path in spec.readable if not path.is_relative_to(self.workspace)]
        kind = (*spec.preload, *spec.prepare, *map(str, toolchain))
        launcher = self._launchers.get(kind)
        if launcher is None or not launcher.alive:
            if launcher:
                launcher.close()
            launcher = self._launchers[kind] = self._new_launcher(spec, [self.workspace, *toolchain])
        return launcher

    def _new_launcher(self, spec: Spec, folders: list[Path]) -> Launcher:
        visible = [*runtime.readable_paths(), LAUNCHER_FOLDER, *folders]
        writable = [spec.scratch.folder] if spec.scratch else []
        wrapper = bubblewrap.command(visible, writable) if self.confinement.bubblewrap else []
        return Launcher(wrapper, spec.preload, spec.prepare)

    def close(self) -> None:
        while self._launchers:
            self._launchers.popitem()[1].close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
