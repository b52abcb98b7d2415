from datetime import timedelta

import pytest
from django.utils import timezone

from arena.ladders.configuration import create_ladder, install_default_ladders
from arena.ladders.deadlines import reopen
from arena.ladders.entries import follow_bots
from arena.ladders.models import Ladder, Rating
from arena.participation import participations
from arena.refusals import Refused
from arena.submissions import uploads
from arena.submissions.models import Submission
from arena.tournaments import entrants, lifecycle
from arena.tournaments.models import Tournament
from arena.tournaments.progress import progress
from arena.tournaments.scheduling import advance_tournaments
from arena.tournaments.standings import entrants_of
from tests.cast import GAME, ready, upload
from tests.tournaments.event import field, hold, play_out

pytestmark = pytest.mark.usefixtures("house_bots")
HOUR = timedelta(hours=1)


def seeds(tournament):
    return [str(entrant.submission) for entrant in entrants_of(tournament)]


def rate(**mus):
    install_default_ladders()
    follow_bots()
    for name, mu in mus.items():
        Rating.objects.filter(submission__bot__name=name).update(mu=mu, sigma=1, matches=10, cpu_ms=100)


def pass_deadline(tournament):
    """Moves the deadline, and every upload so far, into the past."""
    tournament.update(starts_at=timezone.now() - HOUR / 60)
    for submission in Submission.objects.all():
        submission.received_at -= HOUR
        submission.chosen_at -= HOUR
        submission.save()


def test_seeds_come_from_the_ladder_and_the_unrated_follow_in_the_order_given():
    b1, b2, b3, b4 = field(4)
    rate(b1=10, b3=30)
    assert seeds(hold([b4, b1, b2, b3], "knockout")) == ["b3 v1", "b1 v1", "b4 v1", "b2 v1"]


def test_the_top_of_a_ladder_is_taken_at_the_start_without_house_or_benched_bots():
    field(4)
    install_default_ladders()
    tournament = hold([], entry="top", top=2, starts_at=timezone.now() + HOUR)
    rate(b1=20, b2=30, b3=40, b4=10, expert=50)
    Rating.objects.filter(submission__bot__name="b3").update(benched="It keeps faulting.")
    assert not advance_tournaments()

    pass_deadline(tournament)
    assert advance_tournaments()
    assert seeds(tournament) == ["b2 v1", "b1 v1"]


@pytest.mark.parametrize(("it_plays", "expected"), [(True, ["b3 v1", "b2 v1"]), (False, ["b2 v1", "b1 v1"])])
def test_the_top_of_a_ladder_waits_for_a_first_match_and_never_takes_a_bot_without_one(it_plays, expected):
    field(3)
    rate(b1=3, b2=4)  # Both are below the starting estimate of b3.
    tournament = hold([], entry="top", top=2)
    pass_deadline(tournament)
    assert not advance_tournaments()
    assert "has yet to play its first match" in progress(tournament).obstacle
    if it_plays:
        rate(b3=40)
    else:
        tournament.update(starts_at=timezone.now() - entrants.LONGEST_WAIT)
    assert advance_tournaments()
    assert seeds(tournament) == expected


def test_each_bot_is_told_whether_it_is_qualifying_until_the_top_is_taken(client):
    bots = [each.bot for each in field(5)]
    rate(b1=30, b2=20, b3=10, b4=40)
    Rating.objects.filter(submission__bot__name="b4").update(benched="It keeps faulting.")
    tournament = hold([], entry="top", top=2, starts_at=timezone.now() + HOUR)
    told = [part for part in participations(bots) if part.competition == tournament]
    assert [part.state for part in told] == ["qualifying"] * 2 + ["not_qualifying"] * 3
    for part, words in zip(told[1:], ["v1 is among", "not among", "cannot qualify", "no rank"], strict=True):
        assert words in part.reason
    client.force_login(bots[2].owner)
    page = client.get(tournament.get_absolute_url())
    assert [str(each) for each in page.context["qualifying"]] == ["b1 v1", "b2 v1"]
    assert (told[2].reason in page.text, "/withdraw/" in page.text) == (True, False)

    rate(b5=1)
    lifecycle.start(tournament)
    assert [(part.bot, part.state) for part in participations(bots, tournament)] == [
        (bot, "entered") for bot in bots[:2]
    ]


def test_the_top_of_a_closed_ladder_waits_for_its_finals():
    ladder = create_ladder(GAME, "term", "Term", closes_at=timezone.now() - HOUR, bank_ms=777)
    tournament = hold([], entry="top", top=2, ladder=ladder, starts_at=timezone.now() + HOUR)
    pass_deadline(tournament)
    assert not advance_tournaments()
    assert tournament.clock.bank_ms == 777


@pytest.mark.parametrize("entry", ["top", "chosen"])
def test_neither_the_field_nor_the_seeds_are_taken_from_ratings_that_are_being_rebuilt(entry):
    bots = field(3)
    rate(b1=10, b2=20, b3=5)
    Ladder.objects.update(numbered=1)
    tournament = hold([], entry="top", top=3) if entry == "top" else hold(bots)
    pass_deadline(tournament)
    assert not advance_tournaments()
    assert "being worked out again" in progress(tournament).obstacle
    rate(b3=30), Ladder.objects.update(rated=1)
    assert advance_tournaments()
    assert seeds(tournament) == ["b3 v1", "b2 v1", "b1 v1"]


