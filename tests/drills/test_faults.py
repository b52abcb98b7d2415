"""The fault drill's short form: each kind of failure at least once."""

import subprocess
import sys

import pytest

from tests.programs import needs
from tests.stack import ROOT


@pytest.mark.parametrize("broker", ["postgres", pytest.param("redis", marks=needs("redis-server"))])
def test_a_battered_site_loses_nothing_and_counts_nothing_twice(broker):
    command = [sys.executable, "-m", "tests.drills.faults", "--matches=60", f"--broker={broker}"]
    drill = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)
    assert drill.returncode == 0, drill.stdout
    assert "ok: every match finished exactly once" in drill.stdout
