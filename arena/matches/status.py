"""How the queue and the workers are doing. No query's cost grows with the number of finished matches."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, Min, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Now

from arena.matches.game_status import GameStatus, game_statuses
from arena.matches.models import FailedAttempt, Match, Worker
from arena.matches.queue import claimable
from arena.matches.workers import present_workers

NEWEST = 50_000
"""The rate is counted among this many of the newest matches. The queue is kept far shorter."""
FAILURE_WINDOW = timedelta(hours=1)


@dataclass(frozen=True)
class Status:
    workers: list[Worker]
    games: list[GameStatus]
    queued: int
    running: int
    set_aside: int
    longest_wait: timedelta
    """Among the matches that could be played now. Those of a paused tournament or game are left out."""
    finished_last_minute: int
    failures_last_hour: int

    @property
    def able_workers(self) -> int:
        return sum(not worker.trouble for worker in self.workers)


def current_status() -> Status:
    queued, running, failed = Match.Status.QUEUED, Match.Status.RUNNING, Match.Status.FAILED
    unfinished = Match.objects.filter(status__in=[queued, running, failed]).aggregate(
        queued=Count("pk", filter=Q(status=queued)),
        running=Count("pk", filter=Q(status=running)),
        set_aside=Count("pk", filter=Q(status=failed)),
    )
    newest = Match.objects.order_by("-pk").values_list("pk", flat=True).first() or 0
    just_finished = Match.objects.filter(pk__gt=newest - NEWEST, finished_at__gt=Now() - timedelta(minutes=1))
    workers = list(present_workers().order_by("name"))
    return Status(
        workers=workers,
        games=game_statuses(workers),
        longest_wait=claimable().aggregate(wait=Now() - Min("queued_at"))["wait"] or timedelta(0),
        finished_last_minute=just_finished.count(),
        failures_last_hour=recent_failures().count(),
        **unfinished,
    )


def recent_failures() -> QuerySet[FailedAttempt]:
    return FailedAttempt.objects.filter(failed_at__gt=Now() - FAILURE_WINDOW).order_by("-failed_at")


def set_aside() -> QuerySet[Match]:
    """The newest first, each with its last `error` and when it `failed_at`."""
    last = FailedAttempt.objects.filter(match=OuterRef("pk")).order_by("-pk")[:1]
    matches = Match.objects.filter(status=Match.Status.FAILED).order_by("-pk")
    return matches.annotate(
        error=Subquery(last.values("error")), failed_at=Subquery(last.values("failed_at"))
    )
