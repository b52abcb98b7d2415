"""A live match's page, and taking or leaving a seat at it."""

from urllib.parse import urlencode

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from arena.live import limits, playing, queries
from arena.live.models import LiveMatch
from arena.live.opponents import adviser
from arena.live.players import seat_of
from arena.web.access.players import player_of, player_to_seat, remember_seated
from arena.web.forms.live import OPEN_SEAT
from arena.web.rendering.feedback import outcome_message
from arena.web.views.replays import viewer


def live_or_404(live_id: int) -> LiveMatch:
    if not (live := queries.find(live_id)):
        raise Http404
    return live


@never_cache
def live_match(request: HttpRequest, live_id: int) -> HttpResponse:
    live = live_or_404(live_id)
    you = seat_of(live, player_of(request))
    hints = adviser(live.game)
    about = {"text": "About this match", "href": "#details"}
    settings = {
        "url": reverse("live", args=[live.pk]),
        "token": get_token(request),
        "adviser": hints and hints.bot.name,
        "again": _same_table(live, you),
    }
    context = {
        "live": live,
        "you": you,
        "replay": viewer(live.game, live=settings, about=about),
        "days_kept": (limits.ABANDON_VISITORS_AFTER if live.by_visitor else limits.ABANDON_AFTER).days,
    }
    return render(request, "live/match.html", context)


def _same_table(live: LiveMatch, you: int | None) -> str:
    """The address that starts a new match against the same bots, with an open seat for each friend."""
    address, seats = reverse("play", args=[live.game]), live.seats.all()
    if you is None:
        return address
    opponents = [seat.submission_id or OPEN_SEAT for seat in seats if seat.number != you]
    query = {f"opponent_{number}": opponent for number, opponent in enumerate(opponents, 1)}
    return f"{address}?{urlencode({'players': len(seats), **query})}"


@never_cache
def join(request: HttpRequest, live_id: int, invitation: str) -> HttpResponse:
    live, player = live_or_404(live_id), player_to_seat(request)
    if request.method == "POST":
        with outcome_message(request):
            playing.join(player, live.pk, invitation)
            remember_seated(request, player)
            return redirect("live", live.pk)
        return redirect(request.path)
    seat, you = queries.invited_seat(live, invitation), seat_of(live, player)
    if you is not None and not seat:  # They have opened their link again.
        return redirect("live", live.pk)
    return render(request, "live/join.html", {"live": live, "seat": seat, "you": you})


@require_POST
def leave(request: HttpRequest, live_id: int) -> HttpResponse:
    live, player = live_or_404(live_id), player_of(request)
    if not (player.user or player.visitor):  # Their session has ended.
        return redirect_to_login(request.path)
    with outcome_message(request, "You have left the match."):
        playing.leave(player, live.pk)
    return redirect("lobby")
