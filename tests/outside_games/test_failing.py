"""A game that fails is reported to staff, blames no bot, and stops no other game."""

import shutil
from datetime import timedelta
from random import Random

import pytest
from django.utils import timezone

from arena.ladders.models import Ladder
from arena.matches import game_code, games
from arena.matches.models import KnownGame, Match, Seat
from arena.matches.queue import queue_deal
from arena.matches.terms import default_terms
from arena.matches.waiting import where_it_stands
from botyard.commands import doctor
from botyard.hosting import games as hosting
from botyard.hosting.scheduler import prepare_site
from engines import GAMES
from tests.cast import ready

PLAY = "    def _play(self, move):\n"
RAISES = {PLAY: PLAY + "        raise RuntimeError('out of stones')\n"}
HANGS = {PLAY: PLAY + "        time.sleep(600)\n"}


def test_one_that_does_not_import_is_explained_to_staff_alone(site, client, status_page):
    site.edit({"import time": "import missing_module"})
    site.restart()
    for path in ("/games/stones/", "/api/v1/games/stones"):
        response = client.get(path)
        assert (response.status_code, str(site.folder) in response.text) == (404, False)
    assert "missing_module" in status_page()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("rules = 'Take the last stone.'", "The text of the rules goes in rules.md"),
        ("rules = 20300501", "a version number from 1 to 32767"),
        ("aim = 'Take the last stone.',", "`aim` must be a string"),
        ("credit = None", "`credit` must be a string"),
        ("title = 'Stones' * 20", "`title` must have 1 to 80 characters"),
        ("components = ['12 stones']", "Give yours another name"),
    ],
)
def test_one_with_a_slip_in_its_description_is_left_out_of_the_list_of_games(site, client, line, cause):
    site.edit({"rules = 1": line})
    GAMES.refresh()
    listed = [game["slug"] for game in client.get("/api/v1/games").json()["items"]]
    assert ("spare" in listed, "stones" in listed) == (True, False)
    assert cause in GAMES.problems()["stones"]


def test_one_that_hangs_on_import_is_left_out(site, monkeypatch):
    site.edit({"import time": "import time; time.sleep(600)"})
    GAMES.refresh()
    assert "spare" in GAMES
    monkeypatch.setattr("engines.loading.IMPORT_SECONDS", 1)
    assert "still being imported" in hosting.load_games()["stones"]


def test_two_with_one_slug_are_named_at_start_up_by_doctor_and_to_staff(
    site, tmp_path, monkeypatch, capsys, status_page
):
    twin = shutil.copytree(site.file.parent, tmp_path / "more" / "stones")
    monkeypatch.setenv("BOTYARD_GAMES", f"{site.folder}:{twin}")
    monkeypatch.setattr(doctor, "describe_languages", list)
    site.restart()
    hosting.load_games_and_warn()
    assert doctor.run(None) == 1
    for text in (*capsys.readouterr(), status_page()):
        assert all(part in text for part in ("Two games", str(twin), str(site.file.parent)))


def test_processes_that_up_starts_print_only_the_problems_that_it_has_not(site, monkeypatch, capsys):
    monkeypatch.setenv(hosting.PRINTED, "[]")
    site.edit({"import time": "import missing_module"})
    GAMES.refresh()
    hosting.load_games_and_warn(for_children_too=True)
    hosting.load_games_and_warn()
    assert capsys.readouterr().err.count("missing_module") == 1
    site.edit({"import time": "import another_module"})
    GAMES.refresh()
    hosting.load_games_and_warn()
    assert "another_module" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"prize = 1": "prize = 1.5"}, "Scores must be whole numbers"),
        ({"prize = 1": "prize = 10**12"}, "fit in 32 bits"),
        ({"    def tally(": "    def _ranks(self, scores): return [0, 1]\n    def tally("}, "Ranks must be"),
        ({'"2", "3"]': '"2", "3\\n"]'}, "A move must be one line"),
        ({'"2", "3"]': '"2", "3\\0"]'}, "A move must be one line"),
        ({'"2", "3"]': '"2", 3]'}, "A move must be a string, not 3"),
        ({'"left": self.left': '"left": {self.left}'}, "A view or an event is not JSON"),
    ],
)
def test_one_whose_match_could_not_be_stored_or_sent_is_told_why(site, status_page, edit, cause):
    site.edit(edit)
    site.restart()
    site.play()
    assert not Match.objects.filter(status="finished").exists()
    assert KnownGame.objects.get(pk="stones").paused_until is not None
    assert cause in status_page()


