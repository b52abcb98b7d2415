"""Starting a live match: afresh, or from a turn of a replay."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from arena.live import queries, starting
from arena.matches.models import Match
from arena.submissions.games import require_game
from arena.web.access.players import player_of, player_to_seat, remember_seated
from arena.web.forms.live import TableForm, TurnForm
from arena.web.rendering.feedback import refusals_on
from engines import GAMES

MOST_LISTED = 20


@never_cache
def lobby(request: HttpRequest) -> HttpResponse:
    own = list(queries.open_matches_of(player_of(request)))
    context = {
        "games": GAMES.values(),
        "own": own,
        "others": [each for each in queries.being_played()[:MOST_LISTED] if each not in own],
        "notice": queries.no_worker_notice(),
    }
    return render(request, "live/lobby.html", context)


@never_cache
def start(request: HttpRequest, game: str) -> HttpResponse:
    engine, player = require_game(game), player_to_seat(request)
    form = TableForm(player, engine, request.GET, request.POST if request.method == "POST" else None)
    if form.is_valid() and (live := form.save()):
        remember_seated(request, player)
        return redirect("live", live.pk)
    context = {
        "game": engine,
        "form": form,
        "own": queries.open_matches_of(player_of(request)),
        "notice": queries.no_worker_notice(),
    }
    return render(request, "live/start.html", context)


@never_cache
def start_from(request: HttpRequest, match_id: int) -> HttpResponse:
    match = get_object_or_404(Match, pk=match_id, status=Match.Status.FINISHED)
    require_game(match.game)
    posted = request.method == "POST"
    form, player = (
        TurnForm(request.POST if posted else {"turn": 0, **request.GET.dict()}),
        player_to_seat(request),
    )
    if form.is_valid() and posted:
        with refusals_on(form):
            live = starting.start_from(player, match.pk, form.cleaned_data["turn"])
            remember_seated(request, player)
            return redirect("live", live.pk)
    context = {
        "match": match,
        "form": form,
        "own": queries.open_matches_of(player_of(request)),
        "notice": queries.no_worker_notice(),
    }
    return render(request, "live/start_from.html", context)
