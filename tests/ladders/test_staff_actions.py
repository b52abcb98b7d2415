"""Closing early, reopening, replaying finals, and moderation after them, through the staff's pages."""

import csv
import io
import json
from zipfile import ZipFile

import pytest

from arena.ladders import ratings
from arena.ladders.featured import leaders
from arena.ladders.models import Ladder
from arena.ladders.moderation import disqualify, reinstate, rerate, void
from arena.ladders.scheduling import advance_ladders
from arena.matches.models import Match
from arena.stats.rater import UNKNOWN
from tests.cast import ready
from tests.ladders.league import board, entered, open_matches, pass_deadline, play_queue, play_until_rest

REASON = {"reason": "The <b>host</b> was broken."}
SHOWN = "The &lt;b&gt;host&lt;/b&gt; was broken."
LATER = {"closes_at": "2099-01-02T22:00", "time_zone": "Europe/Helsinki"}


@pytest.fixture
def send(client, staff):
    client.force_login(staff)
    return lambda page, **data: client.post(f"/ladders/cup/{page}/", data, follow=True).text


@pytest.fixture
def finalists(cup):
    """The submissions of a contest that has finished."""
    submissions = entered(cup, "strong", "a", "b", "c")
    advance_ladders(), play_queue(), advance_ladders()
    pass_deadline(cup), advance_ladders(), play_until_rest(), cup.refresh_from_db()
    return submissions


def phase():
    return Ladder.objects.get(slug="cup").phase


def skills(ladder):
    return {name: rating.skill for name, rating in board(ladder).items()}


def counts(ladder):
    return {name: rating.matches for name, rating in board(ladder).items()}


def downloaded(client):
    return ZipFile(io.BytesIO(client.get("/ladders/cup/download.zip").getvalue()))


def rows_of(zipped, name):
    return list(csv.DictReader(io.StringIO(zipped.read(name).decode("utf-8-sig"))))


def test_close_now_asks_first_and_happens_once(client, send, cup):
    assert "Close it now?" in client.get("/ladders/cup/close/").text
    assert phase() == "open"
    assert "Closed early" in send("close")
    assert phase() == "closing"
    assert "has already closed" in send("close")
    assert cup.moderation.count() == 1


def test_a_default_ladder_cannot_be_closed_reopened_or_replayed(client, send, ladder):
    for page in ("close", "reopen", "replay-finals"):
        assert client.post(f"/ladders/{ladder.slug}/{page}/", REASON | LATER).context["form"].errors
    assert not ladder.moderation.exists()


def test_a_reopened_ladder_takes_uploads_plays_new_finals_and_keeps_the_earlier_standings(
    client, send, cup, finalists
):
    earlier = skills(cup)
    late = ready(finalists[1].owner, "a", "print('late')")
    assert "That time has passed" in send("reopen", **REASON, closes_at="2020-01-02T10:00")
    assert "is required" in send("reopen", **LATER)
    assert phase() == "finished"

    assert SHOWN in send("reopen", **REASON, **LATER)
    assert "has not closed" in send("reopen", **REASON, **LATER)
    assert (phase(), Ladder.objects.get().closes_at.hour) == ("open", 20)
    assert (board(cup)["a"].submission, counts(cup)["strong"], "greedy" in board(cup)) == (late, 4, True)
    entered(cup, "newcomer"), pass_deadline(cup), play_until_rest()
    assert (phase(), min(counts(cup).values()), len(board(cup))) == ("finished", 8, 5)
    assert rerate(cup) == 0

    action = cup.moderation.get()
    rows = rows_of(downloaded(client), f"earlier-standings-{action.pk}.csv")
    assert {row["bot"]: (float(row["mu"]), float(row["sigma"])) for row in rows} == earlier
    client.logout()
    page = client.get(f"/ladders/cup/earlier/{action.pk}/")
    assert [row["bot"] for row in page.context["page"]] == list(earlier)
    (listed,) = client.get("/api/v1/ladders/cup/moderation").json()["items"]
    assert [row["bot"] for row in listed["earlier"]["standings"]] == list(earlier)


def test_reopening_during_the_finals_cancels_what_is_left_of_them(client, send, cup):
    entered(cup, "mine"), pass_deadline(cup), advance_ladders()
    send("reopen", **REASON, **LATER)
    assert not open_matches().exists()
    earlier = client.get(f"/ladders/cup/earlier/{cup.moderation.get().pk}/").text
    assert ("unrated" in earlier, "<b>1</b>" in earlier) == (True, False)
    play_until_rest()
    assert (phase(), counts(cup)["mine"]) == ("open", 12)


def test_finals_played_again_have_the_same_submissions_and_only_the_new_matches_count(
    client, send, cup, finalists
):
    first = list(Match.objects.filter(purpose="finals").values_list("pk", flat=True))
    ready(finalists[1].owner, "a", "print('late')")
    send("replay-finals", **REASON, finals_matches=12)
    assert (phase(), set(skills(cup).values())) == ("finals", {UNKNOWN})
    assert "has not played a match of its finals" in send("replay-finals", **REASON)
    play_until_rest()
    assert {rating.submission: rating.matches for rating in board(cup).values()} == dict.fromkeys(
        finalists, 12
    )
    assert "No match was restored" in send("void", matches=first[0], restore="")
    assert "Make it count again" not in client.get(f"/matches/{first[0]}/").text
    assert (phase(), rerate(cup)) == ("finished", 0)


