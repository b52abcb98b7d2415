"""Installs the peers in a virtual environment of their own, and asks them for figures."""

import os
import subprocess
import sys
import venv
from contextlib import contextmanager
from functools import cache
from pathlib import Path

WITHOUT_DEPENDENCIES = ["kaggle-environments==1.33.2", "open_spiel==2.0.2", "pettingzoo==1.28.0"]
WHAT_THEY_NEED = ["absl-py", "attrs", "jsonschema", "ml-collections", "numpy", "requests", "scipy"]
WHAT_THEY_NEED += ["gymnasium", "pygame-ce", "rlcard"]  # For PettingZoo's poker.


@cache
def _python():
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "botyard" / "peers"
    python, stamp = folder / "bin" / "python", folder / "installed"
    wanted = str([sys.version, *WITHOUT_DEPENDENCIES])  # Builds of Python differ in speed.
    if not stamp.exists() or stamp.read_text() != wanted:
        venv.create(folder, clear=True, with_pip=True)
        for words in (["--no-deps", *WITHOUT_DEPENDENCIES], WHAT_THEY_NEED):
            subprocess.run([python, "-m", "pip", "install", "-q", *words], check=True, capture_output=True)
        stamp.write_text(wanted)
    return python


def keep_to(cores):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])


@contextmanager
def peer(measurement):
    """Gives a function that runs the peer for some CPU seconds, and returns its count per second."""
    command = [_python(), "-I", Path(__file__).with_name("peer_side.py"), measurement]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, preexec_fn=lambda: keep_to(1), **pipes) as process:

        def rate(seconds):
            print(seconds, file=process.stdin, flush=True)
            return float(next(line for line in process.stdout if line.startswith("rate ")).split()[1])

        yield rate
