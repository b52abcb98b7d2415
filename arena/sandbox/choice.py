"""Finds out which confinement works on this host, by trying it."""

import os
import select
import sys
import tempfile
from functools import cache
from pathlib import Path

from arena.sandbox.connection import PATIENCE
from arena.sandbox.sandbox import Sandbox
from arena.sandbox.spec import MIB, Confinement, SandboxError, Spec

SETTING = "BOTYARD_SANDBOX"
BEST_FIRST = (Confinement.BOTH, Confinement.LANDLOCK, Confinement.BUBBLEWRAP)

_PROBE = """
import os, _socket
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
def obstacle(confinement: Confinement) -> str | None:
    """Why that confinement does not hold here, or None if it does."""
    with tempfile.TemporaryDirectory(prefix="botyard-probe-") as temporary:
        workspace = Path(temporary).resolve() / "bots"
        folder = workspace / "probe"
        folder.mkdir(parents=True)
        folder.chmod(0o777)  # Only the sandbox is to stop the write.
        (folder / "main.py").write_text(_PROBE)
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
        except SandboxError as error:
            return str(error)
    return None if verdict == "held" else f"a trial program {verdict or 'did not run'}"


def survey() -> dict[Confinement, str | None]:
    """Each confinement, the best first, with what stands in its way."""
    return {confinement: obstacle(confinement) for confinement in BEST_FIRST}


def choose_confinement() -> Confinement:
    """The best confinement that holds here, or the one that BOTYARD_SANDBOX names."""
    wanted = os.environ.get(SETTING, "")
    if wanted and wanted not in BEST_FIRST:
        raise NoSandbox(f"{SETTING} is {wanted!r}. Unset it, or choose one of: {', '.join(BEST_FIRST)}.")
    candidates = [Confinement(wanted)] if wanted else BEST_FIRST
    for confinement in candidates:
        if obstacle(confinement) is None:
            return confinement

    if sys.platform == "linux":
        reasons = "; ".join(f"{confinement}: {obstacle(confinement)}" for confinement in candidates[-2:])
        advice = (
            "Use Linux 5.13 or later with Landlock enabled, or install bubblewrap and allow it user "
            "namespaces; either needs libseccomp (apt install bubblewrap libseccomp2)."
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
