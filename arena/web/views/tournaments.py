"""A tournament's public pages, and what its entrants do there."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from arena.matches.search import find_matches
from arena.tournaments import entrants, queries
from arena.tournaments.models import Entrant, Tournament
from arena.tournaments.progress import Progress, progress
from arena.tournaments.standings import Standing, entrants_of, standings, standings_csv
from arena.tournaments.tables import sheets
from arena.web.access.permissions import require_manager, user_of
from arena.web.forms.tournaments import TournamentQuery
from arena.web.rendering.bracket import MOST_COLUMNS, bracket
from arena.web.rendering.downloads import attachment
from arena.web.rendering.feedback import outcome_message
from arena.web.views.ladders import posted_bot

PAGE_SIZE = 50


def tournament_at(pk: int) -> Tournament:
    return get_object_or_404(queries.shown_tournaments(), pk=pk)


def _asked(request: HttpRequest, name: str) -> int | None:
    query = TournamentQuery(request.GET)
    if not query.is_valid():
        raise BadRequest
    number: int | None = query.cleaned_data[name]
    return number


def tournaments(request: HttpRequest) -> HttpResponse:
    page = Paginator(queries.listed_tournaments(), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "tournaments/list.html", {"page": page})


def tournament(request: HttpRequest, tournament_id: int) -> HttpResponse:
    tournament = tournament_at(tournament_id)
    rows, so_far = standings(tournament), progress(tournament)
    field = [row.entrant for row in rows] or entrants_of(tournament)
    knocked_out = {row.entrant for row in rows if row.reached and row.reached < (so_far.round or 0)}
    playing = [entrant for entrant in field if not entrant.withdrawn and entrant not in knocked_out]
    context = {
        "tournament": tournament,
        "progress": so_far,
        "rows": rows,
        "field": field,
        "own": [entrant for entrant in playing if entrant.bot.owner_id == request.user.pk],
        **_play(tournament, so_far, rows, _asked(request, "round")),
    }
    if tournament.takes_entries and request.user.is_authenticated:
        context["spare"] = queries.spare_bots(tournament, user_of(request))
    return render(request, "tournaments/tournament.html", context)


def _play(
    tournament: Tournament, so_far: Progress, rows: list[Standing], asked: int | None
) -> dict[str, Any]:
    """The bracket, or one round's tables, or both for a knockout too large to draw whole."""
    context: dict[str, Any] = {}
    listed = tournament.rounds or 0
    if tournament.format == Tournament.Format.KNOCKOUT and so_far.entrants > 1:
        context["bracket"] = bracket(tournament, so_far.entrants)
        context["reached"] = {row.entrant.pk: row.reached for row in rows}
        listed -= MOST_COLUMNS
    if tournament.started_at and listed > 0:
        paired = min(listed, tournament.last_paired_round() or 1)
        round = min(asked or so_far.round or paired, paired)
        context |= {
            "round": round,
            "rounds": list(Paginator(range(paired), 1).get_elided_page_range(round, on_ends=1)),
            "sheets": sheets(tournament, round=round),
        }
    return context


def replays(request: HttpRequest, tournament_id: int, **table: int) -> HttpResponse:
    """Lists the tournament's matches, or with `round` and `number`, those of one table."""
    tournament, sheet = tournament_at(tournament_id), None
    wanted = tournament.matches.all()
    if table:
        if not (sheet := next(iter(sheets(tournament, **table)), None)):
            raise Http404
        wanted = sheet.table.matches.all()
    found = find_matches(event=wanted, before=_asked(request, "before"))
    context = {"tournament": tournament, "sheet": sheet, "found": found}
    return render(request, "tournaments/replays.html", context)


def download(request: HttpRequest, tournament_id: int) -> HttpResponse:
    tournament = tournament_at(tournament_id)
    content = standings_csv(tournament)
    return attachment(content, f"{tournament.name} standings", "csv", "text/csv; charset=utf-8")


@login_required
@require_POST
def register(request: HttpRequest, tournament_id: int) -> HttpResponse:
    tournament, bot = tournament_at(tournament_id), posted_bot(request)
    with outcome_message(request):
        entrant = entrants.register(tournament, bot, user_of(request), instead="instead" in request.POST)
        replaced = ", ".join(map(str, entrant.replaced))
        messages.success(request, f"{bot} is entered{replaced and ' in place of '}{replaced}.")
    return redirect(tournament)


@login_required
@require_POST
def withdraw(request: HttpRequest, tournament_id: int, entrant_id: int) -> HttpResponse:
    entrant = get_object_or_404(Entrant, tournament=tournament_id, pk=entrant_id)
    require_manager(request, entrant.bot.owner_id)
    with outcome_message(request, f"{entrant} is withdrawn."):
        entrants.withdraw(entrant)
    return redirect(entrant.tournament)
