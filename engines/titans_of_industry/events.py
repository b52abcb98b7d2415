"""Every event, with its fields. rules.md says what they mean.

An event never changes, so those that have few possible values are built only once.
"""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from engines.events import Event, kind
from engines.titans_of_industry.moves import PLACE

if TYPE_CHECKING:
    from engines.titans_of_industry.tables import Strategy

MOST_SEATS = 6


def _for_each_seat(type: str, **fields: str) -> list[Event]:
    return [Event(type, {"seat": seat, **fields}) for seat in range(MOST_SEATS)]


# Strategy cards


def draw_strategy(seat: int, cards: "tuple[Strategy, ...]") -> Event:
    secret = {"cards": [card.id for card in cards], "names": [card.name for card in cards]}
    return Event("draw_strategy", {"seat": seat}, seat, secret)


def keep(seat: int, id: str, name: str, returned: tuple[str, str]) -> Event:
    return Event("keep", {"seat": seat}, seat, {"card": id, "name": name, "returned": returned})


# Purchases
year_start = kind("year_start", "year", "order", "market")
PASS = _for_each_seat("pass")
buy = kind("buy", "seat", "card", "kind", "goods")
site = kind("site", "seat", "card", "covers", "price", "points")
loan = cache(kind("loan", "seat", "loans", "amount"))
market_close = kind("market_close", "discarded")
SOLD_OUT = market_close(())

# Placement
PLACE_SPACE = {space: _for_each_seat("place_space", space=space) for space in PLACE}
place_building = kind("place_building", "seat", "card", "kind", "owner", "rent")
target = kind("target", "seat", "card", "kind", "owner", "rent")
stay_home = kind("stay_home", "seat", "workers")

# Production and sales
collect = cache(kind("collect", "seat", "pile", "amount"))
boost = kind("boost", "seat", "card", "kind")
produce = kind("produce", "seat", "card", "goods")
sell = kind("sell", "seat", "card", "currency")
sale = kind("sale", "seat", "card", "goods", "currency", "amount")
buy_goods = cache(kind("buy_goods", "seat", "price"))
take = cache(kind("take", "seat", "good"))
buy_strategy = kind("buy_strategy", "seat", "price")
pay_strategy = kind("pay_strategy", "seat", "goods")
DONE = _for_each_seat("done")

# Advances, upkeep and cleanup
temp_worker = cache(kind("temp_worker", "seat"))
upgrade = kind("upgrade", "seat", "card", "kind")
skip = cache(kind("skip", "seat", "kind"))
upkeep = cache(kind("upkeep", "seat", "amount"))
hire = kind("hire", "seat", "price", "hired")
cleanup = kind("cleanup", "year", "training", "piles")

# The end of the game
repay = kind("repay", "seat", "price", "loans")
stop = kind("stop", "seat", "loans")
game_end = kind("game_end", "year")
strategy_score = kind("strategy_score", "seat", "card", "name", "points")
final_score = kind("final_score", "seat", "goods", "cash", "loans", "total")


class Deferred(Sequence[Event]):
    """Events that are worked out only if they are read. A searching bot never reads the final scoring."""

    def __init__(self, work_out: Callable[[], list[Event]]) -> None:
        self._work_out = work_out

    @cached_property
    def _events(self) -> list[Event]:
        return self._work_out()

    def __len__(self) -> int:
        return len(self._events)

    def __getitem__(self, index: Any) -> Any:
        return self._events[index]
