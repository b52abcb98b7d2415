"""The ladders, a leaderboard, and entering or leaving one."""

from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db.models import Count, F, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from arena.accounts.models import User
from arena.ladders import entries
from arena.ladders.featured import finals_progress, leaders
from arena.ladders.models import Entry, Ladder
from arena.ladders.standings import standings
from arena.refusals import Refused
from arena.submissions.models import Bot
from arena.web.access.permissions import require_manager
from arena.web.forms.ladders import EntryForm, LeaderboardQuery
from arena.web.rendering.charts import Scale
from engines import GAMES

ROWS_A_PAGE = 50
LADDERS_A_PAGE = 24


def ladders(request: HttpRequest) -> HttpResponse:
    running_first = (F("finished_at").desc(nulls_first=True), F("closes_at").asc(nulls_last=True), "pk")
    found = Ladder.objects.filter(game__in=list(GAMES)).order_by(*running_first)
    page = Paginator(found, LADDERS_A_PAGE).get_page(request.GET.get("page"))
    ranked = Entry.objects.filter(Entry.RANKED, ladder__in=list(page))
    sizes = dict(ranked.values_list("ladder").annotate(Count("pk")))
    rows = [(ladder, top, sizes.get(ladder.pk, 0)) for ladder, top in leaders(list(page), 1).items()]
    return render(request, "ladders/list.html", {"page": page, "rows": rows})


def ladder(request: HttpRequest, slug: str) -> HttpResponse:
    ladder, query = ladder_at(slug), LeaderboardQuery(request.GET)
    if not query.is_valid():
        raise BadRequest
    search, sort = query.cleaned_data["q"], query.cleaned_data["sort"] or "rank"
    number = query.cleaned_data["page"] or 1
    found = standings(ladder, (number - 1) * ROWS_A_PAGE, ROWS_A_PAGE, search=search, sort=sort)
    context = {
        "ladder": ladder,
        "rows": found.rows,
        "page": Paginator(range(found.total), ROWS_A_PAGE).get_page(number),
        "scale": Scale.around(row.rating.skill for row in found.rows),
        "search": search,
        "sort": sort,
        "in_order": sort == "rank" and not search,
        "restricted": ladder.owners.exists(),
        "progress": finals_progress(ladder) if ladder.phase == Ladder.Phase.FINALS else None,
        "disqualified": ladder.entries.exclude(disqualified="").select_related("bot__owner").order_by("pk"),
    }
    if isinstance(user := request.user, User) and not ladder.is_default:
        entered = Q(entries__ladder=ladder)
        own = user.bots.filter(game=ladder.game).order_by("name")
        context |= {
            "may_enter": entries.open_to(user).filter(pk=ladder.pk).exists(),
            "entered": own.filter(entered),
            "spare": own.exclude(entered).filter(retired=False).order_by(F("current").desc(nulls_last=True)),
        }
    return render(request, "ladders/ladder.html", context)


@login_required
@require_POST
def enter(request: HttpRequest, slug: str) -> HttpResponse:
    return _change_entry(request, slug, entries.enter, "is entered")


@login_required
@require_POST
def withdraw(request: HttpRequest, slug: str) -> HttpResponse:
    return _change_entry(request, slug, entries.withdraw, "is withdrawn")


def ladder_at(slug: str) -> Ladder:
    return get_object_or_404(Ladder, slug=slug, game__in=list(GAMES))


def _change_entry(
    request: HttpRequest, slug: str, change: Callable[[Ladder, Bot], object], done: str
) -> HttpResponse:
    ladder, form = ladder_at(slug), EntryForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    bot = get_object_or_404(Bot, pk=form.cleaned_data["bot"])
    require_manager(request, bot.owner_id)
    try:
        change(ladder, bot)
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, f"{bot} {done}.")
    return redirect(ladder)
