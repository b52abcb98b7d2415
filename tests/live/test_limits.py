"""Who may start what, how many matches may be open, and for how long."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from arena.accounts.rate_limits import Throttled
from arena.live import limits, playing
from arena.live.models import LiveMatch, LiveWorker
from arena.live.opponents import opponents_offered
from arena.live.players import Player, seat_of
from arena.live.queries import find, open_matches_of
from arena.live.showing import state_for
from arena.live.starting import start, start_from
from arena.refusals import OverQuota, Refused
from arena.storage.freeing import delete_upload
from arena.storage.sweeper import unneeded_sources
from tests.cast import GAME, ready
from tests.live.scenes import play_randomly


def guest(number=0, address="192.0.2.1"):
    return Player(visitor=f"key {number}", address=address)


def idle_for(time, *matches):
    LiveMatch.objects.filter(pk__in=[each.pk for each in matches]).update(moved_at=F("moved_at") - time)


def test_a_visitor_plays_only_house_bots_and_keeps_the_seat_on_logging_in(ann):
    theirs = ready(ann.user)
    live = start(guest(), GAME, seat=2)
    assert [seat.name for seat in live.seats.all()] == ["greedy", "greedy", "Guest", "greedy"]
    assert [seat_of(live, each) for each in (Player(ann.user, "key 0"), guest(1), Player())] == [
        2,
        None,
        None,
    ]
    assert theirs in set(opponents_offered(ann, GAME)) - set(opponents_offered(guest(), GAME))
    match = play_randomly(start(ann, GAME, [theirs.pk], seat=0)).match
    for attempt in (
        lambda: start(guest(), GAME, [theirs.pk]),
        lambda: start(guest(), GAME, [None]),
        lambda: start_from(guest(), match.pk, 0, seat=0),
    ):
        with pytest.raises(Refused, match="Log in to"):
            attempt()


def test_only_its_owner_may_choose_a_submission_that_is_not_current(ann, bob):
    old, _ = ready(ann.user, "bot", "# one"), ready(ann.user, "bot", "# two")
    with pytest.raises(Refused, match="bot v1 no longer plays"):
        start(bob, GAME, [old.pk])
    live = start(ann, GAME, [old.pk])
    delete_upload(old)
    assert not unneeded_sources().exists()
    playing.leave(ann, live.pk)
    assert unneeded_sources().get().pk == old.source_id


def test_visitors_are_throttled_by_their_address_and_users_by_their_account(ann, settings):
    settings.BOTYARD_LIVE_STARTS_PER_HOUR = 2
    start(guest(0), GAME), start(guest(1), GAME)
    with pytest.raises(Throttled, match="from your network"):
        start(guest(2), GAME)
    start(guest(2, "192.0.2.2"), GAME), start(ann, GAME), start(ann, GAME)
    with pytest.raises(Throttled, match="You have started too many"):
        start(ann, GAME)


def test_a_person_at_their_limit_can_neither_start_nor_join_until_they_leave_one(ann, bob, settings):
    settings.BOTYARD_LIVE_PER_PERSON = 2
    first, second = start(ann, GAME), start(ann, GAME)
    friendly = start(bob, GAME, [None], seat=0)
    invitation = friendly.seats.get(number=1).invitation
    for attempt in (lambda: start(ann, GAME), lambda: playing.join(ann, friendly.pk, invitation)):
        with pytest.raises(OverQuota, match="You have 2 live matches open"):
            attempt()
    playing.leave(ann, first.pk)
    playing.join(ann, friendly.pk, invitation)
    assert list(open_matches_of(ann)) == [friendly, second]


def test_visitors_fill_at_most_half_the_site_and_their_sleepers_give_way(ann, settings):
    settings.BOTYARD_LIVE_PER_SITE = 4
    oldest, other = start(guest(0), GAME), start(guest(1), GAME)
    with pytest.raises(OverQuota, match="Try again later, or log in"):
        start(guest(2), GAME)
    start(ann, GAME), start(ann, GAME)
    with pytest.raises(OverQuota, match="as many live matches as it can take"):
        start(ann, GAME)
    idle_for(limits.SLEEP_AFTER * 2, oldest, other)
    start(ann, GAME)
    assert [find(each.pk).status for each in (oldest, other)] == ["abandoned", "playing"]


def test_idle_matches_are_abandoned_and_a_visitors_sooner(ann):
    matches = [start(ann, GAME), start(guest(), GAME)]
    statuses = []
    for time in (timedelta(hours=23), timedelta(hours=2), timedelta(days=6)):
        idle_for(time, *matches)
        limits.abandon_idle_matches()
        statuses.append([find(each.pk).status for each in matches])
    assert statuses == [["playing", "playing"], ["playing", "abandoned"], ["abandoned", "abandoned"]]
    state = state_for(find(matches[0].pk), ann)
    assert (state["legal"], state["notice"]) == ([], "Nobody made a move for too long.")


@pytest.mark.parametrize(
    ("change", "notice"),
    [
        ({"backend": 0}, "live worker is not running"),
        ({"seen_at": timezone.now() - timedelta(minutes=1)}, "live worker is not running"),
        ({"games": {}}, "No live worker has this match's game"),
    ],
)
def test_a_match_says_so_when_no_worker_can_play_it(change, notice, ann, greedy, live_worker):
    live = start(ann, GAME, [greedy], seat=1)
    live = play_randomly(live, until=lambda live: live.waiting_for is None)
    assert state_for(live, ann)["notice"] == ""
    LiveWorker.objects.update(**change)
    assert notice in state_for(live, ann)["notice"]
