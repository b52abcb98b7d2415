"""Uploading a bot, following its validation, and what its owner may do with a submission."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from arena.accounts.models import User
from arena.ladders.models import Rating
from arena.ladders.standings import standing_of
from arena.matches.models import Match
from arena.matches.waiting import where_it_stands
from arena.refusals import Refused
from arena.submissions import quotas
from arena.submissions.arrival import arrival
from arena.submissions.models import Submission
from arena.submissions.uploads import go_back_to
from arena.web.access.permissions import manages, require_manager
from arena.web.forms.submissions import SubmitForm
from arena.web.rendering.charts import rating_chart
from arena.web.rendering.downloads import attachment
from bots.starters import opponents
from engines import GAMES


def submit(request: HttpRequest) -> HttpResponse:
    game = request.GET["game"] if request.GET.get("game") in GAMES else next(iter(GAMES))
    context = {"game": game, "opponents": " ".join(opponents(game))}
    if not isinstance(owner := request.user, User):
        if request.method == "POST":
            return redirect_to_login(request.get_full_path())
        return render(request, "bots/submit.html", context)

    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    form = SubmitForm(owner, arrival(request), *sent, initial=request.GET.dict())
    if form.is_valid() and (receipt := form.save()):
        if not receipt.is_new:
            messages.info(request, f"You had uploaded these very files before, as {receipt.submission}.")
        return redirect("submission", receipt.submission.pk)
    names = owner.bots.order_by("name").values_list("name", flat=True).distinct()
    own = {"form": form, "names": names, "quotas": quotas.describe(owner)}
    return render(request, "bots/submit.html", context | own)


@never_cache
def submission(request: HttpRequest, submission_id: int) -> HttpResponse:
    submissions = Submission.objects.select_related("bot__current", "owner").defer("bot__current__log")
    submission = get_object_or_404(submissions, pk=submission_id)
    validation = Match.objects.filter(validation__submission=submission).order_by("validation").last()
    ratings = Rating.objects.select_related("ladder", "submission").defer("submission__log")
    rating = ratings.filter(submission=submission, ladder__is_default=True).first()
    playing = submission.bot.current_id == submission.pk and not submission.bot.retired
    context = {
        "submission": submission,
        "bot": submission.bot,
        "playing": playing,
        "manages": manages(request, submission.owner_id),
        "validation": validation,
        "waiting": where_it_stands(validation) if validation and validation.status in Match.OPEN else None,
        "rating": rating,
        "standing": standing_of(rating.ladder, submission.bot_id) if rating and playing else None,
        "chart": rating and rating_chart([rating]),
    }
    return render(request, "bots/submission.html", context)


@login_required
@never_cache
def source(request: HttpRequest, submission_id: int) -> HttpResponse:
    submission = get_object_or_404(Submission, pk=submission_id)
    require_manager(request, submission.owner_id)
    return attachment(bytes(submission.source.archive), str(submission), "zip", "application/zip")


@login_required
@require_POST
def go_back(request: HttpRequest, submission_id: int) -> HttpResponse:
    submission = get_object_or_404(Submission, pk=submission_id)
    require_manager(request, submission.owner_id)
    try:
        go_back_to(submission)
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, f"{submission} plays again, with the rating it had.")
    return redirect("bot", submission.bot_id)
