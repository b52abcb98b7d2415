"""docs/adding-a-game.md is true: with `files/` laid over a copy of the project, there is a fifth game."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.programs import needs
from tests.stack import ROOT, Stack, wait_for

GAME = "sealed-bids"
OTHERS_REST = f"""
from arena.submissions.models import Bot
from botyard.hosting.scheduler import prepare_site
prepare_site()
Bot.objects.exclude(game={GAME!r}).update(retired=True)
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    copy = tmp_path_factory.mktemp("project")
    for name in ("arena", "bots", "engines", "platform", "templates", "tests"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("fifth_game", "releases"))
    for name in ("manage.py", "requirements.txt", "pyproject.toml"):
        shutil.copy(ROOT / name, copy)
    shutil.copytree(Path(__file__).with_name("files"), copy, dirs_exist_ok=True)
    return copy


def python(project, *arguments):
    done = subprocess.run([sys.executable, *arguments], cwd=project, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@needs("chromium")
def test_the_shared_tests_take_it_up_and_it_passes(project):
    python(project, "-m", "tests.engines.test_golden")
    shared = [f"tests/engines/test_{name}.py" for name in ("conformance", "golden", "reference")]
    report = python(project, "-m", "pytest", "-v", *shared, "tests/replay/test_boards.py", "-k", GAME)
    assert all(f"{path}::" in report for path in [*shared, "tests/replay/test_boards.py"])


def test_it_is_played_rated_and_shown_with_no_other_change(project, tmp_path):
    site = Stack(tmp_path / "data", "--workers=1", command=(sys.executable, str(project / "manage.py")))
    site.python(OTHERS_REST)
    with site:

        def settled():
            rows = json.loads(site.get(f"/api/v1/ladders/{GAME}")[1])["standings"]
            return rows and min(row["matches"] for row in rows) >= 30 and rows

        assert [row["bot"] for row in wait_for(settled)] == ["greedy", "random"]
        match = json.loads(site.get(f"/api/v1/matches?game={GAME}&status=finished")[1])["items"][0]
        for path in (f"/games/{GAME}/", f"/ladders/{GAME}/", f"/matches/{match['id']}/"):
            status, page = site.get(path)
            assert (status, "Sealed Bids" in page) == (200, True)
