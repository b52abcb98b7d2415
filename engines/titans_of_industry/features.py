"""Views and moves as numbers, for training. Trained weights depend on this, so version 1 never changes."""

from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import permutations

from engines.encoding import (
    MOST_ACTIONS,
    Bag,
    BySeat,
    Encoding,
    Field,
    Flag,
    Index,
    Items,
    Listed,
    Maybe,
    Number,
    OneOf,
    Pile,
    Ranked,
    Record,
    RelativeMoves,
    Seats,
    each,
)
from engines.events import Json
from engines.titans_of_industry import moves
from engines.titans_of_industry.goods import GOODS, NO_KINDS, kinds_in, outputs, payments
from engines.titans_of_industry.position import MOST_STACKS
from engines.titans_of_industry.sales import STRATEGY_GOODS
from engines.titans_of_industry.state import DECISIONS
from engines.titans_of_industry.strategy_cards import DRAWN
from engines.titans_of_industry.tables import BUSINESS, CARDS_BY_LEVEL, FACTORY, YEARS, Building, Tables
from engines.titans_of_industry.year_end import UPKEEP_YEARS

PHASES = ("setup", "purchases", "placement", "production", "sales", "advances", "repayment", "over")
BONUSES = range(3)  # An upgrade chit and the boost each add one.
EVERY_KIND = kinds_in(tuple((good, 1) for good in GOODS))


def version_1(players: int, tables: Tables) -> Encoding:
    cards = [card for deck in tables.decks[players] for card in deck]
    return Encoding(players, _fields(players, tables, cards), *_actions(tables, cards))


def _fields(players: int, tables: Tables, cards: list[Building]) -> dict[str, Field]:
    seats, ids = Seats(players), [card.id for card in cards]
    businesses = [card.id for card in cards if card.kind == BUSINESS]
    workers = tables.numbers.most_workers + 1  # with the Temp Worker
    stack = Record(
        top=OneOf(ids),
        covered=Items(Index(ids), len(CARDS_BY_LEVEL) - 1),
        upgraded=Flag(),
        workers=Pile(seats, players * workers),
    )
    strategy = Record(card=OneOf(tables.strategies), points=Number())
    player = Record(
        score=Number(),
        points=each(["buildings", "upgrades", "rent", "sales"], Number()),
        cash=Number(),
        loans=Number(),
        upkeep=Number(),
        goods=each(GOODS, Number()),
        hired=Number(),
        hand=Number(),
        stacks=Items(stack, MOST_STACKS),
        strategy_count=Number(),
        drawn_count=Number(),
        strategies=Maybe(Items(strategy, 1 + len(STRATEGY_GOODS))),
        drawn=Maybe(Ranked(tables.strategies)),
        total=Maybe(Number()),
    )
    return {
        "year": OneOf(YEARS),
        "phase": OneOf(PHASES),
        "decision": OneOf(DECISIONS),
        "order": Ranked(seats),
        "upkeep_years": Bag(UPKEEP_YEARS),
        "market": Ranked(ids),
        "passes": Number(),
        "discarded": Bag(ids),
        "decks": each(["factory", "business", "strategy"], Number()),
        "piles": each(moves.PILES, Number()),
        "spaces": each(moves.SPACES, OneOf(seats)),
        "training": Listed([Pile(seats, players * workers)] * 2),
        "temp_worker": OneOf(seats),
        "producible": Bag(GOODS),
        "card": OneOf(ids),
        "currency": OneOf(["money", "points"]),
        "boosted": OneOf(ids),
        "allowance": Items(Record(card=OneOf(businesses), sets=Number()), workers),
        "services": Bag(moves.SERVICES),
        "players": BySeat(players, player),
    }


def _actions(tables: Tables, cards: list[Building]) -> tuple[list[str], list[RelativeMoves]]:
    fixed = [moves.PASS, moves.NEW_STACK, moves.DONE, moves.SKIP, moves.REPAY, moves.STOP]
    fixed += [*moves.SERVICES, *moves.TAKES, *moves.PLACE.values()]
    for card in cards:
        verbs = [verb for verb in moves.CARD_VERBS if verb != "target" or card.kind == FACTORY]
        fixed += [*(getattr(card.moves, verb) for verb in verbs), *card.moves.sell]
    fixed += [move for ways in STRATEGY_GOODS.values() for move, _ in ways]

    orders = permutations(range(1, DRAWN + 1))
    keeps = RelativeMoves([f"keep drawn cards {a} {b} {c}" for a, b, c in orders], _keeps)

    # Each bundle of goods has an action of its own, unless the cards allow too many different bundles.
    choices = [_bundles(card, bonuses) for card in cards for bonuses in BONUSES]
    with_bundles = list(dict.fromkeys([*fixed, *(move for choice in choices for move in choice)]))
    if len(with_bundles) + len(keeps.names) <= MOST_ACTIONS:
        return with_bundles, [keeps]
    names = [f"bundle {number} of the card" for number in range(1, max(map(len, choices)) + 1)]
    return fixed, [keeps, RelativeMoves(names, partial(_bundles_of_the_card, tables))]


def _keeps(view: Json) -> Sequence[str]:
    drawn = view["you"] is not None and view["players"][view["you"]]["drawn"]
    return moves.keeps(*(card.lower() for card in drawn)) if drawn else ()


@lru_cache(maxsize=1024)
def _bundles(card: Building, bonuses: int) -> list[str]:
    """Every `produce` or `pay` move that the card can allow, whatever is producible."""
    if card.kind == BUSINESS:
        return [move for move, _ in payments(card.lines, EVERY_KIND if card.wild else NO_KINDS)]
    return list(dict.fromkeys([*outputs(card.lines, GOODS, bonuses), *outputs(card.lines, (), bonuses)]))


def _bundles_of_the_card(tables: Tables, view: Json) -> Sequence[str]:
    if view["decision"] not in ("produce", "pay set"):
        return ()
    card, stacks = view["card"], [stack for player in view["players"] for stack in player["stacks"]]
    has_chit = any(stack["top"] == card and stack["upgraded"] for stack in stacks)
    return _bundles(tables.buildings[card], has_chit + (view["boosted"] == card))
