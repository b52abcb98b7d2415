"""A bot's page and an owner's."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django.views.decorators.http import require_POST

from arena.accounts import teams
from arena.accounts.models import User
from arena.ladders import entries
from arena.ladders.models import Entry
from arena.ladders.queries import default_ratings
from arena.ladders.standings import current_standing
from arena.live.queries import finished_matches_of, open_matches_of, with_has_played
from arena.matches.results import recent_results
from arena.matches.search import find_matches
from arena.participation import participations, plays_on
from arena.submissions.models import Bot
from arena.submissions.queries import bots_of, find_bots, find_submissions
from arena.trials.challenges import challenges_by
from arena.web.access.permissions import is_own, manages, require_manager
from arena.web.access.players import player_of
from arena.web.forms.submissions import RenameForm
from arena.web.rendering.charts import rating_chart
from arena.web.rendering.feedback import outcome_message

SUBMISSIONS_A_PAGE = 12
BOTS_A_PAGE = 30
RECENT_MATCHES = 10
RECENT_CHALLENGES = 10


def bot(request: HttpRequest, bot_id: int) -> HttpResponse:
    bot = get_object_or_404(find_bots(), pk=bot_id)
    page = Paginator(find_submissions(bot=bot.pk), SUBMISSIONS_A_PAGE).get_page(request.GET.get("page"))
    rating_of, parts = default_ratings(each.pk for each in page), participations([bot])
    home = next((part for part in parts if part.is_default), None)
    context = {
        "bot": bot,
        "its_matches": reverse(
            "matches", query={"game": bot.game, "owner": bot.owner, "bot": bot.name, "status": "finished"}
        ),
        "manages": manages(request, bot.owner_id),
        "is_own": is_own(request, bot.owner_id),
        "page": page,
        "submissions": [(submission, rating_of.get(submission.pk)) for submission in page],
        "chart": rating_chart(list(rating_of.values())),
        "parts": parts,
        "home": home,
        "plays_on": plays_on(bot, parts),
        "standing": current_standing(home.place, bot) if home and isinstance(home.place, Entry) else None,
        "results": bot.current_id and recent_results(bot.current_id),
    }
    return render(request, "bots/bot.html", context)


@login_required
@require_POST
def retire(request: HttpRequest, bot_id: int, retired: bool) -> HttpResponse:
    bot = get_object_or_404(Bot, pk=bot_id)
    require_manager(request, bot.owner_id)
    with outcome_message(request, f"{bot} is {'retired' if retired else 'no longer retired'}."):
        entries.retire(bot, retired)
    return redirect("bot", bot.pk)


@login_required
def rename(request: HttpRequest, bot_id: int) -> HttpResponse:
    bot = get_object_or_404(find_bots(), pk=bot_id)
    require_manager(request, bot.owner_id)
    form = RenameForm(request.POST if request.method == "POST" else None, initial={"name": bot.name})
    if form.is_valid() and form.save(bot):
        messages.success(request, f"It is now called {bot}. Upload its next version under that name.")
        return redirect("bot", bot.pk)
    return render(request, "bots/rename.html", {"bot": bot, "form": form})


def owner(request: HttpRequest, username: str) -> HttpResponse:
    owner = get_object_or_404(with_has_played(teams.with_team_ids()), username__iexact=username)
    team_ids = vars(owner)["team_ids"]
    # A person's own page also lists their teams' bots.
    shown = [owner.pk, *(team_ids if owner == request.user else ())]
    page = Paginator(bots_of(shown), BOTS_A_PAGE).get_page(request.GET.get("page"))
    playing = [bot.current_id for bot in page if bot.current_id]
    rating_of, parts = default_ratings(playing), participations(page)
    context = {
        "owner": owner,
        "page": page,
        "bots": [
            (
                bot,
                rating_of.get(bot.current_id or 0),
                [it for it in parts if it.bot == bot and not it.ended_at],
            )
            for bot in page
        ],
        "parts": parts if manages(request, owner.pk) else (),
        "challenges": challenges_by(owner)[:RECENT_CHALLENGES] if is_own(request, owner.pk) else (),
        "matches": find_matches(submissions=playing, status="finished", size=RECENT_MATCHES).matches,
        "marked": playing,
        "is_own": is_own(request, owner.pk),
        "manages": manages(request, owner.pk),
    }
    if vars(owner)["has_played"]:
        context["in_person"] = finished_matches_of(owner)[:RECENT_MATCHES]
        context["own"] = open_matches_of(player_of(request)) if owner == request.user else ()
    if owner.is_team:
        reader = request.user if isinstance(request.user, User) else None
        context |= {
            "team": teams.all_teams().get(pk=owner.pk),
            "invitation": teams.invitation_for(reader, owner),
        }
    else:
        context["teams"] = teams.all_teams().filter(pk__in=team_ids)
    response = render(request, "bots/owner.html", context)
    if context.get("invitation"):  # Back must not show it to the next person at a shared computer.
        add_never_cache_headers(response)
    return response