def test_one_whose_ladder_cannot_be_made_keeps_no_other_from_starting(site, status_page):
    site.edit({"rules = 1": "beta = -1"})
    GAMES.refresh()
    prepare_site(["stones", "spare"])
    assert [ladder.game for ladder in Ladder.objects.all()] == ["spare"]
    assert "beta" in status_page()


@pytest.mark.parametrize(("edit", "cause"), [(RAISES, "out of stones"), (HANGS, "It hung")])
def test_one_that_fails_in_a_match_is_paused_while_others_play(
    site, owner, monkeypatch, status_page, edit, cause
):
    monkeypatch.setattr("arena.runner.engine.HUNG_AFTER_S", 0.5)
    monkeypatch.setattr(games, "SHORTEST_PAUSE", timedelta(minutes=1))
    site.edit(edit)
    site.restart()
    assert not site.play()
    (other,) = queue_deal(
        default_terms(GAMES["spare"]), [ready(owner, game="spare")] * 2, "test", rotate=False
    )
    assert site.worker.play_next()
    assert not site.worker.play_next()
    assert [match.pk for match in Match.objects.filter(status="finished")] == [other.pk]
    assert sum(Match.objects.filter(game="stones").values_list("attempts", flat=True)) == 1
    assert not Seat.objects.exclude(fault="").exists()
    assert "Last Stone is paused" in where_it_stands(site.last("queued"))
    assert cause in status_page()

    site.edit()
    site.worker.check_games()
    assert site.play()


def test_the_pause_doubles_until_a_match_finishes(played, client, staff):
    def pause():
        KnownGame.objects.filter(paused_until__gt=timezone.now()).update(paused_until=timezone.now())
        return games.pause("stones", "It hung.", timedelta(minutes=2)) / timedelta(minutes=1)

    assert [pause() for _ in range(5)] == [8, 16, 32, 60, 60]
    KnownGame.objects.update(paused_until=timezone.now())
    assert played.play()
    assert pause() == 8
    assert not played.play()
    client.force_login(staff)
    client.post("/status/games/stones/resume/")
    assert played.play()


@pytest.mark.parametrize(("edit", "cause"), [(RAISES, "out of stones"), (HANGS, "still running after")])
def test_one_that_fails_in_a_page_gives_no_server_error(
    played, client, monkeypatch, status_page, edit, cause
):
    if edit is HANGS:
        monkeypatch.setattr(game_code, "TIME_LIMIT_SECONDS", 1)
    monkeypatch.setattr(game_code, "_resting_until", {})
    played.edit(edit)
    played.restart()
    match = played.last()
    frames = client.get(f"/matches/{match.pk}/frames/public.json")
    assert (frames.status_code, "Last Stone could not make" in frames.text) == (409, True)
    for path in ("/", "/games/stones/", f"/matches/{match.pk}/"):
        assert client.get(path).status_code == 200
    export = client.get("/api/v1/export?rows=true&end=true")
    assert b"".join(export.streaming_content) == b'{"end":true}\n'
    assert cause in status_page()


@pytest.mark.parametrize(
    ("file", "paths"),
    [
        ("board.js", {"/games/stones/replay.js": 409}),
        ("board.css", {"/games/stones/replay.css": 409}),
        ("rules.md", {"/games/stones/": 409, "/api/v1/games/stones": 400}),
    ],
)
def test_a_file_that_is_not_text_is_named_to_staff_and_gives_no_server_error(
    played, client, status_page, file, paths
):
    played.file.with_name(file).write_bytes(Random(1).randbytes(4000) + bytes(4001))
    for path in ("/", f"/matches/{played.last().pk}/"):
        assert client.get(path).status_code == 200
    assert {path: client.get(path).status_code for path in paths} == paths
    assert f"{file} is not a text file" in status_page()


def test_a_board_that_cannot_be_read_leaves_the_home_page_up(played, client, status_page):
    played.file.with_name("board.js").symlink_to("nowhere.js")
    assert client.get("/").status_code == 200
    assert client.get("/games/stones/replay.js").status_code == 409
    assert "board.js" in status_page()
