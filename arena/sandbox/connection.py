"""The outside end of a launcher: starts one, and asks it to fork, poll and end processes."""

import json
import socket
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from arena.sandbox import added_packages, runtime
from arena.sandbox.launcher import messages
from arena.sandbox.spec import SandboxError

LAUNCHER_FOLDER = Path(messages.__file__).resolve().parent
PATIENCE = 120.0
"""Seconds to wait for a step that takes milliseconds, before the host counts as stuck."""

_BOOTSTRAP = (
    "import sys; sys.path.insert(0, sys.argv[1]); from launcher.serve import main; del sys.path[0]; main()"
)


class Launcher:
    """A warm interpreter. When this end closes, however that happens, it ends its children and exits."""

    def __init__(self, wrapper: Sequence[str], preload: Sequence[str], prepare: Sequence[str] = ()) -> None:
        packages = {name: str(folder) for name, folder in runtime.python_packages().items()}
        python = [str(runtime.interpreter()), "-S", "-s", "-P", "-c", _BOOTSTRAP, str(LAUNCHER_FOLDER.parent)]
        added = str(added_packages.folder() or "")
        warm_up = {"packages": packages, "added": added, "preload": list(preload), "prepare": list(prepare)}
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the launcher)
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(PATIENCE)
        with theirs:
            self._process = subprocess.Popen(
                [*wrapper, *python, json.dumps(warm_up)],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=self._errors,
                env=runtime.ENVIRONMENT,
                cwd="/",
                start_new_session=True,
            )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, request: messages.Request, pid: int = 0, fds: Sequence[int] = ()) -> messages.Reply:
        try:
            socket.send_fds(self._socket, [messages.REQUEST.pack(request, pid)], fds)
            reply = self._socket.recv(messages.REPLY.size)
        except OSError:
            reply = b""
        except BaseException:
            self.close()  # The reply that was not read would be taken for the next one.
            raise
        if len(reply) != messages.REPLY.size:
            raise SandboxError(self.close() or "the sandbox's launcher stopped")
        return messages.Reply(*messages.REPLY.unpack(reply))

    def close(self) -> str:
        """Ends the launcher and its children, and returns the last line of its standard error, if any."""
        if self._errors.closed:
            return ""
        self._socket.close()
        try:
            self._process.wait(10)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        with self._errors:
            self._errors.seek(0)
            return self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
