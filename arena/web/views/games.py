"""The games' rules, the languages and the starters."""

import io
import zipfile
from contextlib import suppress
from functools import cache

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from arena.intake import limits
from arena.ladders.featured import close_match, leaders
from arena.ladders.queries import default_ladders
from arena.matches.game_code import run_game_code
from arena.matches.games import absent_games
from arena.matches.workers import site_languages
from arena.runner import Clock
from arena.submissions.games import GameUnavailable, require_game
from arena.web.rendering.downloads import attachment
from arena.web.rendering.rulebook import example_exchange, rulebook
from arena.web.views.home import LEADERS
from arena.web.views.replays import embedding
from bots.starters import STARTERS, starter_files
from engines import GAMES


def games(request: HttpRequest) -> HttpResponse:
    return render(request, "games/list.html", {"games": GAMES.values(), "absent": absent_games()})


def rules(request: HttpRequest, game: str) -> HttpResponse:
    if game not in GAMES and game in absent_games():
        return render(request, "games/absent.html", {"slug": game})
    engine, message, reply = require_game(game), "", ""
    with suppress(GameUnavailable):
        message, reply = _example(game)
    ladder = default_ladders().get(game)
    match = ladder and close_match(leaders([ladder], LEADERS).values())
    context = {
        "game": engine,
        "rules": rulebook(game),
        "message": message,
        "reply": reply,
        "starters": list(STARTERS),
        "match": match,
        "replay": match and embedding(request, match, compact=True, still=True),
    }
    return render(request, "games/rules.html", context)


@cache
def _example(game: str) -> tuple[str, str]:
    return run_game_code(game, "the example message", lambda: example_exchange(game))


def languages(request: HttpRequest) -> HttpResponse:
    context = {
        "languages": site_languages(),
        "games": GAMES.values(),
        "clock": Clock(),
        "upload_mib": limits.MAX_UPLOAD_BYTES // limits.MIB,
        "unpacked_mib": limits.MAX_UNPACKED_BYTES // limits.MIB,
        "most_files": limits.MAX_FILES,
    }
    return render(request, "games/languages.html", context)


def starter(request: HttpRequest, game: str, language: str) -> HttpResponse:
    require_game(game)
    if language not in STARTERS:
        raise Http404
    name, packed = f"{game}-{language}", io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in starter_files(game, language).items():
            archive.writestr(f"{name}/{path}", content)
    return attachment(packed.getvalue(), name, "zip", "application/zip")
