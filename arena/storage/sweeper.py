"""The scheduler's step that keeps logs within each quota, and erases deleted uploads."""

import time

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from arena.accounts.models import User
from arena.ladders.models import Entry
from arena.live.models import LiveMatch, LiveSeat
from arena.matches.models import Match, Seat, SeatLog
from arena.storage.freeing import NOT_OVER
from arena.storage.logs import delete_logs
from arena.submissions.models import Source, Submission
from arena.submissions.quotas import Size, storage_limit, upload_bytes
from arena.tournaments.models import Entrant

PAUSE_SECONDS = 60
OWNERS_A_PASS = 5
LOGS_LOOKED_BACK = 1000
"""Matches end out of order, so a new log may have a lower id than the last that was seen."""


class StorageSweeper:
    def __init__(self) -> None:
        self._quiet_until = 0.0
        self._last_log = self._last_upload = 0
        self._grown: set[int] = set()
        self._unneeded: set[str] = set()

    def sweep(self) -> None:
        """Once a minute it finds the owners who store more than before. Each pass then trims a few."""
        if not self._grown and time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + PAUSE_SECONDS
            self._erase_sources()
            self._grown = self._owners_with_more()
        turn = set(sorted(self._grown)[:OWNERS_A_PASS])
        self._grown = self._grown - turn
        for owner in User.objects.filter(pk__in=turn):
            if owner.deleted_at:  # A match was starting just as the account was deleted.
                delete_logs(owner)
            elif limit := storage_limit(owner):
                delete_logs(owner, keep=limit - upload_bytes(owner))

    def _owners_with_more(self) -> set[int]:
        logs = SeatLog.objects.filter(pk__gt=self._last_log - LOGS_LOOKED_BACK)
        uploads = Submission.objects.filter(pk__gt=self._last_upload)
        by_log = dict(logs.values_list("seat__submission__owner").annotate(Max("pk")))
        by_upload = dict(uploads.values_list("owner").annotate(Max("pk")))
        self._last_log = max([self._last_log, *by_log.values()])
        self._last_upload = max([self._last_upload, *by_upload.values()])
        return {*by_log, *by_upload}

    def _erase_sources(self) -> None:
        """Erases the sources that nothing needs now, and that nothing needed a minute ago either.

        A challenge or a tournament may have been taking a submission just as its owner deleted it.
        """
        earlier, self._unneeded = self._unneeded, set(unneeded_sources().values_list("pk", flat=True))
        for content_hash in earlier & self._unneeded:
            with transaction.atomic():
                # An upload of the same files locks this row, so ask again once it is held.
                source = Source.objects.filter(pk=content_hash).only("pk")
                if source.select_for_update(no_key=True, skip_locked=True):
                    unneeded_sources().filter(pk=content_hash).update(archive=b"")


def unneeded_sources() -> QuerySet[Source]:
    deleted = Submission.objects.filter(status=Submission.Status.DELETED)
    unplayed = (*Match.OPEN, Match.Status.FAILED)  # Staff can try a failed match again.
    has_owner = Q(bot__owner__deleted_at=None)
    needs = (
        Submission.objects.filter(source=OuterRef("pk")).exclude(status=Submission.Status.DELETED),
        Seat.objects.filter(submission__source=OuterRef("pk"), match__status__in=unplayed),
        LiveSeat.objects.filter(submission__source=OuterRef("pk"), live__status=LiveMatch.Status.PLAYING),
        Entry.objects.filter(has_owner, rating__submission__source=OuterRef("pk")),
        Entrant.objects.filter(has_owner, submission__source=OuterRef("pk"), tournament__status__in=NOT_OVER),
    )
    sources = Source.objects.alias(size=Size("archive")).filter(pk__in=deleted.values("source"), size__gt=0)
    return sources.filter(*(~Exists(need) for need in needs))
