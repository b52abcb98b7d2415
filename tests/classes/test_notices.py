"""What owners are told on every page."""

import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django.utils.html import escape

from arena import membership
from arena.accounts.models import Dismissal, User
from arena.ladders import deadlines, moderation
from arena.ladders.configuration import change_ladder
from arena.ladders.entries import enter, retire
from arena.ladders.models import Moderation, Rating
from arena.matches.models import Match
from arena.notices import _HEADLINES, dismiss, notices_for
from arena.participation import State, participations
from arena.submissions.models import Submission
from arena.submissions.uploads import conclude
from arena.tournaments import entrants, lifecycle
from tests.cast import ready, upload
from tests.ladders.league import play_until_rest
from tests.teams.people import bot_of, browser_of, script_of, team_of
from tests.tournaments.event import hold
from tests.web.playing import HOSTILE, contest


def told(person):
    return [notice.headline for notice in notices_for(person)]


def rejected(owner, name="bot", text="import nothing", message="It failed.", **options):
    conclude(submission := upload(owner, name, text, **options), Submission.Status.REJECTED, message)
    return submission


def days(count):
    return timezone.now() + timedelta(days=count)


def test_every_member_is_told_of_a_rejection_and_dismisses_it_for_themselves(ann, bob, cat):
    team = team_of("Rooks", ann, bob)
    rejected(team, sent_by=ann)
    assert [told(person) for person in (ann, bob, cat)] == [["bot v1 was rejected"]] * 2 + [[]]
    dismiss(ann, [notices_for(ann)[0].key])
    assert (told(ann), told(bob)) == ([], ["bot v1 was rejected"])
    rejected(team, text="import more", sent_by=ann)
    membership.leave(team, bob)
    assert (told(ann), told(bob)) == (["bot v2 was rejected"], [])


def test_a_rejection_is_no_news_after_another_upload_or_a_month(ann):
    rejected(ann), ready(ann)
    Submission.objects.filter(pk=rejected(ann, "old", "old").pk).update(chosen_at=days(-31))
    assert told(ann) == []


def test_an_owner_is_told_of_benching_and_of_each_ruling(ann, bob, cat):
    cup = contest(closes_at=days(9), seats=2, rest_matches=30)
    entry = enter(cup, ready(ann, "crasher").bot)
    enter(cup, bot_of(bob).bot)
    play_until_rest()
    enter(cup, bot_of(cat).bot)
    assert (told(ann), told(bob)) == (["crasher is benched on Cup"], [])
    for path in ("/games/", "/owners/ann/", f"/bots/{entry.bot_id}/"):
        assert len(re.findall(r"<strong>.* is benched on ", browser_of(ann).get(path).text)) == 1, path
    moderation.unbench(Rating.objects.get(pk=entry.rating_id))
    assert told(ann) == ["Staff took crasher off the bench on Cup"]
    moderation.disqualify(entry, "Copied.")
    assert [(each.headline, each.detail) for each in notices_for(ann)] == [
        ("Staff disqualified crasher from Cup", "Copied.")
    ]
    moderation.reinstate(entry)
    assert told(ann) == ["Staff reinstated crasher on Cup"]
    moderation.void(Match.objects.all(), "A host was slow.")
    assert (told(bob), told(cat)) == (["Staff voided matches of bob's on Cup"], [])
    deadlines.close_now(cup)
    assert told(cat) == ["Staff closed Cup early"]
    assert set(Moderation.Action.values) <= _HEADLINES.keys()


def test_closing_or_reopening_a_contest_replaces_the_earlier_news_of_its_deadline(ann):
    cup, other = contest(), contest("other", "Other")
    bot = bot_of(ann).bot
    for ladder in (other, cup):
        enter(ladder, bot)
        deadlines.close_now(ladder)
    deadlines.reopen(cup, days(9), "An extension.")
    assert told(ann) == ["Staff reopened Cup", "Staff closed Other early"]
    deadlines.close_now(cup)
    assert told(ann) == ["Staff closed Cup early", "Staff closed Other early"]
    dismiss(ann, [notice.key for notice in notices_for(ann)])
    assert told(ann) == []


def test_a_student_with_no_bot_is_warned_from_three_days_before_each_deadline(year, ann, cat, rival):
    cup = contest(kept_to=year, owners=[rival], closes_at=days(4))
    contest("open", "Open to all")
    assert told(ann) == []
    change_ladder(cup, closes_at=days(2))
    hold([], name="Final", entry="open", kept_to=year, starts_at=days(1))
    warnings = [f"You have no bot that will play in {name}" for name in ("Final", "Cup")]
    assert (told(ann), told(rival), told(cat)) == (warnings, warnings[1:], [])
    dismiss(ann, [notice.key for notice in notices_for(ann)])
    assert told(ann) == []
    change_ladder(cup, closes_at=days(1))
    assert told(ann) == warnings[1:]


