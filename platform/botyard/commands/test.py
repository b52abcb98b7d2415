"""Run the test suite, on a private Postgres.

Arguments go to pytest. With none, the whole suite runs in two processes.
"""

import argparse
import os
import sys

from botyard.errors import CommandError
from botyard.processes import CHECKOUT

PASSES_ARGUMENTS_ON = True


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [PYTEST ARGUMENT ...]"


def run(args: argparse.Namespace) -> int:
    if CHECKOUT is None:
        raise CommandError("The tests are not installed. Run `python manage.py test` in a checkout.")
    if not args.rest:
        os.chdir(CHECKOUT)
    os.environ["PYTHONUTF8"] = "1"  # The tests read UTF-8 files and make non-ASCII paths, in any locale.
    os.execv(sys.executable, [sys.executable, "-m", "pytest", *(args.rest or ["--numprocesses=2"])])
