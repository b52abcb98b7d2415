"""Lists of matches and bots say what is so, and lead somewhere."""

import re
from html import unescape
from importlib import import_module

import pytest
from django.apps import apps

from arena.matches.models import Match
from arena.matches.queue import cancel, queue_deal
from arena.matches.results import recent_results
from arena.matches.search import PAGE_SIZE
from arena.matches.terms import default_terms
from arena.submissions.models import Submission
from arena.tournaments.entrants import withdraw
from arena.tournaments.scheduling import advance_tournaments
from arena.trials.challenges import challenge
from arena.trials.validation import validate_submissions
from arena.voiding import AT_A_FORFEITED_TABLE
from engines import GAMES
from tests.api.calls import get
from tests.cast import GAME, finish_next, random_record, ready, upload
from tests.tournaments.event import field, hold


def played(lineup, ranks):
    (match,) = queue_deal(default_terms(GAMES[GAME]), lineup, "test", rotate=False)
    by_seat = [ranks[seat.entrant] for seat in match.seats.all()]
    seats = [{"score": -rank, "rank": rank, "fault": None, "log": ""} for rank in by_seat]
    return finish_next(lambda match: {"seats": seats, "moves": []})


def ids(response):
    return [match.pk for match in response.context["found"].matches]


def test_a_match_won_from_another_seat_is_not_a_loss(client, owner, rival):
    mine, theirs = ready(owner, "mine"), ready(rival, "theirs")
    played([mine, theirs, mine], [1, 2, 3])
    lost = played([mine, theirs, mine], [3, 1, 2])
    assert [(loss.match, loss.seat.rank) for loss in recent_results(mine.pk).losses] == [(lost, 2)]
    assert ids(client.get("/matches/?bot=mine&outcome=lost")) == [lost.pk]

    newer = ready(owner, "mine", "newer")
    between = played([mine, newer], [2, 1])
    for query, expected in {f"bot={mine.bot_id}": [lost], f"submission={mine.pk}": [between, lost]}.items():
        assert [each["id"] for each in get(f"matches?{query}&outcome=lost")["items"]] == [
            m.pk for m in expected
        ]


def test_namesakes_and_versions_are_told_apart_in_lists(client, owner, rival):
    first, second, theirs = ready(owner, "ada", "1"), ready(owner, "ada", "2"), ready(rival, "ada")
    played([first, second, theirs, ready(rival, "zed")], [2, 3, 1, 4])
    names = re.findall("<bdi>(.*?)</bdi>", client.get("/matches/").text)
    assert names == ["rival/ada", "owner/ada v1", "owner/ada v2", "zed"]
    assert "<bdi>rival/ada</bdi> won" in client.get(f"/bots/{first.bot_id}/").text


def test_matches_opens_on_those_that_can_be_watched_and_pages_both_ways(client, owner):
    mine = ready(owner)
    finished = [played([mine, mine], [1, 2]).pk for _ in range(PAGE_SIZE + 1)][::-1]
    (queued,) = queue_deal(default_terms(GAMES[GAME]), [mine, mine], "test", rotate=False)

    def follow(response, rel):
        return client.get("/matches/" + unescape(re.search(f'rel="{rel}" href="(.*?)"', response.text)[1]))

    first = client.get("/matches/")
    second = follow(first, "next")
    assert ids(first) + ids(second) == finished
    assert [match.pk for match in client.get("/owners/owner/").context["matches"]] == finished[:10]
    back = follow(second, "prev")
    assert (ids(back), 'rel="prev"' in back.text) == (ids(first), False)
    assert ids(client.get("/matches/?status="))[0] == queued.pk


def test_an_empty_list_gives_its_own_reason(client, league):
    cancel(Match.objects.all())
    for query, words in {
        "owner=riv": "Nobody is called riv.",
        "bot=their": "No bot is called their.",
        "owner=owner&bot=theirs": "owner has no bot called theirs.",
        "bot=theirs&status=running": "none of them is running.",
        "bot=theirs&fault=on": "No match meets every part of the filter.",
        f"ladder={GAME}&game=industrial-waste": "is a ladder of another game.",
        "before=1": "past the end of the list.",
    }.items():
        assert words in client.get(f"/matches/?{query}").text, query


def test_a_leaderboard_page_past_the_end_shows_the_last_page(client, league):
    first, past = (client.get(f"/ladders/{GAME}/", {"page": number}) for number in (1, 9))
    assert past.context["rows"] == first.context["rows"] != []


def test_a_challenge_is_found_from_my_bots_and_from_its_matches(client, owner, rival):
    made = challenge(owner, ready(owner).pk, [ready(rival).pk])
    client.force_login(owner)
    for path in ("/owners/owner/", f"/matches/{finish_next().pk}/"):
        assert f'href="/challenges/{made.pk}/"' in client.get(path).text


@pytest.mark.parametrize("stored_by_the_first_release", [False, True])
def test_a_verdict_has_no_raw_code_and_does_not_repeat(
    client, house_bots, owner, stored_by_the_first_release
):
    cause = "The bot exited with status 1 without replying."

    def failing(match):
        record = random_record(match, range(4))
        record["seats"][0]["fault"]["message"] = f"The bot did not start. {cause}"
        return record

    sent = upload(owner)
    validate_submissions()
    match = finish_next(failing)
    validate_submissions()
    verdict = f"It failed its validation match at start-up. {cause}"
    if stored_by_the_first_release:
        old = f"It failed its validation match at start-up (start). The bot did not start. {cause}"
        Submission.objects.filter(pk=sent.pk).update(message=old)
        import_module("arena.submissions.migrations.0005_plain_verdicts").reword_verdicts(apps, None)
    assert get(f"submissions/{sent.pk}")["message"] == verdict
    assert verdict in client.get(f"/submissions/{sent.pk}/").text
    assert f"failed to start</span> {cause}" in client.get(f"/matches/{match.pk}/").text


def test_a_match_that_a_withdrawal_voided_is_marked_in_pages_and_the_api(client, house_bots):
    tournament = hold(field(4))
    advance_tournaments()
    match = finish_next()
    assert "voided" not in get(f"matches/{match.pk}")
    withdraw(tournament.entrants.first())
    for path in ("/matches/", f"/tournaments/{tournament.pk}/matches/", f"/matches/{match.pk}/"):
        assert client.get(path).text.count(">Voided") == 1, path
    (listed,) = (each for each in get("matches")["items"] if "voided" in each)
    assert listed["voided"] == get(f"matches/{match.pk}")["voided"] == AT_A_FORFEITED_TABLE
