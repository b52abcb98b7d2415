"""Runs the local commands as their users do, where there is no database."""

import os
import subprocess
import sys

from tests.stack import ROOT


def botyard(*words, **options):
    environment = {**os.environ, "DATABASE_URL": "there is no database"}
    command = [sys.executable, ROOT / "manage.py", *map(str, words)]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300, **options)


def output_of(*words, **options):
    done = botyard(*words, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def elsewhere(*words, **options):
    """Starts a command as on a Mac with no database."""
    environment = {**os.environ, "PYTHONPATH": f"{ROOT}:{ROOT / 'platform'}"}
    command = [sys.executable, "-P", ROOT / "tests/local/elsewhere.py", *map(str, words)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, env=environment, **pipes, **options)
