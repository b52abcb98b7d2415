"""Chooses a ladder's finalists after its deadline. Callers hold the ladder's lock."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta

from django.utils import timezone

from arena.ladders.models import Entry, Ladder, Rating
from arena.matches.models import Match
from arena.matches.queue import cancel
from arena.submissions.models import Submission

GRACE = timedelta(seconds=30)
"""An upload that arrived before the deadline has this long to reach the database on a busy site."""


def freeze(ladder: Ladder, deadline: datetime) -> None:
    """Fixes each entry's submission and gives it a fresh rating, once all timely uploads are validated."""
    if timezone.now() < deadline + GRACE:
        return
    entries = list(ladder.entries.filter(bot__owner__is_house=False).select_related("rating"))
    uploads = defaultdict(list)
    for submission in Submission.objects.filter(bot__in=[entry.bot_id for entry in entries]).defer("log"):
        uploads[submission.bot_id].append(submission)

    finalists = {
        entry: found[-1] for entry in entries if (found := candidates(entry, uploads[entry.bot_id], deadline))
    }
    if any(submission.status == Submission.Status.PENDING for submission in finalists.values()):
        return

    cancel(Match.objects.filter(pk__in=ladder.matches.filter(order=None).values("pk")))
    ladder.entries.update(rating=None)
    _admit(ladder, {entry: submission.pk for entry, submission in finalists.items()})
    ladder.update(frozen_at=timezone.now())


def candidates(entry: Entry, uploads: Iterable[Submission], deadline: datetime) -> list[Submission]:
    """Those of a bot's uploads that could play its finals, in the order chosen. The last to pass plays."""
    found = [
        each for each in uploads if each.received_at <= deadline and each.status not in Submission.OUT_OF_PLAY
    ]
    if entry.retired and not any(each.brings_back and each.chosen_at <= deadline for each in found):
        return []
    return sorted(found, key=lambda each: (_chosen_at(each, entry, deadline), each.pk))


def _chosen_at(submission: Submission, entry: Entry, deadline: datetime) -> datetime:
    """When the owner last chose it before the deadline. Choosing it again afterwards changes nothing."""
    playing = entry.rating and entry.rating.submission_id == submission.pk
    times = [submission.received_at, submission.chosen_at, entry.chosen_at if playing else None]
    return max(time for time in times if time and time <= deadline)


def call_house_if_needed(ladder: Ladder) -> None:
    """Adds house bots to the finals if there are fewer owners than seats."""
    finalists = ladder.entries.filter(Entry.PLAYABLE, bot__owner__is_house=False)
    if 0 < finalists.values("bot__owner").distinct().count() < ladder.seats:
        house = ladder.entries.filter(bot__owner__is_house=True, rating=None, retired=False).select_related(
            "bot"
        )
        _admit(ladder, {entry: entry.bot.current_id for entry in house if entry.bot.current_id})


def _admit(ladder: Ladder, finalists: dict[Entry, int]) -> None:
    fresh = (Rating(ladder=ladder, submission_id=pk, finals=True) for pk in finalists.values())
    for entry, rating in zip(finalists, Rating.objects.bulk_create(fresh), strict=True):
        entry.rating, entry.retired = rating, False
    Entry.objects.bulk_update(finalists, ["rating", "retired"])
