"""The wording of the moves. Those that name a bundle of goods are in goods.py."""

from collections.abc import Iterable
from dataclasses import dataclass

from engines.titans_of_industry.goods import GOODS

PASS, NEW_STACK, DONE, SKIP, REPAY, STOP = "pass", "site new", "done", "skip", "repay", "stop"
TAKES = {f"take {good}": good for good in GOODS}

# The spaces on the board. Each holds one worker, except for "train", which holds any number.
PILES = ("wood", "stone", "brick", "money")
BUY_GOODS, BUY_STRATEGY = SERVICES = ("buy goods", "buy strategy")  # Each is also the move that uses it.
OPEN_TO_ALL = (
    *PILES,
    *("factory boost", "business boost", *SERVICES),
    *("temp worker", "factory upgrade", "business upgrade"),
)
SPACES = (*OPEN_TO_ALL, "order 1", "order 2", "bribe")
PLACE = {space: f"place {space}" for space in (*SPACES, "train")}
SPACE_IN = {move: space for space, move in PLACE.items()}

CARD_VERBS = ("buy", "site", "place", "target", "boost", "upgrade")


@dataclass(frozen=True, slots=True)
class CardMoves:
    """Every move that names one building card."""

    buy: str
    site: str
    place: str
    target: str
    boost: str
    upgrade: str
    sell: tuple[str, ...]  # There is one for each currency that the card pays in.


def card_moves(id: str, currencies: Iterable[str]) -> CardMoves:
    sell = tuple(f"sell {id.lower()} {currency}" for currency in currencies)
    return CardMoves(**{verb: f"{verb} {id.lower()}" for verb in CARD_VERBS}, sell=sell)


def keeps(a: str, b: str, c: str) -> tuple[str, ...]:
    """A `keep` move for each order of three strategy cards."""
    return (
        f"keep {a} {b} {c}",
        f"keep {a} {c} {b}",
        f"keep {b} {a} {c}",
        f"keep {b} {c} {a}",
        f"keep {c} {a} {b}",
        f"keep {c} {b} {a}",
    )
