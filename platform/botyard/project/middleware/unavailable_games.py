"""Answers a request that needs a game which is not installed, or whose code has failed."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from arena.matches.games import absence, absent_games
from arena.submissions.games import GameUnavailable
from engines import GAMES


class ExplainUnavailableGames(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, GameUnavailable):
            return None
        reason = absence(error.game) if error.game in absent_games() else str(error)
        status = 409 if error.game in GAMES else 404
        return render(request, "games/unavailable.html", {"reason": reason}, status=status)
