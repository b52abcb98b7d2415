"""Finds out which confinement works on this host, by trying it."""

import os
import select
import sys
import sysconfig
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from arena.sandbox import added_packages, runtime
from arena.sandbox.connection import PATIENCE
from arena.sandbox.process import Process
from arena.sandbox.sandbox import Sandbox
from arena.sandbox.spec import MIB, Confinement, SandboxError, Spec

SETTING = "BOTYARD_SANDBOX"
BEST_FIRST = (Confinement.BOTH, Confinement.LANDLOCK, Confinement.BUBBLEWRAP)

_PROBE = """
import os, sys, _socket
for path in NEEDED:
    try:
        os.listdir(os.path.dirname(path))
        open(path, "rb").read(1)
    except OSError:
        print("could not read " + os.path.dirname(path))
        sys.exit()
attempts = {
    "read another bot": lambda: open("../neighbour").close(),
    "write a file": lambda: open("note", "w").close(),
    "open a socket": _socket.socket,
    "start a process": lambda: os.fork() or os._exit(0),
    "signal a process": lambda: os.kill(os.getppid(), 0),
}
succeeded = []
for name, attempt in attempts.items():
    try:
        attempt()
        succeeded.append(name)
    except OSError:
        pass
print("could " + ", ".join(succeeded) if succeeded else "held")
"""


class NoSandbox(Exception):
    """Nothing here can confine a bot. The message is written for the user."""


@cache
def obstacle(confinement: Confinement, bots_folder: Path | None = None) -> str | None:
    """Why that confinement does not work here, or None if it does.

    Give the folder that bots will be kept in: on some file systems, Landlock's rules grant nothing.
    """
    with _trial_folder(bots_folder) as temporary:
        workspace = Path(temporary).resolve() / "bots"
        folder = workspace / "probe"
        folder.mkdir(parents=True)
        folder.chmod(0o777)  # Only the sandbox is to stop the write.
        (folder / "main.py").write_text(f"NEEDED = {_needed_files()!a}{_PROBE}")
        (workspace / "neighbour").touch()
        for path in (workspace, workspace / "neighbour", folder / "main.py"):
            path.chmod(0o755)  # The trial may run as another user, whom a strict umask would shut out.
        try:
            with (
                Sandbox(workspace, confinement) as sandbox,
                sandbox.start(Spec(256 * MIB, folder, "main.py")) as probe,
            ):
                probe.freeze()
                probe.thaw()
                answer = select.poll()
                answer.register(probe.stdout)
                verdict = os.read(probe.stdout, 4096).decode().strip() if answer.poll(PATIENCE * 1000) else ""
                if not verdict and _is_denied(probe):
                    verdict = f"could not read {bots_folder or Path(temporary).parent}"
        except SandboxError as error:
            return str(error)
    return None if verdict == "held" else f"a trial program {verdict or 'did not run'}"


def _trial_folder(parent: Path | None) -> "tempfile.TemporaryDirectory[str]":
    """A folder in `parent`, or in the system's temporary folder if `parent` is full or cannot be written."""
    # That is no fault of the sandbox, and the runner will report it.
    if parent:
        with suppress(OSError):
            parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryFile(dir=parent) as room:
                room.write(bytes(65536))
            return tempfile.TemporaryDirectory(prefix="draft-", dir=parent)
    return tempfile.TemporaryDirectory(prefix="botyard-probe-")


def _needed_files() -> list[str]:
    """One file from the standard library, and one from each package that bots import."""
    folders = [Path(sysconfig.get_path("stdlib")).resolve() / "json", *runtime.python_packages().values()]
    return [str(folder / "__init__.py") for folder in folders]


def _is_denied(probe: Process) -> bool:
    """Whether it ended because it could not open its own source. Then it could not print a verdict."""
    with suppress(BlockingIOError):
        return b"PermissionError" in os.read(probe.stderr, 65536)
    return False


def survey(bots_folder: Path | None = None) -> dict[Confinement, str | None]:
    """Each confinement, the best first, with the reason why it does not work here, or None."""
    return {confinement: obstacle(confinement, bots_folder) for confinement in BEST_FIRST}


def choose_confinement(bots_folder: Path | None = None) -> Confinement:
    """The best confinement that holds here, or the one that BOTYARD_SANDBOX names."""
    try:
        added_packages.folder()
    except SandboxError as error:  # Every trial would fail on it, and the advice below would mislead.
        raise NoSandbox(str(error)) from None
    wanted = os.environ.get(SETTING, "")
    if wanted and wanted not in BEST_FIRST:
        raise NoSandbox(f"{SETTING} is {wanted!r}. Unset it, or choose one of: {', '.join(BEST_FIRST)}.")
    candidates = [Confinement(wanted)] if wanted else BEST_FIRST
    for confinement in candidates:
        if obstacle(confinement, bots_folder) is None:
            return confinement

    if sys.platform == "linux":
        reasons = "; ".join(f"{kind}: {obstacle(kind, bots_folder)}" for kind in candidates[-2:])
        advice = (
            "Use Linux 5.13 or later with Landlock enabled, or install bubblewrap and allow it user "
            "namespaces; either needs libseccomp (apt install bubblewrap libseccomp2)."
        )
        if "could not read" in reasons:
            advice = (
                "Move that folder to one of Linux's own file systems (under WSL, out of /mnt/c), "
                "or install bubblewrap."
            )
    else:
        reasons, advice = (
            "the sandbox needs Linux",
            "Run Botyard on Linux, in a virtual machine or under WSL 2.",
        )
    raise NoSandbox(
        f"No sandbox works on this machine ({reasons}), so no bot was run. {advice} "
        "To run bots that you wrote yourself, unconfined, pass --no-sandbox."
    )
