"""The staff's status page."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from arena.live import queries as live
from arena.matches import games, leases
from arena.matches.models import Match
from arena.matches.status import Status, current_status, recent_failures, set_aside
from arena.sandbox import Confinement
from arena.web.access.permissions import staff_required
from botyard.hosting.monitoring.server import Server, server_facts
from engines.english import counted

MOST_SHOWN = 20
LOW_ON_ROOM = 500 << 20


@never_cache
@staff_required
def status_page(request: HttpRequest) -> HttpResponse:
    status, server = current_status(), server_facts()
    context = {
        "status": status,
        "server": server,
        "problems": _problems(status, server),
        "longest_wait": _span(status.longest_wait.total_seconds()),
        "set_aside": set_aside()[:MOST_SHOWN],
        "failures": recent_failures()[:MOST_SHOWN],
    }
    return render(request, "status/status.html", context)


@staff_required
@require_POST
def try_again(request: HttpRequest, match_id: int | None = None) -> HttpResponse:
    count = leases.try_again(Match.objects.all() if match_id is None else Match.objects.filter(pk=match_id))
    messages.success(request, f"Queued {counted(count, 'match', 'matches')} again.")
    return redirect("status")


@staff_required
@require_POST
def resume_game(request: HttpRequest, game: str) -> HttpResponse:
    games.resume([game])
    messages.success(
        request, f"The failure of {games.title_of(game)} is cleared, and the game is not paused."
    )
    return redirect("status")


def _problems(status: Status, server: Server) -> list[str]:
    failing = ", ".join(game.title for game in status.games if game.is_failing)
    checks = {
        "No scheduler is at work, so nothing is queued or rated. Start one with up or scheduler.": (
            not server.scheduler_alive
        ),
        "No worker is running, so no match is played. Start one with up or worker.": not status.workers,
        "No live worker is running, so nobody can play against bots. Start one with up or worker --live.": (
            not live.present_workers().exists()
        ),
        "Some live matches keep failing. The reasons are in the admin, under Live matches.": (
            live.failing().exists()
        ),
        "A worker's host cannot play matches. The reason is under Workers.": (
            status.able_workers < len(status.workers)
        ),
        f"There is a problem with {failing}. The reason is under Games.": failing,
        "A worker runs bots with no sandbox. Anyone who can upload a bot controls its host.": any(
            worker.confinement == Confinement.NONE.value for worker in status.workers
        ),
        "The disk is nearly full. If it fills, the site stops until there is room.": (
            server.free_bytes is not None and server.free_bytes < LOW_ON_ROOM
        ),
        "Some matches failed again and again, and were set aside for you.": status.set_aside,
    }
    return [problem for problem, holds in checks.items() if holds]


def _span(seconds: float) -> str:
    for unit, length in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds // length:.0f} {unit}"
    return f"{seconds:.0f} s"
