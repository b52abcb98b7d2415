"""What a seat with a perfect memory knows about the face-down piles."""

from collections.abc import Iterable, Sequence
from random import Random

from engines.events import Json
from engines.stinky_business.tables import JUNK, SECTORS, Tables

# These stand for cards whose names the seat does not know.
SOME_GOLDEN = "some golden card"
UNKNOWN = "an unknown card"


def _forget(pile: list[str], cards: Iterable[str]) -> None:
    for card in cards:
        if card in pile:
            pile.remove(card)


def recall(events: Sequence[Json], tables: Tables, rng: Random) -> tuple[list[list[str]], list[str]]:
    """The cards known to lie in each sector, and the cards that may still be in the draw pile.

    A rival may have taken a known card into its hand unseen, so `rng` guesses whether it did.
    """
    sectors: list[list[str]] = [[], [], []]
    deck = list(tables.ordinary)
    spent: list[str] = []  # the cards that were seen going to the discard pile
    source = deck  # the pile that the latest draw came from
    rival_drew = False

    def taken(card: str) -> None:
        if card in source:
            source.remove(card)
        elif tables.cards[card].golden:
            _forget(source, [SOME_GOLDEN])

    for event in events:
        match event["type"]:
            # The seat sees all the cards that it draws itself, and where it leaves them.
            case "draw" | "recycle" as kind:
                source = deck if kind == "draw" else sectors[SECTORS.index(event["sector"])]
                rival_drew = "cards" not in event
                for card in event.get("cards", ()):
                    taken(card)
            case "return":
                source += event.get("cards", ())
            case "litter":
                sectors[0] += event.get("cards", ())

            # Of a rival's draw, it sees only the cards that are kept face up.
            case "place" | "landfill" if rival_drew:
                taken(event["card"])
            case "hold" if rival_drew and source is not deck:
                guess = rng.randrange(tables.sector_size + 1)
                if guess < len(source) and source[guess] not in JUNK:
                    del source[guess]

            # Cards that are discarded face up come back in the next draw pile.
            case "process" | "inspect":
                spent += event["cards"]
            case "redraw":
                spent += event["cards"]
                _forget(deck, event["cards"])
            case "reshuffle":
                deck[:] = spent + [UNKNOWN] * (event["count"] - len(spent))
                spent = []

            # Sector I loses its surplus at random and gains a golden card. Later the piles move down.
            case "refill":
                size = tables.sector_size + event["removed"]
                sectors[0] = [card for card in sectors[0] if rng.randrange(size) >= event["removed"]]
                sectors[0].append(SOME_GOLDEN)
            case "round_end":
                sectors = [[], sectors[0], sectors[1]]
    return sectors, deck
