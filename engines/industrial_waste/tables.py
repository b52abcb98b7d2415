"""The component set, checked and arranged for play. A card is its name."""

from dataclasses import dataclass
from typing import NamedTuple

from engines.components import Entry

PLAYERS = range(2, 5)

ORDER = "order"
MATERIALS = "materials"
GROWTH = "growth"
INNOVATION = "innovation"
RECYCLE = "recycle"
ADVISOR = "advisor"
HIRING = "hiring"
TOURISM = "tourism"
BRIBERY = "bribery"
ACCIDENT = "accident"
CARDS = (ORDER, MATERIALS, GROWTH, INNOVATION, RECYCLE, ADVISOR, HIRING, TOURISM, BRIBERY, ACCIDENT)

TRACKS = ("labour", "input", "output")

BID_CEILING = 99  # No component set may allow a higher bid.

Cards = tuple[str, ...]
Tracks = tuple[int, ...]
"""One factory's innovation markers, in the order of TRACKS."""


class Zone(NamedTuple):
    name: str
    fine: int
    growth_lost: int


GREEN = Zone("green", 0, 0)


@dataclass(frozen=True, slots=True)
class Tables:
    cards: Cards  # every card in the box
    column: int  # how many cards a full column has
    last_round: int
    workers: int  # how many a factory starts with, and the most that it may have
    materials: int  # how many are in the game
    start_stock: int
    start_cash: int
    loan: int  # what a loan brings, what it takes to repay, and the points that it costs unpaid
    cash_per_point: int
    order_bonus: int
    bribe: int
    highest_bid: int
    start_growth: int
    growth_goal: int
    innovation_cost: int
    start_track: int
    track_points: dict[int, int]  # the points for each value of a track
    recycle: int
    tourism: int
    most_waste: int
    zones: tuple[Zone, ...]  # the zone of each amount of waste


def _cards(entry: Entry, column: int) -> Cards:
    counts = {card: entry.only(*CARDS)[card].integer(0, 1 if card == ACCIDENT else 20) for card in CARDS}

    # The last place in a column needs a kind that the column lacks. There must be such a card even when
    # every other column is full and every player has saved a card (R15).
    dealt = sorted(count for card, count in counts.items() if card != ACCIDENT)
    spare, needed = sum(dealt[: 1 - column]), PLAYERS[-1] * (column + 1) + 1
    if spare < needed:
        entry.fail(
            f"could leave a column unfinished: it needs {needed} cards besides the Accident "
            f"and the {column - 1} most common of the kinds, but has {spare}"
        )
    return tuple(card for card, count in counts.items() for _ in range(count))


def _zones(entry: Entry) -> tuple[Zone, ...]:
    entry.only("green", "yellow", "red")
    zones = [GREEN] * (entry["green"].only("up_to")["up_to"].integer(0, 22) + 1)
    for name, limit in (("yellow", 23), ("red", 24)):
        values = entry[name].only("up_to", "fine", "growth_lost")
        zone = Zone(name, values["fine"].integer(0, 99), values["growth_lost"].integer(0, 9))
        zones += [zone] * (values["up_to"].integer(len(zones), limit) + 1 - len(zones))
    return tuple(zones)


def build_tables(components: Entry) -> Tables:
    sections = ("cards", "materials", "money", "growth", "innovation", "waste", "zones")
    components.only("column", "last_round", "workers", *sections)
    materials = components["materials"].only("total", "start")
    money = components["money"].only("start", "loan", "per_point", "order_bonus", "bribe", "highest_bid")
    growth = components["growth"].only("start", "goal")
    innovation = components["innovation"].only("cost", "points")
    waste = components["waste"].only("recycle", "tourism")

    column = components["column"].integer(2, 4)
    start_stock = materials["start"].integer(0, 20)
    start_growth = growth["start"].integer(0, 90)
    points = [space.integer(0, 99) for space in innovation["points"].items(2, 7)]
    zones = _zones(components["zones"])
    return Tables(
        cards=_cards(components["cards"], column),
        column=column,
        last_round=components["last_round"].integer(1, 60),
        workers=components["workers"].integer(1, 7),
        materials=materials["total"].integer(start_stock * PLAYERS[-1], 200),
        start_stock=start_stock,
        start_cash=money["start"].integer(0, 99),
        loan=money["loan"].integer(1, 99),
        cash_per_point=money["per_point"].integer(1, 10),
        order_bonus=money["order_bonus"].integer(0, 99),
        bribe=money["bribe"].integer(0, 99),
        highest_bid=money["highest_bid"].integer(1, BID_CEILING),
        start_growth=start_growth,
        growth_goal=growth["goal"].integer(start_growth + 1, start_growth + 9),
        innovation_cost=innovation["cost"].integer(0, 99),
        start_track=len(points),
        track_points=dict(enumerate(reversed(points), 1)),
        recycle=waste["recycle"].integer(1, 24),
        tourism=waste["tourism"].integer(1, 24),
        most_waste=len(zones) - 1,
        zones=zones,
    )
