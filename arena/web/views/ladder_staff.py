"""What staff do to ladders: make and change them, moderate their results, and download them."""

from collections.abc import Callable

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from arena.ladders import deadlines, moderation
from arena.ladders.archive import archive
from arena.ladders.models import Entry, Ladder, LadderMatch
from arena.ladders.queries import entered_bots
from arena.matches.models import Match
from arena.participation import participations
from arena.refusals import Refused
from arena.tournaments.queries import starting_before_deadline
from arena.web.access.permissions import staff_required
from arena.web.forms.ladders import CloseForm, LadderForm, ReopenForm, ReplayForm, VoidForm
from arena.web.rendering.feedback import outcome_message, refusals_on
from arena.web.views.ladders import ladder_at


@staff_required
def ladder_settings(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    ladder = ladder_at(slug) if slug else None
    form = LadderForm(ladder, *((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid() and (saved := form.save()):
        messages.success(request, f"{saved} is saved.")
        for tournament in starting_before_deadline(saved):
            advice = "To have it follow the finals, move its start under Manage."
            messages.warning(request, f"{tournament} takes the top of {saved} before its deadline. {advice}")
        return redirect(saved)
    parts = participations(entered_bots(ladder), ladder) if ladder and not ladder.is_default else ()
    return render(request, "ladders/settings.html", {"ladder": ladder, "form": form, "parts": parts})


@staff_required
def close_now(request: HttpRequest, slug: str) -> HttpResponse:
    return _confirm(request, slug, "close", CloseForm, deadlines.close_now, "is closed. Its finals follow.")


@staff_required
def reopen(request: HttpRequest, slug: str) -> HttpResponse:
    return _confirm(request, slug, "reopen", ReopenForm, deadlines.reopen, "is open again.")


@staff_required
def replay_finals(request: HttpRequest, slug: str) -> HttpResponse:
    return _confirm(request, slug, "replay", ReplayForm, deadlines.replay_finals, "plays its finals again.")


def _confirm(
    request: HttpRequest, slug: str, page: str, kind: type[forms.Form], act: Callable[..., None], done: str
) -> HttpResponse:
    """A page that says what `act` will do, and calls it with the ladder and the form's fields."""
    ladder = ladder_at(slug)
    data = request.POST if request.method == "POST" else None
    form = kind(data, initial={"finals_matches": ladder.finals_matches})
    if form.is_valid():
        with refusals_on(form):
            act(ladder, **{name: value for name, value in form.cleaned_data.items() if name != "time_zone"})
            messages.success(request, f"{ladder} {done}")
            return redirect(ladder)
    return render(request, f"ladders/{page}.html", {"ladder": ladder, "form": form})


@staff_required
@never_cache
def download(request: HttpRequest, slug: str) -> HttpResponseBase:
    ladder = ladder_at(slug)
    try:
        return FileResponse(archive(ladder), as_attachment=True, filename=f"{slug}.zip")
    except Refused as refusal:
        context = {"status": 409, "title": "The standings are not ready", "reason": refusal}
        return render(request, "refused.html", context, status=409)


@staff_required
def void_matches(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = ladder_at(slug)
    form = VoidForm(ladder, request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_on(form):
            matches = moderation.chosen_matches(
                ladder, form.cleaned_data["matches"], form.cleaned_data["bot"]
            )
            _void_or_restore(request, ladder, matches)
            return redirect(ladder)
    return render(request, "ladders/void.html", {"ladder": ladder, "form": form})


def _void_or_restore(request: HttpRequest, ladder: Ladder, matches: QuerySet[Match]) -> None:
    reason = request.POST.get("reason", "")
    if "restore" in request.POST:
        done, count = "restored", moderation.restore(matches, reason)
        why_not = "Only a voided match can be, and not one from finals that were set aside."
    else:
        done, count, why_not = "voided", moderation.void(matches, reason), "That has already been done."
    if not count:
        raise Refused("matches", f"No match was {done}. {why_not}")
    messages.success(request, f"Matches {done}: {count:,}.")
    _say_if_finals_resume(request, ladder)


def _say_if_finals_resume(request: HttpRequest, as_it_was: Ladder) -> None:
    if as_it_was.finished_at and not ladder_at(as_it_was.slug).finished_at:
        messages.info(request, f"The finals of {as_it_was} go on until every bot has played its matches.")


@staff_required
@require_POST
def moderate_match(request: HttpRequest, match_id: int) -> HttpResponse:
    ladder = get_object_or_404(LadderMatch, pk=match_id).ladder
    with outcome_message(request):
        _void_or_restore(request, ladder, moderation.numbered_matches(ladder, [(match_id, match_id)]))
    return redirect(reverse("match", args=[match_id]) + "#details")


@staff_required
@require_POST
def moderate_entry(request: HttpRequest, entry_id: int) -> HttpResponse:
    entry, reason = get_object_or_404(Entry, pk=entry_id), request.POST.get("reason", "")
    as_it_was = ladder_at(entry.ladder.slug)
    with outcome_message(request):
        match request.POST.get("ruling"):
            case "disqualify":
                moderation.disqualify(entry, reason)
                outcome = "is disqualified from"
            case "reinstate":
                moderation.reinstate(entry, reason)
                outcome = "is reinstated on"
            case "unbench" if entry.rating:
                moderation.unbench(entry.rating, reason)
                outcome = "is off the bench on"
            case _:
                raise BadRequest
        messages.success(request, f"{entry.bot} {outcome} {entry.ladder}.")
    _say_if_finals_resume(request, as_it_was)
    return redirect("bot", entry.bot_id)
