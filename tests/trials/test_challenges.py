import pytest

from arena.accounts import tokens
from arena.ladders.configuration import create_ladder
from arena.ladders.models import Rating
from arena.ladders.scheduling import advance_ladders
from arena.matches import leases
from arena.matches.models import Match
from arena.matches.queue import cancel
from arena.refusals import OverQuota, Refused
from arena.submissions.house import house_submission
from arena.submissions.uploads import set_retired
from arena.trials.challenges import challenge, challenges_left, matches_of, showings
from botyard.hosting.scheduler import schedule_once
from tests.cast import GAME, finish_next, random_record, ready, upload


def test_each_deal_is_played_from_every_seat_and_added_up(owner, rival):
    mine, theirs = ready(owner, "mine"), ready(rival, "theirs")
    made = challenge(owner, mine.pk, [theirs.pk, theirs.pk], deals=2)
    assert [showing.win_share for showing in showings(matches_of(made))] == [None] * 3
    while finish_next(faulted=[0]):
        pass

    seats = [match.seats.get(submission=mine) for match in matches_of(made)]
    assert sorted(seat.number for seat in seats) == [0, 0, 1, 1, 2, 2]
    first, *others = table = showings(matches_of(made))
    assert [showing.submission for showing in table] == [mine, theirs, theirs]
    assert (first.matches, first.faults, first.wins) == (6, 2, sum(seat.rank == 1 for seat in seats))
    assert first.mean_score == sum(seat.score for seat in seats) / 6
    assert first.wins + sum(showing.wins for showing in others) == 6


def test_a_challenge_takes_turns_with_ladder_matches_and_changes_no_rating(house_bots, owner):
    create_ladder(GAME, GAME, "Kyoto Protocol")
    mine = ready(owner)
    advance_ladders()
    assert Match.objects.filter(purpose="ladder").exists()
    made = challenge(owner, mine.pk, [house_submission(GAME, "random").pk] * 3)
    assert [leases.claim(["python"]).match_id == matches_of(made)[0].pk for _ in range(2)] == [True, False]
    leases.hand_back(leases.Attempt(matches_of(made)[0].pk, 1))
    cancel(Match.objects.filter(purpose="ladder"))
    assert [finish_next() for _ in range(4)] == matches_of(made)
    advance_ladders()
    assert set(Rating.objects.values_list("matches", flat=True)) == {0}


def test_an_author_may_meet_their_own_earlier_version_but_not_a_rivals(owner, rival):
    old, new, theirs = ready(owner, text="# 1"), ready(owner, text="# 2"), ready(rival)
    challenge(owner, new.pk, [old.pk])
    with pytest.raises(Refused, match=r"bot v1 no longer plays\. Choose bot v2"):
        challenge(rival, theirs.pk, [old.pk])


def test_what_cannot_be_played_is_refused_with_its_cause_and_costs_nothing(owner, rival):
    mine, theirs, pending = ready(owner).pk, ready(rival).pk, upload(owner, "waiting").pk
    elsewhere, retired = ready(rival, game="industrial-waste").pk, ready(rival, "gone")
    set_retired(retired.bot, True)
    for cause, asked in {
        "You have no submission": (theirs, [mine]),
        "waiting v1 is pending": (pending, [theirs]),
        "1 to 6 opponents, not 0": (mine, []),
        "1 to 6 opponents, not 7": (mine, [theirs] * 7),
        f"no submission {elsewhere} for Kyoto Protocol": (mine, [elsewhere]),
        "gone is retired": (mine, [retired.pk]),
        "1 to 5 deals": (mine, [theirs], 6),
    }.items():
        with pytest.raises(Refused, match=cause):
            challenge(owner, *asked)
    assert (Match.objects.count(), challenges_left(owner)) == (0, 20)


def test_the_quota_is_each_authors_own_and_spares_staff(owner, rival, staff, settings):
    settings.BOTYARD_CHALLENGES_PER_DAY = 1
    mine, theirs = ready(owner).pk, ready(rival).pk
    challenge(owner, mine, [theirs])
    with pytest.raises(OverQuota, match=r"1 challenge a day\. Try again in 24 hours"):
        challenge(owner, mine, [theirs])
    assert [challenges_left(user) for user in (owner, rival, staff)] == [0, 1, None]
    for _ in range(2):
        challenge(staff, mine, [theirs])
    assert Match.objects.count() == 6


def test_cancelling_keeps_what_was_played_and_is_safe_to_repeat(owner, rival, client):
    made = challenge(owner, ready(owner).pk, [ready(rival).pk], deals=2)
    finish_next()
    client.force_login(owner)
    assert "Cancel the challenge" in client.get(f"/challenges/{made.pk}/").text
    for _ in range(2):
        page = client.post(f"/challenges/{made.pk}/cancel/", follow=True).text
        assert "cancelled, with 1 of 4 played" in page
        assert "Cancel the challenge" not in page
    answer = client.get(f"/api/v1/challenges/{made.pk}").json()
    assert (answer["status"], answer["cancelled"], finish_next()) == ("finished", True, None)


def test_only_the_asker_cancels_through_the_api_and_a_running_result_is_dropped(owner, rival, client):
    made = challenge(owner, ready(owner).pk, [ready(rival).pk])
    running = leases.claim(["python"])

    def cancel_as(user):
        headers = {"Authorization": f"Bearer {tokens.issue(user)}"}
        return client.post(f"/api/v1/challenges/{made.pk}/cancel", headers=headers)

    assert cancel_as(rival).status_code == 403
    assert not Match.objects.filter(status="cancelled").exists()
    answer = cancel_as(owner).json()
    assert (answer["status"], answer["cancelled"]) == ("finished", True)
    assert not leases.finish(running, random_record(Match.objects.get(pk=running.match_id)))
    assert finish_next() is None


def test_retiring_a_bot_cancels_its_own_challenges_and_not_those_against_it(owner, rival):
    mine, theirs = ready(owner), ready(rival)
    own, against = challenge(owner, mine.pk, [theirs.pk]), challenge(rival, theirs.pk, [mine.pk])
    set_retired(mine.bot, True)
    schedule_once()
    assert [{m.status for m in matches_of(each)} for each in (own, against)] == [{"cancelled"}, {"queued"}]
