"""Shares take turns by worker time. The tests make time pass by moving the stored times back."""

from collections import Counter
from datetime import timedelta

import pytest
from django.db.models import F

from arena.matches import leases
from arena.matches.models import Match, Share, Stint
from arena.matches.queue import Priority, cancel, queue_deal
from arena.matches.shares import settle_shares
from arena.matches.terms import default_terms
from engines import GAMES
from tests.cast import GAME, ready


@pytest.fixture
def queue(owner):
    lineup, terms = [ready(owner)] * 2, default_terms(GAMES[GAME])

    def queue(share, priority=Priority.ROUTINE, count=1):
        return [queue_deal(terms, lineup, "test", priority, False, share)[0] for _ in range(count)]

    return queue


def take():
    attempt = leases.claim(["python"])
    return attempt, Match.objects.get(pk=attempt.match_id)


def wait(seconds):
    Stint.objects.update(started_at=F("started_at") - timedelta(seconds=seconds))
    Share.objects.update(used_at=F("used_at") - timedelta(seconds=seconds))


def play(turns, **seconds):
    """One worker's turns. Each match goes back in the queue, so that every share stays waiting."""
    used = Counter()
    for _ in range(turns):
        attempt, match = take()
        wait(seconds[match.share])
        used[match.share] += seconds[match.share]
        leases.hand_back(attempt)
        settle_shares()
    return used


def test_a_newcomer_waits_only_for_what_is_running_and_the_newest_upload_goes_first(queue):
    queue("ladder")
    uploads = queue("eager", Priority.URGENT, 6)
    assert take()[1] == uploads[-1]
    first, second = queue("first", Priority.URGENT) + queue("second", Priority.URGENT)
    assert [take()[1] for _ in range(2)] == [first, second]
    assert take()[1].share == "ladder"


def test_ladders_keep_half_of_one_worker_however_long_they_had_it_alone(queue):
    queue("ladder")
    play(3, ladder=1000)
    queue("sleeper", Priority.AWAITED)
    queue("other", Priority.AWAITED)
    used = play(36, ladder=20, sleeper=80, other=20)
    assert abs(used["ladder"] - used["sleeper"] - used["other"]) <= 80
    assert abs(used["sleeper"] - used["other"]) <= 80


def test_owners_hold_at_most_half_of_many_workers(queue):
    queue("ladder", count=6)
    queue("sleeper", Priority.AWAITED, 6)
    assert sum(take()[1].share == "sleeper" for _ in range(6)) in (1, 2, 3)


def test_a_slow_ladder_gets_no_more_time_than_a_quick_one_that_starts_later(queue):
    queue("slow")
    play(3, slow=80)
    queue("quick")
    used = play(27, slow=80, quick=10)
    assert abs(used["slow"] - used["quick"]) <= 80


def test_a_cancelled_match_is_charged_until_its_worker_lets_go(queue):
    queue("sleeper", Priority.AWAITED)
    attempt, _ = take()
    cancel(Match.objects.all())
    wait(50)
    assert not leases.give_up(attempt, "The host failed.")
    settle_shares()
    assert Share.objects.get(name="sleeper").lead == pytest.approx(50, abs=5)
    assert not Stint.objects.exists()
