"""An outside game gets all that a shipped one gets."""

import json

import pytest

from arena.ladders.configuration import change_ladder, create_ladder
from arena.ladders.models import Ladder
from arena.submissions.house import house_submission
from arena.tournaments import lifecycle
from arena.tournaments.scheduling import advance_tournaments
from arena.trials.challenges import challenge
from arena.trials.validation import validate_submissions
from tests.cast import GAME, finish_next, ready, upload


@pytest.mark.parametrize("players", ["range(1, 2)", "range(2, 3)", "range(9, 11)"])
def test_with_only_the_random_bot_there_is_soon_a_match_to_watch(site, client, players):
    site.edit({"range(2, 3)": players})
    site.restart()
    assert site.play()
    match = site.last()
    assert not match.has_fault
    for path in ("/", "/games/stones/", "/ladders/stones/", f"/matches/{match.pk}/"):
        page = client.get(path).text
        assert "Last Stone" in page
        assert ("data-replay" in page) or "ladders" in path
    assert client.get(f"/matches/{match.pk}/frames/public.json").status_code == 200
    rows = b"".join(client.get("/api/v1/export?game=stones&rows=true").streaming_content).splitlines()
    assert [json.loads(row)["move"] for row in rows] == match.move_log.moves


def test_it_has_validation_challenges_and_tournaments(site, owner, rival):
    site.restart()
    mine = upload(owner, game="stones")
    validate_submissions()
    assert site.worker.play_next()
    validate_submissions()
    challenge(owner, mine.pk, [house_submission("stones", "random").pk])
    field = [mine.pk, ready(rival, game="stones").pk]
    cup = lifecycle.create(
        lifecycle.draft("stones", field, name="Cup", format="swiss", entry="chosen", seats=2, deals=1)
    )
    while advance_tournaments() | bool(finish_next()):
        pass
    cup.refresh_from_db()
    assert cup.status == "finished"
    assert mine.seats.filter(match__purpose="challenge", match__status="finished").count() == 2


def test_a_ladder_that_already_has_the_games_slug_keeps_its_address_and_its_bots(site, owner, client):
    older = Ladder.objects.get(pk=create_ladder(GAME, "before", "Older").pk)
    older.update(slug="stones")
    site.restart()
    mine = ready(owner, game="stones")
    assert site.play()
    change_ladder(older, title="Renamed")
    assert [(entry.ladder.slug, entry.ladder.is_default) for entry in mine.bot.entries.all()] == [
        ("stones-2", True)
    ]
    assert not older.entries.exists()
    assert 'href="/ladders/stones-2/"' in client.get("/games/stones/").text
