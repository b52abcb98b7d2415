from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from arena.ladders.featured import close_match, leaders
from arena.ladders.models import Ladder
from arena.web.views.replays import embedding
from engines import GAMES

MOST_LADDERS = 12
LEADERS = 5


def home(request: HttpRequest) -> HttpResponse:
    ladders = Ladder.objects.filter(finished_at=None, game__in=list(GAMES))
    tops = leaders(list(ladders.order_by(F("closes_at").asc(nulls_last=True), "pk")[:MOST_LADDERS]), LEADERS)
    match = close_match(tops.values())
    replay = match and embedding(request, match, compact=True)
    return render(request, "home.html", {"tops": tops.items(), "match": match, "replay": replay})
