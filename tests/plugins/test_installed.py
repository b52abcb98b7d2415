"""A game that is installed as a package, found through its entry point."""

import json
import tomllib

import httpx
import pytest

from tests.local.commands import botyard, output_of
from tests.plugins.conftest import EXAMPLES, tic_tac_toe, write
from tests.stack import PATIENCE_SECONDS, Stack, wait_for
from tests.wiring.sites import rested_data

GAME = "tic-tac-toe"
OTHERS_REST = f"""
from arena.submissions.models import Bot
from botyard.hosting.scheduler import prepare_site
prepare_site()
Bot.objects.exclude(game={GAME!r}).update(retired=True)
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Lays a package out as pip does, in a folder that the commands have on their path."""

    def install(files, entry_points):
        lines = "".join(f"{name} = {target}\n" for name, target in entry_points.items())
        metadata = {
            "plugin-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: plugin\nVersion: 1.0\n",
            "plugin-1.0.dist-info/entry_points.txt": f"[botyard.games]\n{lines}",
        }
        monkeypatch.setenv("PYTHONPATH", str(write(tmp_path / "site-packages", files | metadata)))

    return install


def test_an_entry_point_may_name_a_lone_module_or_a_package_inside_another(install):
    files = {
        "lone.py": tic_tac_toe(),
        "club/shared.py": "",
        "club/noughts/__init__.py": "",
        "club/noughts/game.py": tic_tac_toe("import club.shared"),
    }
    install(files, {"lone": "lone", "club_game": "club.noughts", "gone": "uninstalled.game:GAME"})
    for slug in ("lone", "club-game"):
        record = json.loads(output_of("play", slug, "random", "random", "--json"))
        assert (record["game"], [seat["fault"] for seat in record["seats"]]) == (slug, [None, None])


def test_a_plug_in_that_fails_or_is_gone_says_why(install):
    install({"broken.py": tic_tac_toe("import missing_module")}, {"broken": "broken", "gone": "uninstalled"})
    for slug, cause in (("broken", "'missing_module' (broken.py, line"), ("gone", "is not installed")):
        done = botyard("play", slug, "random", "random")
        assert (done.returncode, "Traceback" in done.stderr, cause in done.stderr) == (2, False, True)


def test_the_manual_s_package_is_checked_rated_and_replayed_on_a_site(install, tmp_path):
    files = {name: text for name, text in EXAMPLES.items() if name.startswith("tic_tac_toe/")}
    install(files, tomllib.loads(EXAMPLES["pyproject.toml"])["project"]["entry-points"]["botyard.games"])
    assert "No fault" in output_of("check-game", GAME)

    site = Stack(rested_data(tmp_path / "data"), "--workers=1")
    site.python(OTHERS_REST)
    with site:

        def settled():
            rows = json.loads(site.get(f"/api/v1/ladders/{GAME}")[1])["standings"]
            return rows and min(row["matches"] for row in rows) >= 40 and rows

        assert [row["bot"] for row in wait_for(settled)] == ["greedy", "random"]
        match = json.loads(site.get(f"/api/v1/matches?game={GAME}&status=finished")[1])["items"][0]
        for path in (f"/games/{GAME}/", f"/ladders/{GAME}/", f"/matches/{match['id']}/"):
            status, page = site.get(path)
            assert (status, "Tic-tac-toe" in page) == (200, True)
        assert "data-replay" in page
        frames = f"{site.url}/matches/{match['id']}/frames/public.json"
        assert "Three in a row" in httpx.get(frames, trust_env=False, timeout=PATIENCE_SECONDS).text
        address = f"{site.url}/matches/{match['id']}/"
        assert "no difference" in output_of("reproduce", address, "greedy")
