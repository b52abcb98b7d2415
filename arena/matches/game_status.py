"""How each game is doing, for the staff's status page and the metrics."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from arena.matches.games import paused_games
from arena.matches.models import KnownGame, Worker
from engines import GAMES


@dataclass(frozen=True)
class GameStatus:
    slug: str
    """For a folder that gave no game, its path."""
    title: str
    rules: int | None
    """The newest version on the web server's host. None if the game does not load there."""
    workers: int
    """How many present workers take its matches."""
    problems: dict[str, list[str]]
    """Each reason why it is left out, with the hosts that leave it out."""
    error: str
    failed_at: datetime | None
    paused_until: datetime | None

    @property
    def is_failing(self) -> bool:
        return bool(self.problems or self.error)


def game_statuses(workers: Sequence[Worker]) -> list[GameStatus]:
    """Every game that is installed, was once installed, or failed to load on some host."""
    problems: defaultdict[str, defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for slug, problem in GAMES.problems().items():
        problems[slug][problem].add("the web server")
    for worker in workers:
        for slug, problem in worker.game_problems.items():
            problems[slug][problem].add(f"workers of {worker.name.rpartition(':')[0]}")

    paused = dict(paused_games().values_list("slug", "paused_until"))
    known, statuses = KnownGame.objects.in_bulk(), []
    for slug in sorted({*GAMES, *known, *problems}):
        game, row = GAMES.get(slug), known.get(slug) or KnownGame(title=slug)
        able = sum(worker.has_game(slug) for worker in workers)
        up_to_date = game and any(worker.has_game(slug, game.rules) for worker in workers)
        if game and workers and not up_to_date and not problems[slug]:
            lack = f"No worker has rules version {game.rules}. Install it on their hosts, and restart them."
            problems[slug][lack] = set()
        statuses.append(
            GameStatus(
                slug=slug,
                title=game.title if game else row.title,
                rules=game.rules if game else None,
                workers=able,
                problems={problem: sorted(hosts) for problem, hosts in problems[slug].items()},
                error=row.error,
                failed_at=row.failed_at,
                paused_until=paused.get(slug),
            )
        )
    return statuses
