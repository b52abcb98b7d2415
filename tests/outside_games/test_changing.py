"""A game is edited, removed, or missing from a worker's host."""

import json

import pytest

from arena.ladders.configuration import create_ladder
from arena.ladders.moderation import void
from arena.ladders.scheduling import advance_ladders
from arena.matches import leases
from arena.matches.models import FailedAttempt, Match, Worker
from arena.matches.queue import cancel
from arena.matches.waiting import where_it_stands
from arena.tournaments import lifecycle
from arena.tournaments.scheduling import advance_tournaments
from tests.cast import ready

VERSION_2 = {"rules = 1": "rules = 2", "prize = 1": "prize = 1 if self.rules == 1 else 5"}
BREAKING = {
    "scores": {"prize = 1": "prize = 5"},
    "moves": {'["1", "2", "3"]': '["4", "5"]'},
    "length": {"rules, 12,": "rules, 40,"},
    "raised without keeping the old rules": {"rules = 1": "rules = 2", "prize = 1": "prize = 5"},
}


@pytest.mark.parametrize("edit", BREAKING.values(), ids=BREAKING)
def test_an_edit_on_a_running_site_is_caught_before_the_game_plays_again(played, status_page, edit):
    played.edit(edit)
    assert not played.play()
    assert not played.play()
    assert Match.objects.filter(status="finished").count() == 2
    assert not FailedAttempt.objects.exists()
    assert "raise `rules`" in status_page()
    assert "stopped because of a problem" in where_it_stands(played.last("queued"))
    assert leases.claim(["python"]), "a worker on a host without the edit may still take it"

    played.edit()
    assert played.play()
    assert "raise `rules`" not in status_page()


def test_staff_learn_of_an_edit_even_if_no_match_is_queued(played, status_page):
    cancel(Match.objects.all())
    played.edit(BREAKING["scores"])
    played.restart()
    played.worker.check_games()
    played.worker.beat()
    assert "The scores were" in status_page()


def test_a_harmless_edit_goes_on_playing(played):
    played.edit({"import time": "# A comment.\nimport time"})
    assert played.play()


def test_raised_rules_serve_new_ladders_and_lowered_ones_are_caught(played, client, status_page):
    old = played.last()
    played.edit(VERSION_2)
    played.restart()
    create_ladder("stones", "new", "New", house_matches=10)
    assert played.play(6)
    best = Match.objects.filter(status="finished", seats__rank=1).values_list("deal__rules", "seats__score")
    assert set(best) == {(1, 1), (2, 5)}
    assert client.get(f"/matches/{old.pk}/frames/public.json").status_code == 200

    played.edit()
    played.restart()
    assert not played.play()
    assert "must never be lowered" in status_page()


def test_a_worker_takes_only_the_games_and_rules_versions_that_it_has(site):
    site.edit(VERSION_2)
    site.restart()
    advance_ladders()
    site.worker.beat()
    for offer, reason in [({"spare": 2}, "has Last Stone"), ({"stones": 1}, "has rules version 2 of Last")]:
        Worker.objects.update(games=offer)
        assert leases.claim(["python"], offer) is None
        assert reason in where_it_stands(site.last("queued"))
    assert leases.claim(["python"], {"stones": 2})


def test_a_removed_game_keeps_its_history_and_resumes_when_it_returns(played, client, owner, rival, staff):
    mine, match = ready(owner, game="stones"), played.last()
    field = [mine.pk, ready(rival, game="stones").pk]
    cup = lifecycle.create(
        lifecycle.draft("stones", field, name="Cup", format="swiss", entry="chosen", seats=2)
    )
    record = client.get(f"/api/v1/matches/{match.pk}").json()
    played.file.unlink()
    assert not played.play()
    played.restart()
    void(Match.objects.filter(pk=match.pk), "A test.")
    advance_tournaments()
    assert not played.play()

    client.force_login(staff)
    noted = ["/games/stones/", "/ladders/stones/", f"/tournaments/{cup.pk}/", f"/matches/{match.pk}/"]
    for path in [*noted, f"/bots/{mine.bot_id}/", f"/submissions/{mine.pk}/"]:
        response = client.get(path)
        assert (response.status_code, "Last Stone is not installed" in response.text) == (200, True), path
    for path in (
        "/games/",
        "/ladders/",
        "/tournaments/",
        "/matches/?game=stones",
        "/owners/owner/",
        "/status/",
    ):
        response = client.get(path)
        assert (response.status_code, "Last Stone" in response.text) == (200, True), path
    api = ["ladders/stones", f"tournaments/{cup.pk}", "matches?game=stones", "bots?game=stones"]
    pages = ["/", "/submit/", "/ladders/stones/download.zip", "/ladders/stones/settings/"]
    for path in [*pages, f"/tournaments/{cup.pk}/manage/", *(f"/api/v1/{route}" for route in api)]:
        assert client.get(path).status_code == 200, path
    for path in (f"/matches/{match.pk}/frames/public.json", f"/bots/{mine.bot_id}/challenge/"):
        response = client.get(path)
        assert (response.status_code, "is not installed" in response.text) == (404, True), path
    lines = b"".join(client.get("/api/v1/export?game=stones").streaming_content).splitlines()
    assert record | {"component_set": {}} in map(json.loads, lines)
    assert client.get("/api/v1/export?game=stones&rows=true").status_code == 400

    played.edit()
    played.restart()
    assert played.play()
    assert "not installed" not in client.get("/ladders/stones/").text