def test_a_teams_entry_serves_every_member_and_a_ladders_top_needs_an_entry_there(year, ann, bob):
    cup = contest(kept_to=year)
    hold([], name="Final", entry="top", top=2, ladder=cup, kept_to=year, starts_at=days(2))
    assert len(told(bob)) == 2
    enter(cup, bot_of(team_of("Rooks", ann, bob)).bot)
    assert told(ann) == told(bob) == []


def test_a_deadline_is_warned_of_just_when_participation_says_that_nothing_will_play(db):
    cup, final = contest(), hold([], name="Final", entry="open", starts_at=days(1))
    outcomes = set()
    for number, (first, retired, second) in enumerate(
        [
            ("pending", False, None),
            ("ready", False, "rejected"),
            ("ready", True, None),
            ("ready", True, "pending"),
            ("rejected", False, None),
            ("rejected", False, "pending"),
        ]
    ):
        person = User.objects.create(username=f"p{number}")
        sent = upload(person)
        enter(cup, sent.bot), entrants.register(final, sent.bot, person)
        if first != "pending":
            conclude(sent, first, "")
        retire(sent.bot, retired)
        if second and (again := upload(person, text="# Again")) and second != "pending":
            conclude(again, second, "")
        parts = participations(person.bots.all())
        idle = {
            str(part.competition) for part in parts if part.state not in (State.ENTERED, State.VALIDATING)
        }
        warned = {notice.competition for notice in notices_for(person) if notice.kind == "deadline"}
        assert warned == idle, (first, retired, second)
        outcomes.add(len(idle))
    assert outcomes == {0, 2}


def test_an_owner_is_told_that_a_tournament_left_their_bot_out(ann, bob, cat):
    final = hold([], entry="open")
    for person in (ann, bob, cat):
        entrants.register(final, bot_of(person).bot, person)
    retire(cat.bots.get(), True)
    lifecycle.start(final)
    assert (told(ann), told(cat)) == ([], ["cat's was left out of Cup"])


def test_an_owner_is_told_when_staff_withdraw_their_bot_until_it_is_entered_again(ann, bob, staff):
    cup, final = contest(closes_at=days(9)), hold([], name="Final", entry="open")
    for person, withdrawer in ((ann, staff), (bob, bob)):
        enter(cup, bot := bot_of(person).bot)
        entrant = entrants.register(final, bot, person)
        for _ in range(2):
            browser_of(withdrawer).post("/ladders/cup/withdraw/", {"bot": bot.pk})
        script_of(withdrawer).delete(f"/api/v1/tournaments/{final.pk}/entrants/{entrant.pk}")
    assert (told(ann), told(bob)) == ([f"Staff withdrew ann's from {name}" for name in ("Final", "Cup")], [])
    assert "from Cup" in browser_of(ann).get("/ladders/cup/").text
    enter(cup, ann.bots.get()), entrants.register(final, ann.bots.get(), ann)
    assert told(ann) == []


def test_a_notice_costs_a_page_one_query_and_stays_text(ann):
    client = browser_of(ann)
    for number in range(5):
        submission = rejected(ann, f"bot{number}", f"# {number}", HOSTILE)
    client.get("/account/password/")
    with CaptureQueriesContext(connection) as made:
        page = client.get("/account/password/").text
    assert len(made) == 2  # Who is asking, and their notices.
    assert (page.count(escape(HOSTILE)), HOSTILE in page, "2 more" in page) == (5, False, True)
    assert "bot4 v1 was rejected" not in client.get(f"/submissions/{submission.pk}/").text


def test_dismissing_stores_only_ones_own_notices_and_leads_only_within_the_site(ann, bob):
    rejected(ann)
    key = notices_for(ann)[0].key
    sent = {"notice": [key, "x" * 500], "next": "//elsewhere.example/"}
    assert browser_of(bob).post("/account/notices/dismiss/", sent).url == "/"
    assert not Dismissal.objects.exists()
    for _ in range(2):
        assert browser_of(ann).post("/account/notices/dismiss/", sent | {"next": "/games/"}).url == "/games/"
    assert list(Dismissal.objects.values_list("person", "key")) == [(ann.pk, key)]


@pytest.mark.django_db(transaction=True)
def test_no_copy_of_a_watched_page_shows_a_notice_to_another_reader(ann, bob):
    contest(), rejected(ann)
    readers = [browser_of(ann), browser_of(bob), Client()]
    for path in ("/", "/ladders/", "/ladders/cup/") * 3:
        assert ["was rejected" in reader.get(path).text for reader in readers] == [True, False, False], path
    readers[0].post("/account/notices/dismiss/", {"notice": notices_for(ann)[0].key})
    assert "was rejected" not in readers[0].get("/ladders/cup/").text


def test_dismissing_a_notice_keeps_what_was_typed_on_the_page(live_server, page, ann):
    rejected(ann)
    session = browser_of(ann).cookies["sessionid"].value
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
    page.goto(f"{live_server.url}/teams/")
    page.fill("[name=name]", "The Rooks")
    page.click(".notice button")
    page.wait_for_selector(".notice", state="detached")
    assert (page.input_value("[name=name]"), told(ann)) == ("The Rooks", [])
