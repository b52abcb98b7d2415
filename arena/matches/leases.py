"""A worker's hold on a match. Every step is one conditional update, so a late or second one changes nothing.

All times are the database's: the workers' clocks need not agree.
"""

import logging
from collections.abc import Collection
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from arena.matches.models import FailedAttempt, Match
from arena.matches.queue import claimable
from arena.matches.records import store_record
from engines import Json

LEASE = timedelta(seconds=30)
MOST_ATTEMPTS = 5

logger = logging.getLogger(__name__)


class Attempt(NamedTuple):
    match_id: int
    number: int

    def still_held(self) -> QuerySet[Match]:
        return Match.objects.filter(pk=self.match_id, attempts=self.number, status=Match.Status.RUNNING)


@transaction.atomic
def claim(languages: Collection[str]) -> Attempt | None:
    """Takes the first match in the queue that needs no other language."""
    playable = claimable().filter(languages__contained_by=list(languages)).order_by("priority", "pk")
    found = playable.select_for_update(skip_locked=True, no_key=True).values_list("pk", "attempts").first()
    if found is None:
        return None
    attempt = Attempt(found[0], found[1] + 1)
    Match.objects.filter(pk=attempt.match_id).update(
        status=Match.Status.RUNNING, attempts=attempt.number, held_until=Now() + LEASE
    )
    return attempt


def renew(attempt: Attempt) -> bool:
    return bool(attempt.still_held().update(held_until=Now() + LEASE))


@transaction.atomic
def finish(attempt: Attempt, record: Json) -> bool:
    """Stores the result, unless the attempt has lost its lease."""
    has_fault = any(seat["fault"] for seat in record["seats"])
    held = attempt.still_held().update(
        status=Match.Status.FINISHED, finished_at=Now(), held_until=None, has_fault=has_fault
    )
    if held:
        store_record(attempt.match_id, record)
    return bool(held)


def give_up(attempt: Attempt, error: str) -> bool:
    """Puts the match back, to wait longer each time. After too many failures it is set aside for staff."""
    return _release(attempt.still_held(), attempt, error)


def release_expired() -> int:
    expired = Match.objects.filter(status=Match.Status.RUNNING, held_until__lt=Now())
    error = "The lease expired: the worker was stopped, stalled or cut off."
    attempts = [Attempt(*row) for row in expired.values_list("pk", "attempts")]
    return sum(_release(attempt.still_held() & expired, attempt, error) for attempt in attempts)


@transaction.atomic
def _release(held: QuerySet[Match], attempt: Attempt, error: str) -> bool:
    failures = FailedAttempt.objects.filter(match=attempt.match_id).count() + 1
    if failures >= MOST_ATTEMPTS:
        released = held.update(status=Match.Status.FAILED, held_until=None)
    else:
        pause = timedelta(seconds=3 ** (failures - 1) - 1)
        released = held.update(status=Match.Status.QUEUED, held_until=Now() + pause)
    if released:
        FailedAttempt.objects.create(match_id=attempt.match_id, error=error.replace("\0", ""))
        logger.warning("Match %d, attempt %d: %s", attempt.match_id, attempt.number, error)
    return bool(released)


def try_again(matches: QuerySet[Match]) -> int:
    """Gives matches that were set aside one more attempt."""
    return matches.filter(status=Match.Status.FAILED).update(status=Match.Status.QUEUED)
