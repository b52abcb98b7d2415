"""The Python packages that an operator adds for bots: a folder that `pip install --target` has filled."""

import os
from pathlib import Path

from arena.sandbox.spec import SandboxError

SETTING = "BOTYARD_BOT_PACKAGES"


def folder() -> Path | None:
    """Every bot may read all of it, so a folder that pip has not filled is refused as a mistake."""
    if not (text := os.environ.get(SETTING)):
        return None
    path = Path(os.path.expanduser(text)).resolve()  # noqa: PTH111 (it never raises)
    if not any(path.glob("*.dist-info")):
        raise SandboxError(
            f"{SETTING} names {path}, which is not a folder of Python packages. "
            "Make one with `pip install --target FOLDER PACKAGE`, and give that folder."
        )
    return path


def versions() -> dict[str, str]:
    """The version of each package in the folder, by its name."""
    from importlib.metadata import distributions  # It is slow to import, and no match needs it.

    found = distributions(path=[str(path)]) if (path := folder()) else ()
    return dict(sorted((package.name.lower(), package.version) for package in found))
