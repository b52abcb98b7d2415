"""/metrics, in Prometheus's text format. Each figure is the whole site's, so scrape one web host."""

from collections import Counter
from collections.abc import Mapping

from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from arena.accounts import tokens
from arena.api.errors import error
from arena.live import queries as live
from arena.live.models import playing
from arena.matches.status import Status, current_status
from arena.sandbox import Confinement
from botyard.hosting.monitoring.server import Server, server_facts


@never_cache
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    user = tokens.holder_of(secret.strip()) if scheme.lower() == "bearer" else None
    if user is None:
        return error(401, "This needs a staff token: send `Authorization: Bearer <token>`.")
    if not user.is_staff:
        return error(403, "Only staff may do that.")
    text = _exposition(current_status(), server_facts())
    return HttpResponse(text, content_type="text/plain; version=0.0.4; charset=utf-8")


def _exposition(status: Status, server: Server) -> str:
    # Every kind is given, even at 0: an alert cannot compare a series that is absent.
    by_kind = Counter(worker.confinement for worker in status.workers)
    workers = {f'{{sandbox="{kind.value}"}}': by_kind[kind.value] for kind in Confinement}
    failing_games = sum(game.is_failing for game in status.games)
    paused_games = sum(game.paused_until is not None for game in status.games)
    gauges: list[tuple[str, str, float | Mapping[str, float] | None]] = [
        ("scheduler_up", "1 if a scheduler is at work.", int(server.scheduler_alive)),
        ("workers", "Worker processes present, by kind of sandbox.", workers),
        ("workers_able", "Those whose host can play a match.", status.able_workers),
        ("live_workers", "Live workers present.", live.present_workers().count()),
        ("live_matches", "Live matches that are open, awake or asleep.", playing().count()),
        ("matches_queued", "Matches waiting for a worker.", status.queued),
        ("queue_age_seconds", "How long the oldest has waited.", status.longest_wait.total_seconds()),
        ("matches_running", "Matches being played.", status.running),
        ("matches_set_aside", "Matches that failed too often, and wait for staff.", status.set_aside),
        ("matches_recently_finished", "Matches finished in the last minute.", status.finished_last_minute),
        ("recent_host_failures", "Attempts that failed in the last hour.", status.failures_last_hour),
        ("games_failing", "Games with a problem on the status page.", failing_games),
        ("games_paused", "Games paused after failing in a match.", paused_games),
        ("database_bytes", "The size of the database.", server.database_bytes),
        ("disk_free_bytes", "Room left for the embedded Postgres.", server.free_bytes),
    ]
    return "".join(
        _gauge(f"botyard_{name}", about, value) for name, about, value in gauges if value is not None
    )


def _gauge(name: str, about: str, value: float | Mapping[str, float]) -> str:
    samples = value if isinstance(value, Mapping) else {"": value}
    lines = "".join(f"{name}{labels} {number}\n" for labels, number in samples.items())
    return f"# HELP {name} {about}\n# TYPE {name} gauge\n{lines}"
