"""What a seat with a perfect memory knows about the face-down piles."""

from collections.abc import Iterable, Sequence
from random import Random

from engines.events import Json
from engines.stinky_business.tables import JUNK, SECTORS, Tables

SOME_GOLDEN = "some golden card"
UNKNOWN = "an unknown card"


def _forget(pile: list[str], cards: Iterable[str]) -> None:
    for card in cards:
        if card in pile:
            pile.remove(card)


def recall(events: Sequence[Json], tables: Tables, rng: Random) -> tuple[list[list[str]], list[str]]:
    """Cards known to lie in each sector, and the stock of which the draw pile is a part.

    A rival may have taken a known card into its hand unseen: `rng` guesses whether it did.
    """
    sectors: list[list[str]] = [[], [], []]
    stock = list(tables.ordinary)
    spent: list[str] = []  # seen going to the discard pile
    source = stock  # where the cards now being chosen from came from
    rival_drew = False

    def taken(card: str) -> None:
        if card in source:
            source.remove(card)
        elif tables.cards[card].golden:
            _forget(source, [SOME_GOLDEN])

    for event in events:
        kind = event["type"]
        if kind == "draw" or kind == "recycle":
            source = stock if kind == "draw" else sectors[SECTORS.index(event["sector"])]
            rival_drew = "cards" not in event
            for card in event.get("cards", ()):
                taken(card)
        elif kind == "place" or kind == "landfill":
            if rival_drew:
                taken(event["card"])
        elif kind == "hold" and rival_drew and source is not stock:
            guess = rng.randrange(tables.sector_size + 1)
            if guess < len(source) and source[guess] not in JUNK:
                del source[guess]
        elif kind == "return":
            source += event.get("cards", ())
        elif kind == "litter":
            sectors[0] += event.get("cards", ())
        elif kind == "process" or kind == "inspect":
            spent += event["cards"]
        elif kind == "redraw":
            spent += event["cards"]
            _forget(stock, event["cards"])
        elif kind == "refill":
            pile = tables.sector_size + event["removed"]
            sectors[0] = [card for card in sectors[0] if rng.randrange(pile) >= event["removed"]]
            sectors[0].append(SOME_GOLDEN)
        elif kind == "reshuffle":
            stock[:] = spent + [UNKNOWN] * (event["count"] - len(spent))
            spent = []
        elif kind == "round_end":
            sectors = [[], sectors[0], sectors[1]]
    return sectors, stock
