"""A match is finished exactly once, whatever happens to the workers."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from arena.matches import leases
from arena.matches.models import Match, MoveLog
from arena.matches.queue import Priority, cancel, place_in_queue, queue_deal
from arena.matches.terms import default_terms
from engines import GAMES
from tests.cast import GAME, random_record, ready

PYTHON = ["python"]


@pytest.fixture
def queue(owner):
    lineup = [ready(owner, name) for name in "abc"]
    return lambda **options: queue_deal(default_terms(GAMES[GAME]), lineup, "test", **options)


@pytest.fixture
def match(queue):
    return queue(rotate=False)[0]


def let_time_pass():
    Match.objects.exclude(held_until=None).update(held_until=timezone.now() - timedelta(hours=1))


def status():
    return Match.objects.get().status


def test_a_deal_is_rotated_through_the_seats_from_a_random_seating(queue):
    deals = [queue() for _ in range(20)]
    for matches in deals:
        seatings = [[seat.submission.bot.name for seat in match.seats.all()] for match in matches]
        assert [sorted(seat) for seat in zip(*seatings, strict=True)] == [list("abc")] * 3
        assert len({match.deal for match in matches}) == 1
    assert len({matches[0].deal.seed for matches in deals}) == 20
    assert len({matches[0].seats.get(number=0).entrant for matches in deals}) > 1


def test_matches_are_claimed_by_priority_then_age_and_only_in_a_workers_languages(queue):
    routine, urgent = queue(), queue(priority=Priority.URGENT, rotate=False)
    assert [place_in_queue(match) for match in urgent + routine] == [0, 1, 2, 3]
    assert leases.claim(["rust"]) is None
    assert [leases.claim(PYTHON).match_id for _ in range(4)] == [match.pk for match in urgent + routine]
    assert leases.claim(PYTHON) is None


@pytest.mark.django_db(transaction=True)
def test_workers_claiming_together_never_get_the_same_match(queue):
    queued = [match.pk for _ in range(10) for match in queue()]

    def drain(_):
        claimed = [attempt.match_id for attempt in iter(lambda: leases.claim(PYTHON), None)]
        connection.close()
        return claimed

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pk for claimed in pool.map(drain, range(4)) for pk in claimed) == queued


def test_a_second_result_changes_nothing(match):
    attempt = leases.claim(PYTHON)
    assert leases.finish(attempt, random_record(match))
    assert not leases.finish(attempt, random_record(match, faulted=[0]))
    assert not leases.give_up(attempt, "too late")
    assert (status(), match.seats.exclude(fault="").count()) == ("finished", 0)


def test_an_expired_lease_puts_the_match_back_and_its_late_result_is_dropped(match):
    stalled = leases.claim(PYTHON)
    assert leases.release_expired() == 0
    let_time_pass()
    assert leases.release_expired() == 1
    fresh = leases.claim(PYTHON)
    assert not leases.renew(stalled)
    assert not leases.finish(stalled, random_record(match))
    assert not MoveLog.objects.exists()
    assert leases.finish(fresh, random_record(match))


def test_a_renewed_lease_does_not_expire(match):
    attempt = leases.claim(PYTHON)
    let_time_pass()
    assert leases.renew(attempt)
    assert (leases.release_expired(), status()) == (0, "running")


def test_a_match_that_keeps_failing_waits_and_is_then_set_aside_with_its_errors(match):
    for number in range(leases.MOST_ATTEMPTS):
        assert (leases.claim(PYTHON) is None) if number > 1 else status() == "queued"
        let_time_pass()
        leases.give_up(leases.claim(PYTHON), f"error {number}\0")
    assert (status(), leases.claim(PYTHON)) == ("failed", None)
    assert [str(failure) for failure in match.failed_attempts.order_by("pk")][-1] == "error 4"
    assert leases.try_again(Match.objects.all()) == 1
    assert leases.finish(leases.claim(PYTHON), random_record(match))


def test_a_cancelled_match_takes_no_result_and_a_finished_one_cannot_be_cancelled(queue):
    first, second, _ = queue()
    leases.finish(leases.claim(PYTHON), random_record(first))
    running = leases.claim(PYTHON)
    assert cancel(Match.objects.all()) == 2
    assert not leases.finish(running, random_record(second))
