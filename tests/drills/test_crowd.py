"""The crowd drill's short form."""

import subprocess
import sys

import pytest

from tests.drills.crowd import __main__ as crowd
from tests.drills.crowd.frame import Figure
from tests.stack import ROOT

SLOW = ["spectators", "turns"]
"""Each needs a site of its own. Their rules also have tests in tests/web and tests/matches."""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
@pytest.mark.parametrize(
    "parts", [[part for part in crowd.PARTS if part not in SLOW], pytest.param(SLOW, marks=pytest.mark.long)]
)
def test_no_client_can_hurt_the_others(parts):
    command = [sys.executable, "-m", "tests.drills.crowd", "--short", *parts]
    drill = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)
    assert drill.returncode == 0, drill.stdout
    assert set(parts) <= set(drill.stdout.splitlines())


@pytest.mark.parametrize(("seconds", "status"), [(0.5, 1), (1, 0), (2, 0), (2.5, 1)])
def test_the_drill_fails_if_a_figure_misses_its_target(monkeypatch, capsys, seconds, status):
    monkeypatch.setattr(crowd, "PARTS", {"part": lambda _: [Figure("a wait", seconds, "s", least=1, most=2)]})
    monkeypatch.setattr(sys, "argv", ["crowd"])
    with pytest.raises(SystemExit) as end:
        crowd.main()
    assert end.value.code == status
    assert f"a wait: {seconds} s (at least 1, at most 2)" in capsys.readouterr().out
