"""A bot's page and an owner's."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from arena.accounts.models import User
from arena.ladders.history import sidelined
from arena.ladders.models import Rating
from arena.ladders.standings import standing_of
from arena.matches.results import recent_results
from arena.matches.search import find_matches
from arena.refusals import Refused
from arena.submissions.models import Bot, Submission
from arena.submissions.uploads import set_retired
from arena.web.access.permissions import manages, require_manager
from arena.web.rendering.charts import rating_chart

SUBMISSIONS_A_PAGE = 12
BOTS_A_PAGE = 30
RECENT_MATCHES = 10


def bot(request: HttpRequest, bot_id: int) -> HttpResponse:
    bot = get_object_or_404(Bot.objects.select_related("owner", "current").defer("current__log"), pk=bot_id)
    submissions = bot.submissions.defer("log").order_by("-version")
    page = Paginator(submissions, SUBMISSIONS_A_PAGE).get_page(request.GET.get("page"))
    at_home = Rating.objects.filter(ladder__is_default=True, submission__in=[each.pk for each in page])
    ratings = list(at_home.select_related("submission").defer("submission__log").order_by("submission"))
    rating_of = {rating.submission_id: rating for rating in ratings}
    entries = list(bot.entries.select_related("ladder", "rating").order_by("ladder"))
    home = next((entry.ladder for entry in entries if entry.ladder.is_default), None)
    context = {
        "bot": bot,
        "its_matches": reverse("matches", query={"game": bot.game, "owner": bot.owner, "bot": bot.name}),
        "manages": manages(request, bot.owner_id),
        "page": page,
        "submissions": [(submission, rating_of.get(submission.pk)) for submission in page],
        "chart": rating_chart(ratings),
        "entries": entries,
        "standing": home and standing_of(home, bot.pk),
        "results": bot.current_id and recent_results(bot.current_id),
    }
    return render(request, "bots/bot.html", context)


@login_required
@require_POST
def retire(request: HttpRequest, bot_id: int, retired: bool) -> HttpResponse:
    bot = get_object_or_404(Bot, pk=bot_id)
    require_manager(request, bot.owner_id)
    try:
        set_retired(bot, retired)
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, f"{bot} is {'retired' if retired else 'back, with the rating it had'}.")
    return redirect("bot", bot.pk)


def owner(request: HttpRequest, username: str) -> HttpResponse:
    owner = get_object_or_404(User, username__iexact=username)
    newest = Submission.objects.filter(bot=OuterRef("pk")).order_by("-version").values("status")[:1]
    bots = owner.bots.select_related("current").defer("current__log").annotate(newest=Subquery(newest))
    page = Paginator(bots.order_by("retired", "game", "name"), BOTS_A_PAGE).get_page(request.GET.get("page"))
    playing = [bot.current_id for bot in page if bot.current_id]
    ratings = Rating.objects.filter(submission__in=playing, ladder__is_default=True)
    rating_of = {rating.submission_id: rating for rating in ratings.defer("history")}
    context = {
        "owner": owner,
        "page": page,
        "bots": [(bot, rating_of.get(bot.current_id or 0)) for bot in page],
        "sidelined": sidelined(owner) if manages(request, owner.pk) else (),
        "matches": find_matches(submissions=playing, size=RECENT_MATCHES).matches,
        "marked": playing,
    }
    return render(request, "bots/owner.html", context)
