"""What staff do to ladders: make and change them, moderate their results, and download them."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from arena.ladders import moderation
from arena.ladders.archive import archive
from arena.ladders.models import Entry, LadderMatch
from arena.web.access.permissions import staff_required
from arena.web.forms.ladders import LadderForm, VoidForm
from arena.web.rendering.feedback import outcome_message, refusals_on
from arena.web.views.ladders import ladder_at


@staff_required
def ladder_settings(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    ladder = ladder_at(slug) if slug else None
    form = LadderForm(ladder, *((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid() and (saved := form.save()):
        messages.success(request, f"{saved} is saved.")
        return redirect(saved)
    return render(request, "ladders/settings.html", {"ladder": ladder, "form": form})


@staff_required
@never_cache
def download(request: HttpRequest, slug: str) -> FileResponse:
    return FileResponse(archive(ladder_at(slug)), as_attachment=True, filename=f"{slug}.zip")


@staff_required
def void_matches(request: HttpRequest, slug: str) -> HttpResponse:
    ladder, form = ladder_at(slug), VoidForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        matches = moderation.numbered_matches(ladder, form.cleaned_data["matches"])
        with refusals_on(form):
            if "restore" in request.POST:
                done = f"Matches restored: {moderation.restore(matches):,}."
            else:
                done = f"Matches voided: {moderation.void(matches, form.cleaned_data['reason']):,}."
            messages.success(request, done)
            return redirect(ladder)
    return render(request, "ladders/void.html", {"ladder": ladder, "form": form})


@staff_required
@require_POST
def moderate_match(request: HttpRequest, match_id: int) -> HttpResponse:
    ladder = get_object_or_404(LadderMatch, pk=match_id).ladder
    matches = moderation.numbered_matches(ladder, [(match_id, match_id)])
    with outcome_message(request):
        if "restore" in request.POST:
            moderation.restore(matches)
        else:
            moderation.void(matches, request.POST.get("reason", ""))
    return redirect(reverse("match", args=[match_id]) + "#details")


@staff_required
@require_POST
def moderate_entry(request: HttpRequest, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(Entry, pk=entry_id)
    with outcome_message(request, f"The change to {entry} is made."):
        match request.POST.get("ruling"):
            case "disqualify":
                moderation.disqualify(entry, request.POST.get("reason", ""))
            case "reinstate":
                moderation.reinstate(entry)
            case "unbench" if entry.rating:
                moderation.unbench(entry.rating)
            case _:
                raise BadRequest
    return redirect("bot", entry.bot_id)
