"""The list of matches, and one match."""

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from arena.caching.serving import personal_page
from arena.ladders.history import effect_of
from arena.matches.models import Match
from arena.matches.records import with_deal_and_seats
from arena.matches.waiting import where_it_stands
from arena.tournaments.queries import table_match_of
from arena.trials.challenges import challenge_of
from arena.voiding import voided_among
from arena.web.access.permissions import manages
from arena.web.forms.matches import MatchFilterForm
from arena.web.views.replays import embedding


def matches(request: HttpRequest) -> HttpResponse:
    form = MatchFilterForm(request.GET or QueryDict("status=finished"))  # Only those can be watched.
    found = None
    if form.is_valid():
        found = form.wanted.page(form.cleaned_data["before"], after=form.cleaned_data["after"])
    context = {"form": form, "found": found, "query": form.data}
    return render(request, "matches/list.html", context, status=400 if form.errors else 200)


@personal_page
def match(request: HttpRequest, match_id: int) -> HttpResponse:
    match = get_object_or_404(with_deal_and_seats(), pk=match_id)
    # The match may finish while this runs. The status that was read first decides what is shown.
    finished, effect = match.status == Match.Status.FINISHED, effect_of(match.pk)
    changes = effect.changes if effect else {}
    seats = sorted(match.seats.all(), key=lambda seat: (finished and seat.rank) or 0)
    about = {"text": f"About match {match.pk}", "href": "#details"}
    play = reverse("play_from", args=[match.pk])
    context = {
        "match": match,
        "finished": finished,
        "effect": effect,
        "voided": voided_among([match]).get(match.pk),
        "at_table": table_match_of(match),
        "challenge": challenge_of(match),
        "seats": [(seat, changes.get(seat.number), manages(request, seat.owner_id)) for seat in seats],
        "rotations": match.deal.match_ids(),
        "replay": embedding(request, match, about=about, play=play) if finished else None,
        "waiting": where_it_stands(match),
    }
    return render(request, "matches/match.html", context)
