"""The suite, and the drills and benchmarks that are run with `python -m`."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "platform"))  # Where `botyard` is.
