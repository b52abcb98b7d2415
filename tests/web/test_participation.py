"""Every page and route gives the same, true answer to "will this bot play?"."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from arena.ladders.entries import enter, retire
from arena.ladders.models import Ladder, Rating
from arena.ladders.moderation import disqualify
from arena.ladders.scheduling import advance_ladders
from arena.ladders.standings import whole_standings
from arena.participation import participations
from arena.submissions.models import Bot, Submission
from arena.submissions.uploads import conclude
from arena.tournaments import entrants, lifecycle
from arena.tournaments.models import Tournament
from tests.api.calls import get
from tests.cast import GAME, ready, upload
from tests.ladders.league import pass_deadline, play_until_rest
from tests.tournaments.event import field, hold, play_out
from tests.web.playing import contest, play

GREEN = '<span class="status-badge good">Entered</span>'


def told(bot, within):
    (part,) = participations([Bot.objects.get(pk=bot.pk)], within)
    return part.state, part.reason


@pytest.mark.parametrize(
    ("state", "words"),
    [("disqualified", "It copied."), ("retired", "brought back"), ("no_upload", "passes validation")],
)
def test_a_bot_that_cannot_play_is_never_shown_as_entered(client, owner, state, words):
    sent, cup = upload(owner), contest()
    entry = enter(cup, sent.bot)
    assert told(sent.bot, cup) == ("validating", "v1 plays if it passes validation.")
    conclude(sent, "rejected" if state == "no_upload" else "ready", "A verdict.")
    client.force_login(owner)
    pages = ["/ladders/cup/", f"/bots/{sent.bot_id}/", f"/submissions/{sent.pk}/", "/owners/owner/"]
    assert {GREEN in client.get(path).text for path in pages} == {state != "no_upload"}
    if state == "disqualified":
        disqualify(entry, "It copied.")
    elif state == "retired":
        retire(sent.bot, True)
    for path in pages:
        page = client.get(path).text
        assert (GREEN in page, words in page) == (False, True), path
    (item,) = get(f"bots/{sent.bot_id}/competitions")["items"]
    assert (item["ladder"], item["state"], item["will_play"]) == ("cup", state, False)


def test_a_benched_version_is_not_said_to_play_on(client, league, owner):
    pages = [f"/bots/{league.mine.bot_id}/", f"/submissions/{league.rejected.pk}/"]
    client.force_login(owner)
    assert all("plays on" in client.get(path).text for path in pages)
    Rating.objects.filter(submission=league.mine).update(benched="It faulted in match 3.")
    for path in pages:
        page = client.get(path).text
        assert ("plays on" in page, "It faulted in match 3." in page) == (False, True), path
    mended = ready(owner, league.mine.bot.name, "mended")
    assert told(mended.bot, league.ladder) == ("entered", "v3 plays.")


def test_a_late_upload_is_told_that_it_missed_the_contest_in_every_phase(client, house_bots, owner):
    first, cup = ready(owner, text="1"), contest(finals_matches=4)
    enter(cup, first.bot)
    pass_deadline(cup)
    late = ready(owner, text="2")
    client.force_login(owner)
    for step, phase in [
        (lambda: None, "closing"),
        (advance_ladders, "finals"),
        (play_until_rest, "finished"),
    ]:
        step()
        assert Ladder.objects.get(pk=cup.pk).phase == phase
        for path in (f"/submissions/{late.pk}/", "/ladders/cup/"):
            assert "v2 came after the deadline, so it missed" in client.get(path).text, (phase, path)
        warned = ["is too late for" in client.get(f"/submissions/{it.pk}/").text for it in (first, late)]
        assert warned == [False, True]
        assert get(f"submissions/{late.pk}")["competitions"][0]["submission"] == first.pk


def test_a_retired_entrant_is_warned_before_the_start_and_told_after_it(client, house_bots, owner, staff):
    event, bot = hold(field(2), entry="open"), ready(owner).bot
    entrants.register(event, bot, owner)
    retire(bot, True)
    client.force_login(staff)
    assert "will be left out at the start" in client.get(f"/tournaments/{event.pk}/manage/").text
    client.force_login(owner)
    pages = [event.get_absolute_url(), f"/bots/{bot.pk}/", "/owners/owner/"]
    assert all("will be left out at the start" in client.get(path).text for path in pages)
    lifecycle.start(event)
    reason = "It was retired when the tournament began."
    assert all(reason in client.get(path).text for path in pages)
    assert get(f"tournaments/{event.pk}")["left_out"] == [{"bot": "bot", "owner": "owner", "reason": reason}]


def test_the_version_promised_to_a_tournament_is_the_one_that_it_takes(house_bots, owner):
    event, first = hold(field(2), entry="open"), ready(owner, text="1")
    entrants.register(event, first.bot, owner)
    minute = timedelta(minutes=1)
    Submission.objects.update(received_at=F("received_at") - minute, chosen_at=F("chosen_at") - minute)
    Tournament.objects.update(starts_at=timezone.now() - minute)
    event.refresh_from_db()
    ready(owner, text="2")
    promise = ("entered", "v1 plays. v2 came after the deadline, so it missed this competition.")
    assert told(first.bot, event) == promise
    lifecycle.start(event)
    assert (told(first.bot, event), event.entrants.get(bot=first.bot).submission) == (promise, first)


def test_a_knockout_tells_the_withdrawn_and_the_beaten_from_the_finalists(house_bots):
    players = field(4)
    event = hold(players, "knockout")
    entrants.withdraw(event.entrants.get(bot=players[0].bot))
    play_out(event)
    assert [told(each.bot, event)[0] for each in players] == [
        "withdrawn",
        "knocked_out",
        "finished",
        "finished",
    ]


def test_a_whole_class_takes_six_queries(ladder, django_assert_max_num_queries):
    players, cup = field(8), contest()
    hold(players)
    for each in players:
        enter(cup, each.bot)
    bots = list(Bot.objects.filter(owner__is_house=False).select_related("owner"))
    with django_assert_max_num_queries(6):
        answers = [part.as_json() for part in participations(bots)]
    assert [answer["will_play"] for answer in answers] == [True] * 24


@pytest.mark.parametrize("ladder_is_busy", [False, True])
def test_the_bot_page_never_shows_the_state_before_a_button(
    client, league, owner, monkeypatch, ladder_is_busy
):
    ready(owner, league.mine.bot.name, "third")
    play(8)
    if ladder_is_busy:
        monkeypatch.setattr(Ladder, "lock_if_free", lambda pk: None)
    client.force_login(owner)

    def rated_after(path):
        response = client.post(path, follow=True)
        assert "It is not ranked" not in response.text
        return (standing := response.context["standing"]) and standing.rating.submission

    expected = None if ladder_is_busy else league.mine
    assert rated_after(f"/submissions/{league.mine.pk}/go-back/") == expected
    assert rated_after(f"/bots/{league.mine.bot_id}/retire/") is None
    assert rated_after(f"/bots/{league.mine.bot_id}/bring-back/") == expected


def test_a_bot_with_no_matches_is_unrated_on_every_page(client, league, owner):
    new = ready(owner, "new")
    advance_ladders()
    Rating.objects.filter(submission=new).update(mu=60)
    board = client.get(f"/ladders/{GAME}/")
    played = [row.rating.matches > 0 for row in board.context["rows"]]
    assert played == sorted(played, reverse=True)
    row = board.text.split(f'id="bot-{new.bot_id}"')[1].split("</tr>")[0]
    assert ("unrated" in row, "<b>" in row) == (True, False)
    assert all("unrated" in client.get(path).text for path in ("/owners/owner/", f"/bots/{new.bot_id}/"))
    assert whole_standings(league.ladder)[-1].rating.matches == 0
    assert get(f"ladders/{GAME}")["standings"][0]["submission"] == new.pk


def test_staff_can_withdraw_any_entered_bot_where_they_are_told_to(client, owner, staff):
    bot, cup = upload(owner).bot, contest()
    enter(cup, bot)
    client.force_login(staff)
    assert 'aria-label="Withdraw bot, by owner"' in client.get("/ladders/cup/settings/").text
    response = client.post("/ladders/cup/withdraw/", {"bot": bot.pk, "from_settings": ""})
    assert (response.url, cup.entries.count()) == ("/ladders/cup/settings/", 0)
