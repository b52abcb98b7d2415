"""The games that a site knows: those installed now, and those that it only has the history of.

Whatever only reads history needs no game. Whatever starts new play filters by `installed()`.
"""

import logging
from collections.abc import Collection
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from arena.matches.models import KnownGame, Match
from arena.submissions.games import require_game
from engines import GAMES

SHORTEST_PAUSE, LONGEST_PAUSE = timedelta(seconds=1), timedelta(hours=1)
PAUSE_FACTOR = 4
"""A game is paused for this many times as long as its failed attempt kept a worker busy."""

logger = logging.getLogger(__name__)


def installed() -> Q:
    """The condition that a row's game can be loaded here."""
    return Q(game__in=list(GAMES))


def remember(game: str) -> None:
    """Stores an installed game's title for the day when it is gone, and forgets its failures."""
    fresh = {"title": GAMES[game].title, "error": "", "failed_at": None, "failures": 0, "paused_until": None}
    KnownGame.objects.update_or_create(slug=game, defaults=fresh)


def absent_games() -> dict[str, str]:
    """The titles, by slug, of the games that the site once had and cannot load now."""
    return dict(KnownGame.objects.exclude(slug__in=list(GAMES)).order_by("slug").values_list("slug", "title"))


def title_of(game: str) -> str:
    return GAMES[game].title if game in GAMES else absent_games().get(game, game)


def absence(game: str) -> str:
    """What visitors are told about a game that is not installed. It is empty for one that is."""
    if game in GAMES:
        return ""
    return (
        f"{title_of(game)} is not installed on this site at present. Its results and records are kept. "
        "Play and replays resume when the site's staff install it again."
    )


def require_known(game: str | None) -> None:
    """Refuses a filter by a game that the site has never had."""
    if game and game not in GAMES and game not in absent_games():
        require_game(game)


def report(game: str, error: str) -> None:
    """Puts a failure of the game's code in the log and on the status page, unless the game is paused."""
    logger.error("The game %s failed. %s", game, error)
    if not paused_games().filter(slug=game).exists():  # The page goes on showing the reason for the pause.
        _store_error(game, error)


def _store_error(game: str, error: str) -> None:
    failure = {"error": error.replace("\0", "").encode(errors="replace").decode(), "failed_at": Now()}
    KnownGame.objects.bulk_create([KnownGame(slug=game, title=game)], ignore_conflicts=True)
    KnownGame.objects.filter(slug=game).update(**failure)


def pause(game: str, error: str, wasted: timedelta) -> timedelta:
    """Keeps every worker off a game that failed in a match, and returns for how long.

    The pause doubles with each failure until a match of the game finishes. Workers that fail during one
    pause count as one failure. It opens no transaction, for the reason given in `leases`.
    """
    finished = Match.objects.filter(game=game, status=Match.Status.FINISHED).order_by("-pk")
    last_success = finished.values_list("finished_at", flat=True).first()
    known = KnownGame.objects.filter(slug=game).first()
    failures = 0
    if known and known.paused_until and not (last_success and last_success > known.paused_until):
        failures = known.failures
    length = min(max(wasted * PAUSE_FACTOR, SHORTEST_PAUSE) * (1 << min(failures, 12)), LONGEST_PAUSE)
    _store_error(game, error)
    not_paused = KnownGame.objects.filter(slug=game).exclude(paused_until__gt=Now())
    not_paused.update(failures=failures + 1, paused_until=Now() + length)
    return length


def paused_games() -> QuerySet[KnownGame]:
    return KnownGame.objects.filter(paused_until__gt=Now())


def resume(games: Collection[str]) -> None:
    """Ends these games' pauses and clears their errors, since someone may have repaired them."""
    failed = KnownGame.objects.filter(slug__in=games).exclude(error="")
    failed.update(error="", failed_at=None, failures=0, paused_until=None)
