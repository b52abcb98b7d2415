"""Checks that the games on a worker's disk still replay the site's stored matches.

Each engine process imports its game from the disk, so an edit takes effect even on a running site, and
may differ from host to host. A worker therefore checks a game before its first match of that game, and
again whenever the game's files change. The game's code runs in the sandbox, under the runner's time limit.
"""

import logging
import os
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from django.db.models import Count

from arena.matches.models import Deal, Match
from arena.matches.records import record_of, with_moves
from arena.matches.terms import stored_components
from arena.runner import GameFailure, Runner
from engines import GAMES, Json

NEWEST_DEALS, OLDEST_DEALS = 200, 50
"""The sample of each rules version is drawn from these deals."""
MOST_MATCHES, MOST_MOVES = 100, 5000
"""The sample of each rules version ends at whichever of these limits it reaches first."""
RETRY_SECONDS = 600
"""A game that failed is checked again after this long, in case the cause was an overloaded host."""

ADVICE = (
    "Undo the edit. To change how the game plays, raise `rules` by one, keep the old behaviour for the "
    "earlier versions, and restart the site. `rules` must never be lowered."
)

logger = logging.getLogger(__name__)

Files = frozenset[tuple[str, int, int]]


class _Verdict(NamedTuple):
    files: Files
    problem: str
    retry_at: float


class CheckedGames:
    """One worker's games, with the result of each one's last check."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._verdicts: dict[str, _Verdict] = {}

    def offered(self) -> dict[str, int]:
        """The newest rules version of each game that has passed its check or is due for one."""
        return {slug: game.rules for slug, game in GAMES.items() if not self._is_refused(slug)}

    def problems(self) -> dict[str, str]:
        failed = {slug: it.problem for slug, it in self._verdicts.copy().items() if it.problem}
        return GAMES.problems() | {slug: it for slug, it in failed.items() if not self.is_edited(slug)}

    def due(self) -> list[str]:
        """The games that have been edited since their check, and the outside games that have had none."""
        unchecked = (slug for slug in GAMES if slug not in self._verdicts)
        outside = [slug for slug in unchecked if (source := GAMES.source(slug)) and not source.shipped]
        return outside + [slug for slug in GAMES if self.is_edited(slug)]

    def is_edited(self, game: str) -> bool:
        """Whether the game's files have changed since it was checked."""
        return game in self._verdicts and self._verdicts[game].files != _files_of(game)

    def passes(self, game: str) -> bool:
        """Checks the game, unless it has passed with the files that it has now. May raise HostFailure."""
        if self._is_refused(game):
            return False
        files, last = _files_of(game), self._verdicts.get(game)
        if last and last.files == files and not last.problem:
            return True
        if last:
            self._runner.close()  # Its warm processes hold the code as it was.
        problem = self._problem_with(game) if files else f"The files of {game} have been removed."
        self._verdicts[game] = _Verdict(files, problem, time.monotonic() + RETRY_SECONDS)
        if problem:
            logger.error("This worker takes no match of %s. %s", game, problem)
        return not problem

    def _is_refused(self, game: str) -> bool:
        last = self._verdicts.get(game)
        return bool(last and last.problem and time.monotonic() < last.retry_at and not self.is_edited(game))

    def _problem_with(self, game: str) -> str:
        for record in _sample(game):
            try:
                self._runner.check_replay(record)
            except GameFailure as failure:
                return (
                    f"{GAMES[game].title} has changed: match {record['id']}, played under rules version "
                    f"{record['rules']}, no longer replays. {ADVICE}\n{failure}"
                )
        return ""


def _files_of(game: str) -> Files:
    """The path, size and time of change of each of the game's files, but for its board and rules text."""
    source = GAMES.source(game)
    places, files = [source.path] if source else [], set()
    while places:  # This runs twice for every match, and pathlib would take several times as long.
        place = places.pop()
        with suppress(OSError):
            if os.path.isdir(place):  # noqa: PTH112
                names = (name for name in os.listdir(place) if _may_affect_play(name))  # noqa: PTH208
                places += (f"{place}/{name}" for name in names)
            else:
                about = os.stat(place)  # noqa: PTH116
                files.add((place, about.st_size, about.st_ctime_ns))
    return frozenset(files)


def _may_affect_play(name: str) -> bool:
    return name not in ("__pycache__", "board", "rules.md") and not name.startswith(".")


def _sample(game: str) -> Iterator[Json]:
    """Records of every rules version that the game has been played under, the newest version first."""
    deals = Deal.objects.filter(game=game)
    newest = deals.order_by("-rules").values_list("rules", flat=True).first() or 0
    for rules in range(newest, 0, -1):
        moves, chosen = 0, _varied_matches(game, rules)
        matches = with_moves(Match.objects.all()).in_bulk(chosen)
        for match in map(matches.__getitem__, chosen):
            yield record_of(match) | {"component_set": stored_components(match.deal.components_id)}
            if (moves := moves + len(match.move_log.moves)) >= MOST_MOVES:
                break


def _varied_matches(game: str, rules: int) -> list[int]:
    """Ids that take turns among player counts, the component sets, and the old and the new matches."""
    deals = Deal.objects.filter(game=game, rules=rules).values_list("pk", flat=True)
    kinds: defaultdict[tuple[object, ...], list[int]] = defaultdict(list)
    newest = set(deals.order_by("-pk")[:NEWEST_DEALS])
    finished = Match.objects.filter(
        deal__in=newest.union(deals.order_by("pk")[:OLDEST_DEALS]), status=Match.Status.FINISHED
    )
    rows = finished.values_list("pk", "deal", "deal__components").annotate(Count("seats")).order_by("-pk")
    for pk, deal, components, players in rows:
        kinds[deal in newest, components, players].append(pk)
    in_turn = chain.from_iterable(zip_longest(*kinds.values()))
    return list(islice(filter(None, in_turn), MOST_MATCHES))
