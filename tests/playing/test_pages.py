"""The pages of live play, and the bytes that they serve."""

import pytest
from django.test import Client

from arena.live.models import LiveMatch
from arena.live.players import Player
from arena.live.queries import find
from arena.live.starting import start
from arena.replay.deltas import decoded
from tests.cast import GAME, PASSWORD, ready
from tests.live.scenes import play_randomly, true_state

FORM = f"/games/{GAME}/play/"


def seats_of(live):
    return [seat.name for seat in find(live.pk).seats.all()]


def test_a_bots_page_sets_a_table_of_that_bot_and_seats_beyond_its_size_are_ignored(
    client, owner, rival, greedy
):
    theirs = ready(rival, "theirs")
    assert "Log in to play it" in client.get(f"/bots/{theirs.bot_id}/").text
    client.force_login(owner)
    assert f'href="{FORM}?against={theirs.pk}" data-start' in client.get(f"/bots/{theirs.bot_id}/").text
    assert client.get(FORM, {"against": theirs.pk}).text.count("selected>theirs") == 6
    fields = {"players": 3, "seat": 1, "opponent_1": theirs.pk, "opponent_2": "friend", "opponent_3": "junk"}
    sent = client.post(FORM, fields)
    live = LiveMatch.objects.get()
    assert (sent.url, seats_of(live)) == (f"/play/{live.pk}/", ["theirs", "owner", "Open seat"])


def test_a_form_holds_the_opponents_that_its_address_names_though_it_would_not_list_them(
    client, owner, rival, greedy, monkeypatch
):
    monkeypatch.setattr("arena.live.opponents.MOST_OFFERED", 0)
    theirs = ready(rival, "theirs")
    again = client.get(FORM, {"opponent_1": theirs.pk, "opponent_2": "friend", "opponent_3": "9" * 30}).text
    assert (again.count("selected>theirs"), again.count("selected>A friend")) == (1, 1)
    refused = client.post(FORM, {"players": 2, "opponent_1": theirs.pk}).text
    assert ("Log in to play against" in refused, refused.count("selected>theirs")) == (True, 1)
    client.force_login(owner)
    assert client.get(FORM, {"against": theirs.pk}).text.count("selected>theirs") == 6


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"seat": 5}, "the seats are 0 to 1, not 5"),
        ({"opponent_1": "friend"}, "Log in to invite a friend"),
        ({"opponent_1": ""}, "This field is required"),
        ({"players": 9}, "not one of the available choices"),
    ],
)
def test_a_table_that_cannot_be_set_says_why(client, greedy, fields, message):
    page = client.post(FORM, {"players": 2, "opponent_1": greedy, **fields})
    assert (message in page.text, LiveMatch.objects.count()) == (True, 0)


def test_a_guest_keeps_their_seat_on_logging_in_and_can_leave_it(client, owner, greedy):
    address = client.post(FORM, {"players": 2, "seat": 0, "opponent_1": greedy}).url
    assert "Resume" in client.get("/play/").text
    assert ("Resume" in (lobby := Client().get("/play/").text), "Watch" in lobby) == (False, True)
    client.post("/login/", {"username": "owner", "password": PASSWORD})
    assert client.get(f"{address}state/").json()["you"] == 0
    assert "You have left the match" in client.post(f"{address}leave/", follow=True).text
    assert client.get(f"{address}state/").json()["status"] == "abandoned"


def test_a_used_invitation_leads_its_guest_to_the_match_and_tells_anyone_else(client, owner, greedy):
    live = start(Player(owner), GAME, [None], seat=0)
    client.force_login(owner)
    link = client.get(f"/play/{live.pk}/state/").json()["seats"][1]["link"]
    assert "You have seat 0 already" in client.get(link).text
    friend, late = Client(), Client()
    assert friend.post(link).url == friend.get(link).url == f"/play/{live.pk}/"
    assert "This link opens no seat" in late.post(link, follow=True).text
    assert seats_of(live) == ["owner", "Guest"]


def test_no_page_gives_a_player_or_a_watcher_anything_hidden(client, owner, staff, greedy):
    live = start(Player(owner), GAME, [greedy, None], seat=0)
    invitation = live.seats.get(number=2).invitation
    live = play_randomly(live, until=lambda live: live.turn > 40 and live.waiting_for == 0)
    for reader, seat in ((owner, 0), (staff, None)):
        client.force_login(reader)
        state = client.get(f"/play/{live.pk}/state/")
        served = state.text + client.get(f"/play/{live.pk}/").text + client.get("/play/").text
        assert (live.seed in served, "deck_cards" in served, invitation in served) == (
            False,
            False,
            seat == 0,
        )
        frames = list(decoded(state.json()["replay"]["frames"]))
        assert frames[-1]["view"] == true_state(live).view(seat)
        draws = [event for frame in frames for event in frame["events"] if event["type"] == "draw"]
        assert {event["seat"] for event in draws} == {0, 1, 2}
        assert {event["seat"] for event in draws if "fuel" in event} == {seat} - {None}
        assert (state.json()["question"] is None, "no-store" in state["Cache-Control"]) == (
            seat is None,
            True,
        )


def test_a_finished_match_is_on_the_players_page_and_among_the_matches_of_people(client, owner, greedy):
    link = f'href="/matches/{play_randomly(start(Player(owner), GAME, [greedy])).match_id}/"'
    listed = [
        link in client.get(path).text for path in ("/owners/owner/", "/matches/?purpose=live", "/matches/")
    ]
    assert listed == [True, True, False]
