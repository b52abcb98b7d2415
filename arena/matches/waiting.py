"""Why a match has not been played yet."""

from collections.abc import Sequence

from arena.intake import LANGUAGES
from arena.matches.games import paused_games, title_of
from arena.matches.models import Match, Terms, Worker
from arena.matches.queue import place_in_queue
from arena.matches.workers import present_workers
from engines import GAMES


def where_it_stands(match: Match | None) -> str | None:
    """A sentence or two for whoever is waiting for the match. None unless it is queued or running."""
    if match is None or match.status not in Match.OPEN:
        return None
    if match.status == Match.Status.RUNNING:
        return "It is being played now."
    workers, deal = list(present_workers()), match.deal
    if obstacle := game_obstacle(deal, workers):
        return f"It is queued, but {obstacle}"
    if not workers:
        return "It is queued, but no worker is running. It will be played when the site's staff start one."
    offers = [set(worker.languages) for worker in workers if worker.has_game(deal.game, deal.rules)]
    if not any(offer.issuperset(match.languages) for offer in offers):
        needed = " and ".join(LANGUAGES[name].title for name in match.languages)
        return f"It is queued, but no worker here can run {needed}. Ask the site's staff to install it."
    ahead = place_in_queue(match)
    others = f"{ahead:,} other match{'es' * (ahead > 1)}"
    where = f"It is queued behind {others}." if ahead else "It is next in the queue."
    if match.attempts:
        return f"{where} An earlier try was cut short, through no fault of any bot."
    return where


def game_obstacle(terms: Terms, workers: Sequence[Worker]) -> str:
    """Why this game cannot be played now, as the end of a sentence. It is empty if the game can."""
    game, title = terms.game, title_of(terms.game)
    if game not in GAMES:
        return f"{title} is not installed on this site at present."
    if workers and not any(worker.has_game(game, terms.rules) for worker in workers):
        if any(game in worker.game_problems for worker in workers):
            return f"{title} is stopped because of a problem in the game. The site's staff can see why."
        version = f"rules version {terms.rules} of " * any(worker.has_game(game) for worker in workers)
        return f"no worker has {version}{title}. Ask the site's staff to install it."
    if paused_games().filter(slug=game).exists():
        return f"{title} is paused, because the game failed in a match. No bot is blamed for that."
    return ""
