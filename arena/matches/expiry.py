"""Bots' private logs are deleted after BOTYARD_LOG_DAYS. Move logs never are."""

import time
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from arena.matches.models import Match, SeatLog
from engines.english import counted

BATCH = 200
PAUSE_SECONDS = 600


def why_gone(log: str | None, finished_at: datetime | None) -> str:
    """What to say in place of a log that is no longer kept, or else nothing. `log` is None if it has no row.

    An expired log looks the same as a silent bot's, so any missing log that is old enough has expired.
    """
    cutoff, days = _cutoff(), settings.BOTYARD_LOG_DAYS
    if not log and cutoff is not None and finished_at is not None and finished_at < cutoff:
        return f"This log has expired. The site keeps what bots print for {counted(days, 'day')}."
    return "This log was deleted to free storage, or with its account." if log == "" else ""


def seats_without_logs(match: Match) -> set[int]:
    """The seats whose logs are no longer kept."""
    logs = match.seats.values_list("number", "log__text")
    return {number for number, log in logs if why_gone(log, match.finished_at)}


def _cutoff() -> datetime | None:
    days = min(settings.BOTYARD_LOG_DAYS, 100_000)  # A larger number would overflow a date.
    return timezone.now() - timedelta(days=days) if days else None


class LogSweeper:
    """Reads only the logs with the lowest ids, which are about the oldest, so its cost never grows."""

    def __init__(self) -> None:
        self._quiet_until = 0.0

    def sweep(self) -> None:
        """One scheduler step. It deletes a batch in each pass until none is due, and then pauses."""
        cutoff = _cutoff()
        if cutoff is None or time.monotonic() < self._quiet_until:
            return
        first = SeatLog.objects.order_by("pk").values_list("pk", "seat__match__finished_at")[:BATCH]
        due = [pk for pk, finished_at in first if finished_at and finished_at < cutoff]
        SeatLog.objects.filter(pk__in=due).delete()
        if not due:
            self._quiet_until = time.monotonic() + PAUSE_SECONDS
