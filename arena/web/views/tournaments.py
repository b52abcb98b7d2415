"""A tournament's public pages, and what its entrants do there."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from arena.matches.search import find_matches
from arena.refusals import Refused
from arena.submissions.models import Bot
from arena.tournaments import entrants
from arena.tournaments.models import Entrant, Tournament
from arena.tournaments.progress import Progress, progress
from arena.tournaments.standings import Standing, entrants_of, standings, standings_csv
from arena.tournaments.tables import sheets
from arena.web.access.permissions import require_manager, user_of
from arena.web.forms.ladders import EntryForm
from arena.web.forms.tournaments import TournamentQuery
from arena.web.rendering.bracket import MOST_COLUMNS, bracket
from arena.web.rendering.downloads import attachment
from engines import GAMES

PAGE_SIZE = 50


def tournament_at(pk: int) -> Tournament:
    known = Tournament.objects.filter(game__in=list(GAMES))
    return get_object_or_404(known.select_related("ladder", "filler__bot"), pk=pk)


def _asked(request: HttpRequest, name: str) -> int | None:
    query = TournamentQuery(request.GET)
    if not query.is_valid():
        raise BadRequest
    number: int | None = query.cleaned_data[name]
    return number


def tournaments(request: HttpRequest) -> HttpResponse:
    known = Tournament.objects.filter(game__in=list(GAMES)).select_related("winner__bot__owner")
    over = Q(ended_at__isnull=False)
    ordered = known.annotate(size=Count("entrants")).alias(over=over).order_by("over", "-pk")
    page = Paginator(ordered, PAGE_SIZE).get_page(request.GET.get("page"))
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
        own = user_of(request).bots.filter(game=tournament.game, retired=False)
        context["spare"] = own.exclude(pk__in=[entrant.bot_id for entrant in field]).order_by("name")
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
        paired = min(listed, tournament.tables.values_list("round", flat=True).last() or 1)
        round = min(asked or so_far.round or paired, paired)
        context |= {
            "round": round,
            "rounds": list(Paginator(range(paired), 1).get_elided_page_range(round, on_ends=1)),
            "sheets": sheets(tournament, tournament.tables.filter(round=round)),
        }
    return context


def replays(request: HttpRequest, tournament_id: int, **table: int) -> HttpResponse:
    """All its matches, or with `round` and `number` one table's."""
    tournament, sheet = tournament_at(tournament_id), None
    wanted = tournament.matches.all()
    if table:
        tables = tournament.tables.filter(**table)
        wanted = wanted.filter(table=get_object_or_404(tables))
        (sheet,) = sheets(tournament, tables)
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
    tournament, form = tournament_at(tournament_id), EntryForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    bot = get_object_or_404(Bot, pk=form.cleaned_data["bot"])
    require_manager(request, bot.owner_id)
    try:
        entrants.register(tournament, bot, user_of(request))
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, f"{bot} is entered.")
    return redirect(tournament)


@login_required
@require_POST
def withdraw(request: HttpRequest, tournament_id: int, entrant_id: int) -> HttpResponse:
    entrant = get_object_or_404(Entrant, tournament=tournament_id, pk=entrant_id)
    require_manager(request, entrant.bot.owner_id)
    try:
        entrants.withdraw(entrant)
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, f"{entrant} is withdrawn.")
    return redirect(entrant.tournament)
