from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from arena.caching.serving import shared_page
from arena.ladders.featured import close_match, leaders
from arena.ladders.queries import running_ladders
from arena.web.views.replays import embedding
from engines import GAMES

MOST_GAMES = 8
MOST_LADDERS = 12
LEADERS = 5


@shared_page
def home(request: HttpRequest) -> HttpResponse:
    tops = leaders(list(running_ladders()[:MOST_LADDERS]), LEADERS)
    match = close_match(tops.values())
    replay = match and embedding(request, match, compact=True)
    games = list(GAMES.values())[:MOST_GAMES]
    return render(
        request, "home.html", {"tops": tops.items(), "match": match, "replay": replay, "games": games}
    )
