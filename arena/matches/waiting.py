"""Why a match has not been played yet."""

from arena.intake import LANGUAGES
from arena.matches.models import Match
from arena.matches.queue import place_in_queue
from arena.matches.workers import present_workers


def where_it_stands(match: Match | None) -> str | None:
    """A sentence or two for whoever is waiting for the match. None unless it is queued or running."""
    if match is None or match.status not in Match.OPEN:
        return None
    if match.status == Match.Status.RUNNING:
        return "It is being played now."
    offers = [set(languages) for languages in present_workers().values_list("languages", flat=True)]
    if not offers:
        return "It is queued, but no worker is running. It will be played when the site's staff start one."
    if not any(offer.issuperset(match.languages) for offer in offers):
        needed = " and ".join(LANGUAGES[name].title for name in match.languages)
        return f"It is queued, but no worker here can run {needed}. Ask the site's staff to install it."
    ahead = place_in_queue(match)
    where = (
        f"It is queued behind {ahead:,} other match{'es' * (ahead > 1)}."
        if ahead
        else "It is next in the queue."
    )
    if match.attempts:
        return f"{where} An earlier try was cut short, through no fault of any bot."
    return where
