"""The common events, with the fields that rules.md gives them.

Those of which there are only a few are built once. The others are noted as they happen, which is quicker
than finding one among thousands.
"""

from engines.events import Event, kind
from engines.titans_of_industry.goods import GOODS
from engines.titans_of_industry.position import SPACES
from engines.titans_of_industry.tables import KINDS, PLAYERS


def _by_seat(type: str, **fields: str) -> tuple[Event, ...]:
    return tuple([Event(type, {"seat": seat, **fields}) for seat in range(PLAYERS[-1])])


# Purchases
year_start = kind("year_start", "year", "order", "market")
PASS = _by_seat("pass")
site = kind("site", "seat", "card", "covers", "price", "points")
market_close = kind("market_close", "discarded")
SOLD_OUT = market_close(())

# Placement
PLACE_SPACE = {space: _by_seat("place_space", space=space) for space in (*SPACES, "train")}
place_building = kind("place_building", "seat", "card", "kind", "owner", "rent")
target = kind("target", "seat", "card", "kind", "owner", "rent")
stay_home = kind("stay_home", "seat", "workers")

# Production and sales
collect = kind("collect", "seat", "pile", "amount")
boost = kind("boost", "seat", "card", "kind")
produce = kind("produce", "seat", "card", "goods")
sell = kind("sell", "seat", "card", "currency")
sale = kind("sale", "seat", "card", "goods", "currency", "amount")
buy_goods = kind("buy_goods", "seat", "price")
TAKE = {good: _by_seat("take", good=good) for good in GOODS}
buy_strategy = kind("buy_strategy", "seat", "price")
pay_strategy = kind("pay_strategy", "seat", "goods")
DONE = _by_seat("done")

# Advances and the year's end
TEMP_WORKER = _by_seat("temp_worker")
upgrade = kind("upgrade", "seat", "card", "kind")
SKIP = {building: _by_seat("skip", kind=building) for building in KINDS}
upkeep = kind("upkeep", "seat", "amount")
hire = kind("hire", "seat", "price", "hired")
cleanup = kind("cleanup", "year", "training", "piles")
repay = kind("repay", "seat", "price", "loans")
stop = kind("stop", "seat", "loans")
