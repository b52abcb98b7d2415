"""What staff do to tournaments: create, schedule, start, pause, resume and cancel them."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from arena.participation import participations
from arena.submissions.games import require_game
from arena.tournaments import lifecycle
from arena.tournaments.progress import forecast
from arena.tournaments.queries import spare_bots
from arena.tournaments.standings import entrants_of
from arena.web.access.permissions import staff_required
from arena.web.forms.fields import game_choices
from arena.web.forms.tournaments import ScheduleForm, TournamentForm
from arena.web.rendering.feedback import outcome_message, refusals_on
from arena.web.views.tournaments import tournament_at


@staff_required
def choose_game(request: HttpRequest) -> HttpResponse:
    return render(request, "tournaments/new.html", {"games": game_choices()})


@staff_required
def create(request: HttpRequest, game: str) -> HttpResponse:
    """With `estimate` in the form, it only says how large the tournament would be."""
    engine = require_game(game)
    data = request.POST.copy() if request.method == "POST" else None
    estimating = data is not None and "estimate" in data
    if data and estimating and not data.get("name", "").strip():
        data["name"] = f"{engine.title} tournament"
    form = TournamentForm(engine, data)
    draft = form.draft()
    if draft and not estimating:
        with refusals_on(form):
            return redirect(lifecycle.create(draft))
        draft = None
    context = {"form": form, "game": engine, "draft": draft, "progress": draft and forecast(*draft)}
    return render(request, "tournaments/create.html", context)


@staff_required
def manage(request: HttpRequest, tournament_id: int) -> HttpResponse:
    tournament = tournament_at(tournament_id)
    data = request.POST if request.method == "POST" else None
    form = ScheduleForm(data, initial={"starts_at": tournament.starts_at, "kept_to": tournament.kept_to_id})
    if form.is_valid():
        with refusals_on(form):
            form.save(tournament)
            messages.success(request, "The changes are saved.")
            return redirect(tournament)
    field, spare = entrants_of(tournament), spare_bots(tournament)
    context = {"tournament": tournament, "form": form, "field": field, "spare": spare}
    if not tournament.started_at and not tournament.is_over:
        context["parts"] = participations((entrant.bot for entrant in field), tournament)
    return render(request, "tournaments/manage.html", context)


@staff_required
@require_POST
def steer(request: HttpRequest, tournament_id: int) -> HttpResponse:
    tournament = tournament_at(tournament_id)
    if (action := lifecycle.ACTIONS.get(request.POST.get("action", ""))) is None:
        raise BadRequest
    with outcome_message(request):
        action(tournament)
    return redirect(tournament)
