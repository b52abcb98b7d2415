"""What each release stored still opens, replays and plays. Never change a released folder to pass these."""

import json
import tomllib
from pathlib import Path

import pytest
from django.conf import global_settings
from django.db import transaction
from django.test import Client

from arena import replay
from arena.accounts.models import User
from arena.intake import from_path
from arena.ladders.models import Ladder
from arena.ladders.moderation import rerate
from arena.live.models import LiveMatch
from arena.live.players import Player
from arena.live.worker import LiveWorkerProcess
from arena.matches.models import Match
from arena.runner import Clock, Deal, Entrant, Runner
from arena.sandbox import choose_confinement
from arena.submissions.models import Submission
from arena.submissions.sources import download
from arena.tournaments.models import Tournament
from botyard import cli
from botyard.authoring.records import checked, read_records
from botyard.hosting.scheduler import prepare_site, schedule_once
from engines import GAMES
from tests.cast import PASSWORD, finish_next
from tests.databases import new_database
from tests.intake.packing import upload
from tests.live.scenes import take_turns
from tests.releases import facts
from tests.stack import ROOT

HERE = Path(__file__).parent
RELEASES = sorted(path.parent for path in HERE.glob("*/site.zip"))


def test_this_release_is_stored():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert HERE / version in RELEASES, "Run `.venv/bin/python -m tests.releases`."


@pytest.fixture(scope="module", params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    """The release's folder. Its outside games, if it stored any, are loaded."""
    with pytest.MonkeyPatch.context() as patch:
        if (games := request.param / "games").exists():
            patch.setenv("BOTYARD_GAMES", str(games))
        GAMES.refresh()
        yield request.param
    GAMES.refresh()


@pytest.fixture(scope="module")
def stored(release, django_db_setup, django_db_blocker):
    """Restores the release's site, and gives its facts."""
    with django_db_blocker.unblock(), new_database():
        assert cli.main(["restore", str(release / "site.zip")]) == 0
        yield json.loads((release / "facts.json").read_text())


def test_the_site_holds_what_it_held_and_rates_as_it_did(stored):
    for ladder in Ladder.objects.all():
        rerate(ladder)
    found = facts.of_the_site()
    for kind in stored.keys() - {"token"}:
        assert stored[kind], kind
        assert found[kind] == stored[kind]


def test_what_0_1_0_validated_keeps_the_plain_build_and_a_later_python_bot_names_none(release, stored):
    ready = Submission.objects.filter(status=Submission.Status.READY, language="python")
    assert set(ready.values_list("build", flat=True)) == {"plain" if release.name == "0.1.0" else "first"}


def test_each_source_can_be_downloaded_and_uploaded_again(stored):
    for submission in Submission.objects.all():
        assert upload(download(submission)).hash == submission.source_id, submission


def test_its_people_log_in_and_its_pages_open(stored, settings):
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    client = Client()
    assert client.post("/login/", {"username": "staff", "password": PASSWORD}).status_code == 302
    paths = ["/", "/matches/", "/status/"]
    paths += [f"/owners/{name}/" for name in User.objects.values_list("username", flat=True)]
    paths += [each.get_absolute_url() for each in (*Ladder.objects.all(), *Tournament.objects.all())]
    for each in Submission.objects.filter(owner__is_house=False):
        paths += [f"/bots/{each.bot_id}/", f"/submissions/{each.pk}/", f"/submissions/{each.pk}/source.zip"]
    assert [path for path in paths if client.get(path).status_code != 200] == []


def test_its_every_match_replays_whole(stored):
    client = Client(headers={"Authorization": f"Bearer {stored['token']}"})
    for pk in (line.split()[0] for line in stored["matches"]):
        record = checked(client.get(f"/api/v1/matches/{pk}").json(), f"Match {pk}")
        bots = [seat for seat in record["seats"] if seat["submission"]]
        assert len(client.get(f"/api/v1/matches/{pk}/logs").json()["items"]) == len(bots)
        assert client.get(f"/matches/{pk}/").status_code == 200
        assert len(client.get(f"/matches/{pk}/frames/all.json").json()["frames"]) == len(record["moves"]) + 1


def test_it_carries_on_with_the_matches_that_were_queued(stored):
    with transaction.atomic():
        prepare_site()
        match = finish_next()
        schedule_once()
        assert Match.objects.filter(pk=match.pk, on_ladder__order__isnull=False).exists()
        transaction.set_rollback(True)


def test_it_carries_on_with_the_live_matches_that_were_open(stored, tmp_path):
    expected = [line for line in stored.get("live", []) if " playing " in line]
    with transaction.atomic(), Runner(tmp_path, choose_confinement()) as runner:
        worker, staff = LiveWorkerProcess(runner, ["python"]), Player(User.objects.get(username="staff"))
        worker.beat()
        ended = [take_turns(worker, live, staff) for live in LiveMatch.objects.filter(status="playing")]
        worker.close()
        assert [(live.status, live.faults) for live in ended] == [("finished", [])] * len(expected)
        transaction.set_rollback(True)


def test_its_records_replay_to_their_scores(release):
    records = list(read_records(release / "records.jsonl"))  # Which replays each.
    assert len({record["game"] for record in records}) == len(records) >= 4
    for record in records:
        assert len(replay.frames(record, "public")["frames"]) == len(record["moves"]) + 1


def test_its_bots_play_each_of_its_games(release, tmp_path):
    plain, with_kit = (Entrant.of(name, from_path(release / f"{name}.py")) for name in ("plain", "with_kit"))
    with Runner(tmp_path, choose_confinement()) as runner:
        for line in (release / "records.jsonl").read_text().splitlines():
            game = GAMES[json.loads(line)["game"]]
            deal = Deal(game, game.rules, game.components, Clock(), 1)
            seats = runner.play(deal, [with_kit] + [plain] * (game.usual_players - 1))["seats"]
            assert [seat["log"] for seat in seats if seat["fault"]] == []
            assert "with_kit expects place" in seats[0]["log"]
            assert "plain saw the end" in seats[1]["log"]
