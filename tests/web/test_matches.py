import gzip
import json

from django.utils import timezone

from arena import replay
from arena.ladders.history import effect_of
from arena.matches import leases
from arena.matches.models import Match, Worker
from arena.matches.queue import cancel, queue_deal
from arena.matches.records import record_of
from arena.matches.search import PAGE_SIZE
from arena.web.templatetags.site import gain
from tests.cast import GAME
from tests.web.playing import SECRET, contest, play


def listed(client, **query):
    return [match.pk for match in client.get("/matches/", query).context["found"].matches]


def newest_first(**conditions):
    return list(Match.objects.filter(**conditions).order_by("-pk").values_list("pk", flat=True))


def test_the_list_filters_by_game_ladder_bot_outcome_and_fault(client, league):
    (faulty,) = play(1, faulted=[0])
    contest()
    mine = {"owner": "OWNER", "bot": league.mine.bot.name}
    assert listed(client, game=GAME) == listed(client, ladder=GAME) == newest_first()
    assert listed(client, game="industrial-waste") == listed(client, ladder="cup") == []
    assert listed(client, fault="on") == [faulty.pk]
    assert listed(client, **mine) == newest_first(seats__submission=league.mine)
    won, lost = listed(client, **mine, outcome="won"), listed(client, **mine, outcome="lost")
    assert won == newest_first(seats__submission=league.mine, seats__rank=1)
    assert sorted(won + lost, reverse=True) == listed(client, **mine, status="finished") != []
    assert "also name the bot" in client.get("/matches/?outcome=won").text


def test_the_list_goes_on_from_the_last_match_shown(client, league):
    for _ in range(PAGE_SIZE // 4):
        queue_deal(league.ladder.terms(), [league.mine] * 4, "test")
    first = listed(client, game=GAME)
    assert f"?game={GAME}&amp;before={first[-1]}" in client.get("/matches/", {"game": GAME}).text
    assert first + listed(client, game=GAME, before=first[-1]) == newest_first()


def test_a_match_shows_what_it_did_to_each_rating(client, league):
    page = client.get(f"/matches/{league.match.pk}/").text
    changes = effect_of(league.match.pk).changes.values()
    assert len(changes) >= 2
    assert all(gain(change.gain) in page for change in changes)


def test_an_unfinished_match_says_where_it_stands_and_gives_nothing_away(client, league, staff):
    cancel(Match.objects.all())
    first, _, third, _ = queue_deal(league.ladder.terms(), [league.mine] * 4, "test")
    client.force_login(staff)

    def page(match):
        for part in ("frames/all.json", "frames/public.json", "seats/0.json", "seats/0.log"):
            assert client.get(f"/matches/{match.pk}/{part}").status_code == 404
        text = client.get(f"/matches/{match.pk}/").text
        assert match.deal.seed not in text
        assert "data-replay" not in text
        return text

    assert "no worker is running" in page(first)
    Worker.objects.create(name="w", languages=["java"], confinement="landlock", seen_at=timezone.now())
    assert "no worker here can run Python" in page(first)
    Worker.objects.update(languages=["python"])
    assert "next in the queue" in page(first)
    assert "behind 2 other matches" in page(third)
    leases.claim(["python"])
    assert "being played now" in page(first)
    cancel(Match.objects.all())
    assert "was cancelled" in page(first)


def test_frames_are_compressed_and_cacheable_and_hold_no_log(client, league, owner):
    client.force_login(owner)
    path = f"/matches/{league.match.pk}/frames/all.json"
    response = client.get(path, headers={"Accept-Encoding": "gzip, br"})
    assert response["Cache-Control"] == "private, max-age=86400"
    assert (response["Content-Encoding"], response["Vary"]) == ("gzip", "Accept-Encoding, Cookie")
    assert gzip.decompress(response.content) == client.get(path).content
    assert client.get(path).json() == json.loads(json.dumps(replay.frames(record_of(league.match))))
    assert SECRET not in client.get(path).text
    assert client.get(path.replace("all", "4")).status_code == 404


def test_a_seats_log_and_messages_go_only_to_its_owner_and_staff(client, league, owner, rival, staff):
    for reader, status in [(None, 403), (rival, 403), (owner, 200), (staff, 200)]:
        if reader:
            client.force_login(reader)
        for suffix in ("json", "log"):
            response = client.get(f"/matches/{league.match.pk}/seats/{league.seat}.{suffix}")
            assert response.status_code == status
            assert {seat for seat in range(4) if f"{SECRET} {seat}" in response.text} == (
                {league.seat} if status == 200 else set()
            )
            assert status != 200 or {"private", "no-store"} <= set(response["Cache-Control"].split(", "))
        offered = client.get(f"/matches/{league.match.pk}/").context["replay"]["settings"]["authors"]
        assert (league.seat in offered) == (status == 200)


def test_only_a_games_board_is_served_from_its_folder(client, db):
    assert client.get(f"/games/{GAME}/replay.js").text == replay.script(GAME)
    assert client.get(f"/games/{GAME}/replay.css").text == replay.stylesheet(GAME)
    for name in ("game.py", "components.toml", "../game.py"):
        assert client.get(f"/games/{GAME}/{name}").status_code == 404
