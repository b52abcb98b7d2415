#!/usr/bin/env python3
"""Botyard's command in a checkout. Run `python manage.py help`.

The first run makes `.venv` and installs the pinned requirements there, so this file uses only the standard
library.
"""

import fcntl
import hashlib
import importlib.util
import os
import re
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
OLDEST_PYTHON = (3, 11)


def already_has(requirements: Path) -> bool:
    """Whether this Python has the pinned versions. A pin that is only for some platforms may be absent."""
    import importlib.metadata  # Slow to import, and not needed inside `.venv`.

    for name, version, marker in re.findall(r"^([\w.-]+)==(\S+)( ;)?", requirements.read_text(), re.M):
        try:
            if importlib.metadata.version(name) != version:
                return False
        except importlib.metadata.PackageNotFoundError:
            if not marker:
                return False
    return True


def find_pip() -> "list[str]":
    """The command that installs into `.venv`, which is made first if need be."""
    if not PYTHON.exists():
        venv.create(VENV, symlinks=True, clear=True)
    own = [str(PYTHON), "-m", "pip"]
    for attempt in ([*own, "--version"], [str(PYTHON), "-m", "ensurepip"]):
        if subprocess.run(attempt, capture_output=True).returncode == 0:
            return own
    if importlib.util.find_spec("pip"):  # Debian ships ensurepip apart from Python and from pip.
        return [sys.executable, "-m", "pip", "--python", str(PYTHON)]
    sys.exit("This Python has no pip. On Debian or Ubuntu, run `apt install python3-venv` and try again.")


def install(requirements: Path) -> None:
    """Install into `.venv`, unless this very file has been installed there before."""
    name = requirements.relative_to(ROOT)
    stamp = VENV / ("installed-" + "-".join(name.parts))
    digest = hashlib.sha256(requirements.read_bytes()).hexdigest()
    with Path(__file__).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Two first runs take turns.
        if PYTHON.exists() and stamp.exists() and stamp.read_text() == digest:
            return
        print(f"Installing {name} into {VENV}. This can take a minute.", file=sys.stderr)
        command = [*find_pip(), "install", "--quiet", "--disable-pip-version-check", "--use-pep517"]
        if subprocess.run([*command, "-r", str(requirements)], stdout=sys.stderr).returncode:
            sys.exit(f"pip could not install {name}. Put right what it reports above, and try again.")
        stamp.write_text(digest)


def main() -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Botyard needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    needed = [ROOT / "requirements.txt"]
    if sys.argv[1:2] == ["test"]:
        needed.append(ROOT / "tests" / "requirements.txt")

    in_venv = Path(sys.prefix).resolve() == VENV.resolve()
    if in_venv or not all(map(already_has, needed)):
        try:
            for requirements in needed:
                install(requirements)
        except OSError as error:
            sys.exit(f"Cannot set up {VENV}: {error}. Use a checkout that you may write to.")
        if not in_venv:
            os.execv(PYTHON, [str(PYTHON), str(ROOT / "manage.py"), *sys.argv[1:]])

    sys.path[:0] = [str(ROOT), str(ROOT / "platform")]
    from botyard import cli

    return cli.main()


if __name__ == "__main__":
    sys.exit(main())
