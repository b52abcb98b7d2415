"""The component set, checked and arranged for play. Money is in $K."""

import re
from dataclasses import dataclass
from typing import Any

from engines.components import Entry
from engines.events import Event
from engines.titans_of_industry import events
from engines.titans_of_industry.goods import (
    GOODS,
    PRODUCIBLE,
    SYMBOLS,
    Goods,
    Kinds,
    Lines,
    Payments,
    count_goods,
    kinds_in,
    payments,
)
from engines.titans_of_industry.moves import CARD_VERBS, CardMoves, card_moves

PLAYERS = range(3, events.MOST_SEATS + 1)
YEARS = range(1921, 1928)
FINAL_YEAR = YEARS[-1]
FACTORY, BUSINESS = KINDS = ("factory", "business")
CARDS_BY_LEVEL = {1: 18, 2: 12, 3: 12}
STRATEGY_CARDS = 21
MEASURES = (
    *("factories", "businesses", "level1", "level2", "level3", "showing"),
    *("towers", "upgrades", "trained", "cash"),
)
NUMBER_RANGES = {  # Every other entry of `numbers` may be 0 to 99.
    **dict.fromkeys(("starting_workers", "most_workers"), (1, 6)),
    **dict.fromkeys(("loan", "goods_per_point", "cash_per_point"), (1, 99)),
}
STRATEGY_FIELDS = {
    "per": ("of", "times"),
    "at_least": ("of", "n"),
    "most": ("of",),
    "trade": ("goods", "times"),
}


@dataclass(frozen=True, slots=True)
class Numbers:
    """The rulebook's numbers. A component set may change any of them, in its optional `numbers` entry."""

    starting_cash: int = 6
    starting_workers: int = 4
    most_workers: int = 6
    hiring_fee: int = 2
    goods_price: int = 3
    strategy_prices: tuple[int, ...] = (2, 4, 7)
    loan: int = 3
    repayment: int = 5
    loan_penalty: int = 5
    goods_per_point: int = 3
    cash_per_point: int = 5


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Building:
    id: str
    number: int  # its place in the component set
    kind: str
    level: int  # also its price
    players: int
    vp: int
    upkeep: int
    lines: Lines  # what a Factory makes, or one set for a Business
    payouts: dict[str, int]  # what a Business pays for one set, by currency
    wild: bool  # whether a line is `producible`
    sets: Payments  # the ways to pay one set at a Business; empty if a line is `producible`
    kinds: Kinds  # the goods that its lines name
    moves: CardMoves
    bought: tuple[Event, ...]  # its `buy` event, for each seat

    def __repr__(self) -> str:
        return self.id


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Strategy:
    id: str
    word: str  # its id in a move
    name: str
    kind: str
    vp: int
    of: str  # what it measures
    counts: frozenset[Building]  # the buildings that count towards its measure, if that is a number of cards
    times: int  # how often it can score
    n: int  # the measure that an `at_least` card asks for
    goods: Goods  # one hand-in, for a `trade` card

    def __repr__(self) -> str:
        return self.id


@dataclass(frozen=True, slots=True)
class Tables:
    numbers: Numbers
    buildings: dict[str, Building]  # by id
    strategies: dict[str, Strategy]
    decks: dict[int, tuple[tuple[Building, ...], ...]]  # the cards in use by number of players, then kind
    named_in: dict[str, Building]  # by any move that names the card


def build_tables(components: Entry) -> Tables:
    components.only("set", *KINDS, "strategy", "numbers")
    components["set"].text()
    ids: set[str] = set()
    factories, businesses = (_deck(components[kind], kind, ids) for kind in KINDS)
    strategies = [
        _strategy(entry, ids, factories + businesses)
        for entry in components["strategy"].items(STRATEGY_CARDS)
    ]
    return Tables(
        numbers=_numbers(components["numbers"]) if "numbers" in components else Numbers(),
        buildings={card.id: card for card in factories + businesses},
        strategies={card.id: card for card in strategies},
        decks={
            players: tuple(
                tuple(card for card in deck if card.players <= players) for deck in (factories, businesses)
            )
            for players in PLAYERS
        },
        named_in={
            move: card
            for card in factories + businesses
            for move in (*(getattr(card.moves, verb) for verb in CARD_VERBS), *card.moves.sell)
        },
    )


def _numbers(entry: Entry) -> Numbers:
    given: dict[str, Any] = {}
    entry.only(*Numbers.__annotations__)
    for name in entry.keys():  # noqa: SIM118
        if name == "strategy_prices":
            given[name] = tuple(price.integer(0, 99) for price in entry[name].items(3))
        else:
            given[name] = entry[name].integer(*NUMBER_RANGES.get(name, (0, 99)))
    numbers = Numbers(**given)
    if (starting := numbers.starting_workers) > (most := numbers.most_workers):
        entry.fail(f"has starting_workers {starting}, which is more than most_workers {most}")
    return numbers