def test_a_rebuild_that_begins_while_the_top_is_being_read_undoes_the_start(monkeypatch):
    field(2), rate(b1=10, b2=20)
    read = entrants.ladder_top
    monkeypatch.setattr(entrants, "ladder_top", lambda each: Ladder.objects.update(numbered=1) and read(each))
    tournament = hold([], entry="top", top=2)
    assert (tournament.status, seeds(tournament)) == ("scheduled", [])


def test_the_top_of_a_reopened_ladder_waits_for_its_new_finals():
    ladder = create_ladder(GAME, "term", "Term", closes_at=timezone.now() - HOUR)
    tournament = hold([], entry="top", top=2, ladder=ladder)
    reopen(ladder, timezone.now() + HOUR, "A slip.")
    pass_deadline(tournament)
    assert not advance_tournaments()


def test_a_second_bot_that_staff_add_removes_none_unless_they_enter_it_instead(client, owner, staff):
    tournament = hold([], entry="open")
    client.force_login(staff)

    def add(user, name, **more):
        data = {"bot": ready(user, name).bot_id, **more}
        return client.post(f"/tournaments/{tournament.pk}/register/", data, follow=True).text

    add(owner, "a"), add(owner, "b"), add(staff, "c"), add(staff, "d")
    assert [each.bot.name for each in entrants_of(tournament)] == list("abcd")
    assert "e is entered in place of c, d." in add(staff, "e", instead="")
    assert [each.bot.name for each in entrants_of(tournament)] == list("abe")


def test_a_start_in_the_past_is_refused_when_creating_and_when_moving(client, staff):
    tournament, past = hold([], entry="open"), {"starts_at": "2020-01-02T10:00"}
    client.force_login(staff)
    new = {"name": "Open", "format": "swiss", "deals": 1, "seats": 2, "entry": "open"}
    assert "AM or PM" in client.post(f"/tournaments/new/{GAME}/", new | past).text
    assert "AM or PM" in client.post(f"/tournaments/{tournament.pk}/manage/", past).text
    assert list(Tournament.objects.values_list("starts_at", flat=True)) == [None]


def test_an_upload_before_the_deadline_plays_even_if_validated_after_and_a_later_one_does_not(owner, rival):
    tournament = hold([], entry="open", starts_at=timezone.now() + HOUR)
    entrants.register(tournament, ready(owner, "a").bot, owner)
    entrants.register(tournament, ready(rival, "b").bot, rival)
    in_time = upload(owner, "a", "# second")
    pass_deadline(tournament)
    ready(rival, "b", "# too late")
    with pytest.raises(Refused, match="not open for registration"):
        entrants.register(tournament, ready(rival, "c").bot, rival)
    assert not advance_tournaments()

    uploads.conclude(in_time, Submission.Status.READY, "It passed.")
    advance_tournaments()
    ready(owner, "a", "# after the start")
    play_out(tournament)
    assert seeds(tournament) == ["a v2", "b v1"]


def test_starting_by_hand_closes_registration_and_waits_for_an_upload_that_is_pending(client, owner, rival):
    tournament = hold(field(2), entry="open")
    pending = upload(owner)
    entrants.register(tournament, pending.bot, owner)
    lifecycle.start(tournament)
    assert "Play begins once the last uploads" in client.get(tournament.get_absolute_url()).text
    with pytest.raises(Refused, match="not open for registration"):
        entrants.register(tournament, ready(rival).bot, rival)

    uploads.conclude(pending, Submission.Status.READY, "It passed.")
    pass_deadline(tournament)
    assert play_out(tournament).keys() == {"b1", "b2", "bot"}


def test_an_owner_has_one_place_and_can_give_it_up(owner):
    tournament = hold([], entry="open")
    first, second = ready(owner, "first").bot, ready(owner, "second").bot
    for bot in (first, second, second):
        entrant = entrants.register(tournament, bot, owner)
    assert [each.bot for each in entrants_of(tournament)] == [second]
    entrants.withdraw(entrant)
    assert entrants_of(tournament) == []


def test_only_staff_add_to_a_chosen_field_and_only_bots_of_its_game(owner, staff):
    tournament = hold(field(2), starts_at=timezone.now() + HOUR)
    bot = ready(owner).bot
    with pytest.raises(Refused, match="not open for registration"):
        entrants.register(tournament, bot, owner)
    with pytest.raises(Refused, match="does not play Kyoto Protocol"):
        entrants.register(tournament, ready(owner, game="stinky-business").bot, staff)
    entrants.register(tournament, bot, staff)
    lifecycle.start(tournament)
    assert seeds(tournament) == ["b1 v1", "b2 v1", "bot v1"]


def test_too_few_entrants_refuse_a_start_by_hand_and_cancel_a_scheduled_one(owner):
    tournament = hold([], entry="open", starts_at=timezone.now() + HOUR)
    entrants.register(tournament, ready(owner).bot, owner)
    with pytest.raises(Refused, match="needs two entrants"):
        lifecycle.start(tournament)
    assert tournament.entrants.get().submission is None

    pass_deadline(tournament)
    advance_tournaments()
    tournament.refresh_from_db()
    assert tournament.status == "cancelled"
    assert "this has 1" in tournament.note


def test_going_back_counts_before_the_deadline_and_not_after(owner, rival):
    tournament = hold([], entry="open", starts_at=timezone.now() + HOUR)
    early, late = ready(owner, "a"), ready(rival, "b")
    for first in (early, late):
        ready(first.owner, first.bot.name, "# second")
        entrants.register(tournament, first.bot, first.owner)
    uploads.go_back_to(early)
    pass_deadline(tournament)
    uploads.go_back_to(late)
    assert advance_tournaments()
    assert seeds(tournament) == ["a v1", "b v2"]
