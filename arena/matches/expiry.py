"""Bots' private logs are deleted after BOTYARD_LOG_DAYS. Move logs never are."""

import time
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from arena.matches.models import SeatLog

BATCH = 200
PAUSE_SECONDS = 600


def has_expired(log: str | None, finished_at: datetime | None) -> bool:
    """A deleted log leaves no trace, so a silent seat's counts as expired too, once it is as old."""
    cutoff = _cutoff()
    return not log and cutoff is not None and finished_at is not None and finished_at < cutoff


def notice() -> str:
    days = settings.BOTYARD_LOG_DAYS
    return f"This log has expired. The site keeps what bots print for {days} day{'s' * (days != 1)}."


def _cutoff() -> datetime | None:
    days = min(settings.BOTYARD_LOG_DAYS, 100_000)  # Dates go back only so far.
    return timezone.now() - timedelta(days=days) if days else None


class LogSweeper:
    """Looks only at the first logs by seat, which is nearly by age, so its cost never grows."""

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
