"""Making a challenge, and following it."""

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from arena.caching.serving import shared_page
from arena.matches.models import Match
from arena.matches.waiting import where_it_stands
from arena.submissions.games import require_game
from arena.submissions.models import Bot
from arena.trials.challenges import (
    cancel_challenge,
    challenges_by,
    challenges_left,
    matches_of,
    own_submissions,
    showings,
    was_cancelled,
    with_matches,
)
from arena.trials.models import Challenge
from arena.web.access.permissions import user_of
from arena.web.forms.challenges import ChallengeForm

RECENT = 10


@login_required
def new_challenge(request: HttpRequest, bot_id: int) -> HttpResponse:
    asker, bot = user_of(request), get_object_or_404(Bot, pk=bot_id)
    require_game(bot.game)
    own = own_submissions(asker, bot.game)
    form = ChallengeForm(asker, bot, own, request.POST if request.method == "POST" else None) if own else None
    if form and form.is_valid() and (made := form.save()):
        return redirect("challenge", made.pk)
    context = {
        "bot": bot,
        "form": form,
        "left": challenges_left(asker),
        "teams_left": [
            (team, challenges_left(team))
            for team in dict.fromkeys(each.owner for each in own)
            if team.is_team
        ],
        "earlier": challenges_by(asker, bot.game)[:RECENT],
    }
    return render(request, "challenges/new.html", context)


@shared_page
def challenge(request: HttpRequest, challenge_id: int) -> HttpResponse:
    challenge = get_object_or_404(with_matches(Challenge.objects.all()), pk=challenge_id)
    matches = matches_of(challenge)
    lineup = showings(matches)
    unplayed = [match for match in matches if match.status in Match.OPEN]
    context = {
        "challenge": challenge,
        "challenger": lineup[0],
        "showings": sorted(lineup, key=lambda showing: (-showing.wins, showing.ranks)),
        "matches": matches,
        "cancelled": was_cancelled(matches),
        "marked": [challenge.submission_id],
        "waiting": f"Match {unplayed[0].pk}: {where_it_stands(unplayed[0])}" if unplayed else None,
    }
    return render(request, "challenges/challenge.html", context)


@login_required
@require_POST
def cancel(request: HttpRequest, challenge_id: int) -> HttpResponse:
    challenge = get_object_or_404(Challenge, pk=challenge_id)
    if not user_of(request).may_manage(challenge.owner.pk):
        raise PermissionDenied("Only whoever made a challenge, its team or staff, may cancel it.")
    cancel_challenge(challenge)
    return redirect("challenge", challenge.pk)
