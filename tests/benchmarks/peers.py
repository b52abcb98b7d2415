"""Installs the peers in a virtual environment of their own, and asks them for figures."""

import os
import subprocess
import venv
from functools import cache
from pathlib import Path

WITHOUT_DEPENDENCIES = ["kaggle-environments==1.33.2", "open_spiel==2.0.2"]
WHAT_THEY_NEED = ["absl-py", "attrs", "jsonschema", "ml-collections", "numpy", "requests", "scipy"]


@cache
def _python():
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "botyard" / "peers"
    python, stamp = folder / "bin" / "python", folder / "installed"
    if not stamp.exists() or stamp.read_text() != str(WITHOUT_DEPENDENCIES):
        venv.create(folder, clear=True, with_pip=True)
        for words in (["--no-deps", *WITHOUT_DEPENDENCIES], WHAT_THEY_NEED):
            subprocess.run([python, "-m", "pip", "install", "-q", *words], check=True, capture_output=True)
        stamp.write_text(str(WITHOUT_DEPENDENCIES))
    return python


def ask(measurement, seconds):
    script = Path(__file__).with_name("peer_side.py")
    done = subprocess.run(
        [_python(), "-I", script, measurement, str(seconds)], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return float(done.stdout.split()[-1])
