"""What the replay player fetches: its script and style, a match's frames, and an author's private data."""

import gzip
import re
from collections.abc import Callable
from functools import cache
from hashlib import sha256

import orjson
from django.conf import settings
from django.core.cache import cache as server_cache
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.cache import patch_cache_control, patch_vary_headers
from django.views.decorators.cache import never_cache
from django.views.decorators.http import conditional_page

from arena import replay
from arena.matches.game_code import reading_files, run_game_code
from arena.matches.models import Match, Seat
from arena.matches.names import name_among, seat_names
from arena.matches.queries import names_in, private_log, replayable
from arena.matches.records import record_of
from arena.submissions.games import GameUnavailable, require_game
from arena.web.access.permissions import is_own, manages, require_manager
from arena.web.rendering.downloads import attachment
from engines import Json

DAY = 24 * 3600
_TAKES_GZIP = re.compile(r"\bgzip\b")


def viewer(game: str, **settings: object) -> Json | None:
    """What parts/replay*.html need to show the player with these settings. None if the game is gone."""
    try:
        version = f"?v={_version(game)}"
    except GameUnavailable:
        return None
    return {
        "version": version,
        "script": reverse("replay_script", args=[game]) + version,
        "stylesheet": reverse("replay_stylesheet", args=[game]) + version,
        "settings": {"rules": reverse("game", args=[game]), **settings},
    }


def embedding(request: HttpRequest, match: Match, **more_settings: object) -> Json | None:
    """The `viewer` for a finished match whose seats are fetched."""
    if not (shown := viewer(match.game)):
        return None
    seats = list(match.seats.all())
    names = seat_names(seats)
    played = f"&t={match.finished_at:%Y%m%d%H%M%S}"  # A site started afresh gives out the same ids again.
    shown["settings"] |= {
        "frames": {
            viewpoint: reverse("frames", args=[match.pk, viewpoint]) + shown["version"] + played
            for viewpoint in replay.viewpoints(len(seats))
        },
        "authors": {
            seat.number: reverse("author_data", args=[match.pk, seat.number])
            for seat in seats
            if manages(request, seat.owner_id)
        },
        "own": [seat.number for seat in seats if is_own(request, seat.owner_id or seat.person_id)],
        "names": [name_among(seat, names) for seat in seats],
        "links": [_page_of(seat) for seat in seats],
        **more_settings,
    }
    return shown


def _page_of(seat: Seat) -> str | None:
    if seat.submission:
        return reverse("bot", args=[seat.submission.bot_id])
    return reverse("owner", args=[seat.person.username]) if seat.person else None


def script(request: HttpRequest, game: str) -> HttpResponse:
    return _reusable(request, _assets(game)[0], "text/javascript; charset=utf-8")


def stylesheet(request: HttpRequest, game: str) -> HttpResponse:
    return _reusable(request, _assets(game)[1], "text/css; charset=utf-8")


@conditional_page
def frames(request: HttpRequest, match_id: int, viewpoint: str) -> HttpResponse:
    # Every visitor of the home page asks for the same frames, and making them replays the match.
    # They hold the players' names, which change when a bot is renamed or an account is deleted.
    key = f"frames:{match_id}:{viewpoint[:50]}:{sha256(orjson.dumps(names_in(match_id))).hexdigest()}"
    if (packed := server_cache.get(key)) is None:
        match = _finished(match_id)
        if viewpoint not in replay.viewpoints(len(match.seats.all())):
            raise Http404
        record = record_of(match)
        packed = _replayed(record, lambda: replay.frames(record, viewpoint))
        server_cache.set(key, packed)
    return _reusable(request, packed, "application/json")


@never_cache
def author_data(request: HttpRequest, match_id: int, number: int) -> HttpResponse:
    log, expired = _private_log(request, match_id, number)
    record = record_of(_finished(match_id))
    record["seats"][number]["log"] = log
    notice = {"expired": expired} if expired else {}
    packed = _replayed(record, lambda: replay.author_data(record, number) | notice)
    return _compressed(request, packed, "application/json")


@never_cache
def seat_log(request: HttpRequest, match_id: int, number: int) -> HttpResponse:
    log, expired = _private_log(request, match_id, number)
    if expired:
        return HttpResponse(f"{expired}\n", status=410, content_type="text/plain; charset=utf-8")
    return attachment(log, f"match-{match_id}-seat-{number}", "log", "text/plain; charset=utf-8")


def _finished(match_id: int) -> Match:
    return get_object_or_404(replayable(), pk=match_id)


def _replayed(record: Json, make_document: Callable[[], Json]) -> bytes:
    what = f"the replay of match {record['id']}"
    return run_game_code(record["game"], what, lambda: _packed(make_document()))


def _private_log(request: HttpRequest, match_id: int, number: int) -> tuple[str, str]:
    """The log, and a notice if it is no longer kept."""
    if (log := private_log(match_id, number)) is None:
        raise Http404
    require_manager(request, log.owner_id)
    return log.text, log.why_gone


def _assets(game: str) -> tuple[bytes, bytes]:
    require_game(game)
    if settings.DEBUG:  # Someone is drawing a board, and wants to see each change.
        _read_assets.cache_clear()
    with reading_files(game, "its board"):
        return _read_assets(game)


@cache
def _read_assets(game: str) -> tuple[bytes, bytes]:
    return _gzipped(replay.script(game).encode()), _gzipped(replay.stylesheet(game).encode())


def _version(game: str) -> str:
    """In each URL, so that a browser never mixes a new player with frames that it kept for an old one."""
    return sha256(b"".join(_assets(game))).hexdigest()[:10]


def _packed(document: Json) -> bytes:
    return _gzipped(orjson.dumps(document, option=orjson.OPT_NON_STR_KEYS))


def _gzipped(content: bytes) -> bytes:
    return gzip.compress(content, 6, mtime=0)


def _compressed(request: HttpRequest, packed: bytes, content_type: str) -> HttpResponse:
    if _TAKES_GZIP.search(request.headers.get("Accept-Encoding", "")):
        response = HttpResponse(packed, content_type=content_type, headers={"Content-Encoding": "gzip"})
    else:
        response = HttpResponse(gzip.decompress(packed), content_type=content_type)
    patch_vary_headers(response, ["Accept-Encoding"])
    return response


def _reusable(request: HttpRequest, packed: bytes, content_type: str) -> HttpResponse:
    response = _compressed(request, packed, content_type)
    # A shared proxy would go on serving it after the site was made private.
    patch_cache_control(response, private=True, max_age=DAY)
    return response