def test_a_bot_reinstated_after_the_finals_plays_them(client, send, cup):
    strong, *_ = entered(cup, "strong", "a", "b", "c", "d")
    disqualify(entry := strong.bot.entries.get(), "It was copied.")
    pass_deadline(cup), play_until_rest()
    assert phase() == "finished"
    answer = client.post(f"/entries/{entry.pk}/ruling/", {"ruling": "reinstate"}, follow=True)
    assert "strong is reinstated on Cup." in answer.text
    assert "go on until every bot has played" in answer.text
    assert phase() == "finals"
    play_until_rest()
    assert (phase(), next(iter(counts(cup).items())), rerate(cup)) == ("finished", ("strong", 8), 0)


def test_reinstating_a_bot_that_played_its_finals_restores_the_standings_at_once(cup, finalists):
    before, entry = skills(cup), finalists[0].bot.entries.get()
    disqualify(entry, "It was copied."), reinstate(entry), reinstate(entry)
    assert (Ladder.objects.get().finished_at, skills(cup)) == (cup.finished_at, before)
    assert cup.moderation.count() == 2


def test_finals_voided_after_the_end_are_made_up_for(send, cup, finalists):
    assert "go on until every bot has played" in send("void", **REASON, bot=finalists[0].bot_id)
    play_until_rest()
    assert (phase(), set(counts(cup).values())) == ("finished", {8})


def test_nothing_is_taken_from_ratings_that_are_being_rebuilt(client, send, cup, finalists, monkeypatch):
    monkeypatch.setattr(ratings, "BATCH", 5)
    disqualify(finalists[1].bot.entries.get(), "It was copied."), cup.refresh_from_db()
    refusal = client.get("/ladders/cup/download.zip")
    assert (refusal.status_code, "being worked out again" in refusal.text) == (409, True)
    assert "being worked out again" in send("replay-finals", **REASON)
    assert "Final standings" not in client.get("/ladders/cup/").text
    assert client.get("/api/v1/ladders/cup").json()["rebuilding"]
    assert leaders([cup], 1) == {cup: []}
    play_until_rest()
    assert [row["matches"] for row in rows_of(downloaded(client), "standings.csv")] == ["8"] * 3


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ("225-220", "Did you mean 220-225?"),
        ("{first}, 0", "Cup has no match 0"),
        ("", "or choose a bot"),
        ("4 to 9", "neither a number nor a range"),
    ],
)
def test_voiding_what_is_not_there_says_why_and_voids_nothing(send, cup, asked, cause):
    entered(cup, "mine"), advance_ladders()
    assert cause in send("void", **REASON, matches=asked.format(first=cup.matches.earliest("pk").pk))
    assert not cup.matches.exclude(voided="").exists()


def test_staff_void_and_restore_every_match_of_one_bot(send, cup):
    entered(cup, "earlier"), play_until_rest()
    (mine,) = entered(cup, "mine")
    play_until_rest()
    played = set(mine.seats.values_list("match", flat=True))
    assert f"Matches voided: {len(played)}." in send("void", **REASON, bot=mine.bot_id)
    assert set(cup.matches.exclude(voided="").values_list("pk", flat=True)) == played
    assert len(played) < cup.matches.count()
    assert "No match was voided" in send("void", **REASON, bot=mine.bot_id)
    pasted = cup.moderation.get().matches.replace("-", " \N{EN DASH} ").replace(",", ";")
    assert f"Matches restored: {len(played)}." in send("void", matches=pasted, restore="")


def test_moderation_is_listed_on_the_page_and_in_the_download_and_voided_matches_are_marked(
    client, send, cup
):
    mine, other = entered(cup, "crasher", "other")
    play_until_rest()
    match = mine.seats.latest("match").match
    void(Match.objects.filter(pk=match.pk), REASON["reason"])
    disqualify(other.bot.entries.get(), "=It was copied.")
    zipped = downloaded(client)
    assert [
        (row["action"], row["matches"], row["bot"], row["reason"])
        for row in rows_of(zipped, "moderation.csv")
    ] == [
        ("void", str(match.pk), "", REASON["reason"]),
        ("disqualify", "", "other", "'=It was copied."),
    ]
    assert len(json.loads(zipped.read("ladder.json"))["moderation"]) == 2

    client.logout()
    for page in ("/ladders/cup/", "/ladders/cup/moderation/"):
        assert SHOWN in client.get(page).text
    for page in ("/matches/", f"/owners/{mine.owner}/", f"/bots/{mine.bot_id}/"):
        assert client.get(page).text.count(f'title="{SHOWN}">Voided') == 1, page
    listed = client.get("/api/v1/matches").json()["items"]
    assert {each["id"]: each["voided"] for each in listed if "voided" in each} == {match.pk: REASON["reason"]}
