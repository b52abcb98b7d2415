"""A tournament's public pages, and what its entrants do there."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from arena.caching.serving import personal_page, shared_page
from arena.matches.search import find_matches
from arena.participation import State, participations
from arena.submissions.queries import bots_run_by
from arena.tournaments import entrants, queries
from arena.tournaments.models import Entrant, Tournament
from arena.tournaments.progress import progress
from arena.tournaments.standings import ranking, standings_csv, with_entrants
from arena.tournaments.tables import sheets
from arena.web.access.permissions import require_manager, user_of
from arena.web.forms.tournaments import TournamentQuery
from arena.web.rendering.bracket import MOST_COLUMNS, bracket
from arena.web.rendering.downloads import attachment
from arena.web.rendering.feedback import outcome_message
from arena.web.views.ladders import posted_bot

PAGE_SIZE = 50
TABLES_A_PAGE = 32


def tournament_at(pk: int) -> Tournament:
    return get_object_or_404(queries.shown_tournaments(), pk=pk)


def _query(request: HttpRequest) -> dict[str, Any]:
    query = TournamentQuery(request.GET)
    if not query.is_valid():
        raise BadRequest
    return query.cleaned_data


@personal_page
def tournaments(request: HttpRequest) -> HttpResponse:
    page = Paginator(queries.listed_tournaments(), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "tournaments/list.html", {"page": page})


@shared_page
def tournament(request: HttpRequest, tournament_id: int) -> HttpResponse:
    tournament, query = tournament_at(tournament_id), _query(request)
    context = {"tournament": tournament, "search": query["q"], "play": partial(_play, tournament, query)}
    if request.user.is_authenticated:
        bots = bots_run_by(user_of(request)).filter(game=tournament.game).order_by("name")
        context["own"] = [part for part in participations(bots, tournament) if part.state != State.LEFT_OUT]
        if tournament.takes_entries:
            context["spare"] = queries.spare_bots(tournament, user_of(request))
            context["outside_class"] = entrants.outside_class(tournament, [user_of(request)])
    return render(request, "tournaments/tournament.html", context)


def _play(tournament: Tournament, query: dict[str, Any]) -> dict[str, Any]:
    """One page of the standings or the entrants, and the bracket or one page of a round's tables."""
    so_far, ranks = progress(tournament), ranking(tournament)
    found = queries.entrants_named(tournament, query["q"])
    context: dict[str, Any] = {"progress": so_far}
    if ranks:
        wanted = set(found.values_list("pk", flat=True)) if query["q"] else None
        lines = [line for line in ranks if wanted is None or line.entrant_id in wanted]
        context["page"] = page = Paginator(lines, PAGE_SIZE).get_page(query["page"])
        context["rows"] = with_entrants(tournament, list(page))
        context["absentees"] = queries.absentees_of(tournament)
    elif tournament.awaits_ladder_top:
        context["qualifying"] = entrants.ladder_top(tournament)
    else:
        context["page"] = context["field"] = field = Paginator(found, PAGE_SIZE).get_page(query["page"])
        parts = participations((entrant.bot for entrant in field), tournament)
        context["parts"] = [part for part in parts if part.place in field]

    listed = tournament.rounds or 0
    if tournament.format == Tournament.Format.KNOCKOUT and so_far.entrants > 1:
        context["bracket"] = bracket(tournament, so_far.entrants)
        context["reached"] = {line.entrant_id: line.reached for line in ranks}
        listed -= MOST_COLUMNS  # A knockout too large to draw whole lists its early rounds.
    if tournament.started_at and listed > 0:
        paired = min(listed, tournament.last_paired_round() or 1)
        round = min(query["round"] or so_far.round or paired, paired)
        numbers = queries.table_numbers(tournament, round, found if query["q"] else None)
        tables = Paginator(numbers, TABLES_A_PAGE).get_page(query["tables"])
        context |= {
            "round": round,
            "rounds": list(Paginator(range(paired), 1).get_elided_page_range(round, on_ends=1)),
            "tables": tables,
            "sheets": sheets(tournament, round=round, number__in=list(tables)),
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
    query = _query(request)
    found = find_matches(event=wanted, before=query["before"], after=query["after"])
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
        entrants.withdraw(entrant, user_of(request))
    return redirect(entrant.tournament)