def _deck(entries: Entry, kind: str, ids: set[str]) -> list[Building]:
    cards = [_building(entry, kind, ids) for entry in entries.items(sum(CARDS_BY_LEVEL.values()))]
    for level, wanted in CARDS_BY_LEVEL.items():
        if (found := sum(card.level == level for card in cards)) != wanted:
            entries.fail(f"must have {wanted} cards of level {level}, not {found}")
    for players in PLAYERS:
        if (found := sum(card.players <= players for card in cards)) != players * len(YEARS):
            entries.fail(f"must have {players * len(YEARS)} cards in use with {players} players, not {found}")
    return cards


def _building(entry: Entry, kind: str, ids: set[str]) -> Building:
    face = ("makes",) if kind == FACTORY else ("takes", "money", "points")
    entry.only("id", "level", "players", "vp", "upkeep", *face)
    id, level = _id(entry["id"], ids), entry["level"].integer(1, 3)
    lines = _lines(entry[face[0]], *SYMBOLS)
    payouts = {currency: amount for currency in face[1:] if (amount := entry[currency].integer(0, 99))}
    if kind == BUSINESS and not payouts:
        entry.fail("must pay something: set money or points above 0")
    if kind == FACTORY and level == 1 and {*dict(lines)} & {"advanced", *SYMBOLS["advanced"]}:
        entry["makes"].fail("cannot have an advanced good, because the card is of level 1")
    return Building(
        id=id,
        number=len(ids),
        kind=kind,
        level=level,
        players=entry["players"].integer(PLAYERS[0], PLAYERS[-1]),
        vp=entry["vp"].integer(0, 99),
        upkeep=entry["upkeep"].integer(0, 99),
        lines=lines,
        payouts=payouts,
        wild=PRODUCIBLE in dict(lines),
        sets=payments(lines) if payouts else (),
        kinds=kinds_in(lines),
        moves=card_moves(id, payouts),
        bought=tuple(events.buy(seat, id, kind, dict(lines)) for seat in range(PLAYERS[-1])),
    )


def _strategy(entry: Entry, ids: set[str], buildings: list[Building]) -> Strategy:
    kind = entry["kind"].choice(STRATEGY_FIELDS)
    fields = STRATEGY_FIELDS[kind]
    of = entry["of"].choice(MEASURES) if "of" in fields else ""
    entry.only("id", "name", "kind", "vp", *fields, *(["symbols"] if of == "showing" else []))
    if {"{", "}"} & set(name := entry["name"].text(30)):
        entry["name"].fail("cannot contain { or }")
    listed = entry["symbols"].items(1, len(SYMBOLS)) if of == "showing" else []
    symbols = {symbol.choice(SYMBOLS) for symbol in listed}
    return Strategy(
        id=(id := _id(entry["id"], ids)),
        word=id.lower(),
        name=name,
        kind=kind,
        vp=entry["vp"].integer(0, 99),
        of=of,
        counts=frozenset(card for card in buildings if _counted(card, of, symbols)),
        # Scoring tries every mix of hand-ins, so their number is kept small.
        times=entry["times"].integer(1, 12 if kind == "trade" else 99) if "times" in fields else 0,
        n=entry["n"].integer(1, 99) if "n" in fields else 0,
        goods=count_goods(_lines(entry["goods"], *GOODS) if "goods" in fields else ()),
    )


def _counted(card: Building, measure: str, symbols: set[str]) -> bool:
    if measure == "showing":
        return any(symbol in symbols for symbol, _ in card.lines)
    return measure in ("factories" if card.kind == FACTORY else "businesses", f"level{card.level}")


def _id(entry: Entry, ids: set[str]) -> str:
    """Ids end in a digit, so that in a move none can be mistaken for a space or a good."""
    if not re.fullmatch(r"[A-Z]{1,2}[0-9]{1,3}", id := entry.text()):
        entry.fail(f"must be 1 or 2 capital letters and then 1 to 3 digits, such as F07, not {id!r}")
    if id in ids:
        entry.fail("is used by two cards")
    ids.add(id)
    return id


def _lines(entry: Entry, *symbols: str) -> Lines:
    if not 1 <= len(entry.only(*symbols).keys()) <= 4:
        entry.fail(f"must have 1 to 4 lines of goods, not {len(entry.keys())}")
    return tuple((symbol, entry[symbol].integer(1, 9)) for symbol in symbols if symbol in entry)
