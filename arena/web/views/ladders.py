"""The ladders, a leaderboard, and entering or leaving one."""

from functools import partial
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from arena.accounts.models import User
from arena.caching.serving import personal_page, shared_page
from arena.ladders import entries, queries
from arena.ladders.featured import finals_progress, leaders
from arena.ladders.models import Ladder
from arena.ladders.standings import ranked_skills, standings
from arena.participation import participations
from arena.submissions.models import Bot
from arena.web.access.permissions import require_manager, user_of
from arena.web.forms.ladders import EntryForm, LeaderboardQuery
from arena.web.rendering.charts import Scale
from arena.web.rendering.feedback import outcome_message

ROWS_A_PAGE = 50
LADDERS_A_PAGE = 24
LATEST_MODERATION = 10


@personal_page
def ladders(request: HttpRequest) -> HttpResponse:
    page = Paginator(queries.listed_ladders(), LADDERS_A_PAGE).get_page(request.GET.get("page"))
    sizes = queries.ranked_counts(page)
    rows = [(ladder, top, sizes.get(ladder.pk, 0)) for ladder, top in leaders(list(page), 1).items()]
    return render(request, "ladders/list.html", {"page": page, "rows": rows})


@shared_page
def ladder(request: HttpRequest, slug: str) -> HttpResponse:
    ladder, query = ladder_at(slug), LeaderboardQuery(request.GET)
    if not query.is_valid():
        raise BadRequest
    search, sort = query.cleaned_data["q"], query.cleaned_data["sort"] or "rank"
    context = {
        "ladder": ladder,
        "leaderboard": partial(_leaderboard, ladder, search, sort, query.cleaned_data["page"] or 1),
        "search": search,
        "sort": sort,
        "restricted": ladder.owners.exists,
        "disqualified": queries.disqualified_from(ladder),
        "moderation": queries.latest_moderation(ladder, LATEST_MODERATION),
    }
    if isinstance(user := request.user, User) and not ladder.is_default:
        entered, spare = queries.own_bots(ladder, user)
        context |= {"may_enter": ladder in entries.open_to(user), "spare": spare}
        context["entered"] = participations(entered, ladder)
    return render(request, "ladders/ladder.html", context)


def _leaderboard(ladder: Ladder, search: str, sort: str, number: int) -> dict[str, Any]:
    rows_from = partial(standings, ladder, limit=ROWS_A_PAGE, search=search, sort=sort, unrated_last=True)
    found = rows_from((number - 1) * ROWS_A_PAGE)
    page = Paginator(range(found.total), ROWS_A_PAGE).get_page(number)
    if page.number != number:  # A page past the end shows the last one, as in every other list.
        found = rows_from((page.number - 1) * ROWS_A_PAGE)
    return {
        "rows": found.rows,
        "page": page,
        "scale": Scale.around(ranked_skills(ladder)),  # A bar is the same on every page and in every search.
        "in_order": sort == "rank" and not search,
        "progress": finals_progress(ladder) if ladder.phase == Ladder.Phase.FINALS else None,
    }


def moderation(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = ladder_at(slug)
    page = Paginator(queries.moderation_of(ladder), ROWS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "ladders/moderation.html", {"ladder": ladder, "page": page})


def earlier_standings(request: HttpRequest, slug: str, action_id: int) -> HttpResponse:
    ladder = ladder_at(slug)
    action = get_object_or_404(ladder.moderation.filter(earlier__isnull=False), pk=action_id)
    rows = (action.earlier or {})["standings"]
    page = Paginator(rows, ROWS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "ladders/earlier.html", {"ladder": ladder, "action": action, "page": page})


@login_required
@require_POST
def change_entry(request: HttpRequest, slug: str, entering: bool) -> HttpResponse:
    ladder, bot = ladder_at(slug), posted_bot(request)
    with outcome_message(request, f"{bot} is {'entered' if entering else 'withdrawn'}."):
        if entering:
            entries.enter(ladder, bot)
        else:
            entries.withdraw(ladder, bot, user_of(request))
    return redirect("ladder_settings", slug) if "from_settings" in request.POST else redirect(ladder)


def ladder_at(slug: str) -> Ladder:
    return get_object_or_404(queries.listed_ladders(), slug=slug)


def posted_bot(request: HttpRequest) -> Bot:
    """The bot that the form names, which the user must manage."""
    form = EntryForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    bot = get_object_or_404(Bot, pk=form.cleaned_data["bot"])
    require_manager(request, bot.owner_id)
    return bot
