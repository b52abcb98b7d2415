"""The list of matches, and one match."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from arena.ladders.history import effect_of
from arena.matches.models import Match
from arena.matches.records import with_seats
from arena.matches.search import find_matches
from arena.matches.waiting import where_it_stands
from arena.tournaments.models import TableMatch
from arena.web.access.permissions import manages
from arena.web.forms.matches import MOST_SUBMISSIONS, MatchFilter
from arena.web.views.replays import embedding


def matches(request: HttpRequest) -> HttpResponse:
    form = MatchFilter(request.GET)
    found = find_matches(**form.search()) if form.is_valid() else None
    context = {"form": form, "found": found, "most_submissions": MOST_SUBMISSIONS}
    return render(request, "matches/list.html", context, status=400 if form.errors else 200)


def match(request: HttpRequest, match_id: int) -> HttpResponse:
    match = get_object_or_404(with_seats(Match.objects.select_related("deal")), pk=match_id)
    # It may have finished since its status was read. The status decides what is shown.
    finished, effect = match.status == Match.Status.FINISHED, effect_of(match.pk)
    changes = effect.changes if effect else {}
    seats = sorted(match.seats.all(), key=lambda seat: (finished and seat.rank) or 0)
    about = {"text": f"About match {match.pk}", "href": "#details"}
    context = {
        "match": match,
        "finished": finished,
        "effect": effect,
        "at_table": TableMatch.objects.select_related("tournament", "table").filter(match=match).first(),
        "seats": [
            (seat, changes.get(seat.number), manages(request, seat.submission.owner_id)) for seat in seats
        ],
        "rotations": match.deal.matches.order_by("pk").values_list("pk", flat=True),
        "replay": embedding(request, match, about=about) if finished else None,
        "waiting": where_it_stands(match) if match.status in Match.OPEN else None,
    }
    return render(request, "matches/match.html", context)
