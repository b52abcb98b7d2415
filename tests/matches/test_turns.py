"""Shares take turns by worker time. The tests make time pass by moving the stored times back."""

import time
from collections import Counter
from datetime import timedelta
from importlib import import_module

import pytest
from django.db import connection
from django.db.models import F

from arena.matches import leases
from arena.matches.models import Match, Share, Stint
from arena.matches.queue import Priority, cancel, queue_deal
from arena.matches.shares import settle_shares
from arena.matches.terms import default_terms
from arena.matches.turns import owner_share
from arena.runner.programs import Programs
from arena.trials.challenges import challenge
from arena.trials.validation import validate_submissions
from engines import GAMES
from tests.cast import GAME, ready, upload
from tests.runner.scripted import source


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


def test_ladders_and_tournaments_together_keep_half_against_many_owners(queue):
    seconds = {"ladder": 10, "tournament": 10} | {f"owner{number}": 10 for number in range(12)}
    for share in seconds:
        queue(share, Priority.AWAITED if share.startswith("owner") else Priority.ROUTINE)
    used = play(26, **seconds)
    assert min(used["ladder"], used["tournament"]) >= 60
    assert set(used) == set(seconds)


def test_a_quick_challenge_does_not_wait_for_a_slow_ladder_match_before_each_of_its_own(queue):
    queue("ladder")
    queue("quick", Priority.AWAITED)
    assert play(12, ladder=50, quick=1) == {"ladder": 50, "quick": 11}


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


def test_an_owner_is_charged_for_a_build_and_for_sleeping(house_bots, owner, worker, monkeypatch):
    prepare = Programs.prepare

    def build_slowly(*arguments, **options):
        time.sleep(0.2)
        return prepare(*arguments, **options)

    monkeypatch.setattr(Programs, "prepare", build_slowly)
    upload(owner, text=source(start="time.sleep(0.5)"))
    validate_submissions()
    assert worker.play_next()
    settle_shares()
    assert Share.objects.get(name=owner_share(owner.pk)).lead >= 0.2 * GAMES[GAME].usual_players + 0.5


def test_a_worker_that_claims_locks_only_the_match_that_it_takes(queue):
    for share in "abc":
        queue(share, count=2)
    take()
    with connection.cursor() as cursor:
        cursor.execute("SELECT id FROM matches_match WHERE xmax <> 0 AND status = 'queued'")
        assert cursor.fetchall() == []


def test_a_queue_that_the_first_release_left_is_shared_among_its_owners(house_bots, owner, rival, queue):
    queue("")
    challenge(owner, ready(owner, "asker").pk, [ready(rival).pk])
    upload(rival, "fresh")
    validate_submissions()
    Match.objects.update(share="")
    with connection.cursor() as cursor:
        cursor.execute(import_module("arena.matches.migrations.0003_shares").GIVE_SHARES)
    assert set(Match.objects.values_list("purpose", "share")) == {
        ("test", "test"),
        ("challenge", owner_share(owner.pk)),
        ("validation", owner_share(rival.pk)),
    }
    assert [take()[1].purpose for _ in range(4)] == ["validation", "test", "challenge", "challenge"]
