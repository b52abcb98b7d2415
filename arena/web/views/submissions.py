"""Uploading a bot, following its validation, and what its owner may do with a submission."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from arena.accounts.models import User
from arena.caching.serving import personal_page
from arena.ladders.entries import play_version
from arena.ladders.queries import default_ratings
from arena.ladders.standings import standing_of
from arena.matches.waiting import where_it_stands
from arena.participation import concerning, plays_on
from arena.refusals import Gone
from arena.submissions import quotas, sources
from arena.submissions.arrival import arrival
from arena.submissions.models import Submission
from arena.submissions.queries import bot_names, find_submissions
from arena.trials.validation import last_validation
from arena.web.access.permissions import manages, require_manager
from arena.web.forms.submissions import SubmitForm
from arena.web.rendering.charts import rating_chart
from arena.web.rendering.downloads import attachment
from arena.web.rendering.feedback import outcome_message
from bots.starters import opponents
from engines import GAMES


def submit(request: HttpRequest) -> HttpResponse:
    context: dict[str, object] = {"games": GAMES.values()}
    if (game := request.GET.get("game", "")) in GAMES:
        context = {"games": [GAMES[game]], "game": game, "opponents": " ".join(opponents(game))}
    if not isinstance(owner := request.user, User):
        if request.method == "POST":
            return redirect_to_login(request.get_full_path())
        return render(request, "bots/submit.html", context)

    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    form = SubmitForm(owner, arrival(request), *sent, initial=request.GET.dict())
    if form.is_valid() and (receipt := form.save()):
        messages.info(request, receipt.notice)  # Django shows no empty message.
        return redirect("submission", receipt.submission.pk)
    own = {"form": form, "names": bot_names(owner), "quotas": list(map(quotas.describe, form.owners))}
    return render(request, "bots/submit.html", context | own)


@personal_page
@never_cache
def submission(request: HttpRequest, submission_id: int) -> HttpResponse:
    submission = get_object_or_404(find_submissions(), pk=submission_id)
    validation, rating = last_validation(submission), default_ratings([submission.pk]).get(submission.pk)
    playing = submission.bot.current_id == submission.pk and not submission.bot.retired
    parts = concerning(submission)
    standing = standing_of(rating.ladder, submission.bot_id) if rating and playing else None
    context = {
        "submission": submission,
        "parts": parts,
        "home": next((part for part in parts if part.is_default), None),
        "plays_on": plays_on(submission.bot, parts),
        "bot": submission.bot,
        "playing": playing,
        "manages": manages(request, submission.owner_id),
        "validation": validation,
        "waiting": where_it_stands(validation),
        "rating": rating,
        "standing": standing if standing and standing.rating == rating else None,
        "chart": rating and rating_chart([rating]),
    }
    return render(request, "bots/submission.html", context)


@login_required
@never_cache
def source(request: HttpRequest, submission_id: int) -> HttpResponse:
    submission = get_object_or_404(Submission, pk=submission_id)
    require_manager(request, submission.owner_id)
    try:
        return attachment(sources.download(submission), str(submission), "zip", "application/zip")
    except Gone:
        return redirect("submission", submission.pk)  # That page says what became of the files.


@login_required
@require_POST
def go_back(request: HttpRequest, submission_id: int) -> HttpResponse:
    submission = get_object_or_404(Submission, pk=submission_id)
    require_manager(request, submission.owner_id)
    with outcome_message(request, f"{submission} is now the current version."):
        play_version(submission)
    return redirect("bot", submission.bot_id)
