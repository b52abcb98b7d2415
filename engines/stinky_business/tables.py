"""The component set, checked and arranged for play.

A card is its name ("bio 2", "golden glass 7", "garbage"), and `Tables.cards` says what is printed on it.
Boards, sectors, rows and incinerator spaces are indexes, from 0. Each component also carries the
moves that name it.
"""

from dataclasses import dataclass

from engines.components import Entry
from engines.events import Event
from engines.stinky_business import moves
from engines.stinky_business.events import SEATS, by_seat

RECYCLABLES = ("bio", "paper", "plastic", "glass", "aluminium")
JUNK = ("garbage", "toxic")
SECTORS = ("I", "II", "III")
PLAYERS = range(2, len(SEATS) + 1)
MOST_CARDS = 400
MOST_MONEY = 999  # for any one price, income or card

# Bots import these three moves from here.
RESIGN, INVEST, DONE = moves.RESIGN, moves.INVEST, moves.DONE

Pile = tuple[str, ...]
"""Some cards, by name."""


@dataclass(frozen=True, slots=True)
class Card:
    name: str
    type: str
    value: int
    golden: bool
    board: int | None  # None for junk
    points: int  # if it ends the game in a landfill or a hand
    landfilled: list[Event]  # by seat
    place: str
    hold: str
    landfill: str
    load: str


@dataclass(frozen=True, slots=True)
class Token:
    """What can be bought for one type's board."""

    index: int
    type: str
    price: int
    spaces: int
    facility: str
    multiplier: str


@dataclass(frozen=True, slots=True)
class Sector:
    index: int
    name: str
    unlock_cost: int
    plant_cost: int
    full_row_points: int
    rows: tuple["Row", ...]  # its part of Tables.rows


@dataclass(frozen=True, slots=True)
class Row:
    index: int
    sector: int
    number: int  # from 1 at the top of its sector
    draws: tuple[int, ...]  # with one plant, and with two
    first_plant: str
    second_plant: str
    shuffle_names: dict[int, str]  # for `shuffled`, by round


@dataclass(frozen=True, slots=True)
class Space:
    """A place for one incinerator."""

    index: int
    cost: int
    incinerator: str


@dataclass(frozen=True, slots=True, eq=False)
class Tables:
    rounds: int
    hand_limit: int
    litter_draw: int
    sector_size: int
    resign_income: int
    resigned: list[Event]  # by seat
    starting_money: tuple[int, ...]  # by seat
    markers: dict[int, int]  # by number of players
    supply: dict[int, tuple[int, ...]]  # by number of players, then board
    cards: dict[str, Card]
    unburnable: frozenset[str]
    ordinary: Pile
    golden: Pile
    tokens: tuple[Token, ...]
    top_multiplier: int
    sectors: tuple[Sector, ...]
    rows: tuple[Row, ...]  # of all the sectors, in the order in which they recycle
    spaces: tuple[Space, ...]
    cards_per_burn: int
    burn_rates: tuple[int, ...]  # by the first sector that is unlocked
    open_board_points: tuple[int, ...]
    incinerator_points: int
    money_per_point: int
    card_moves: dict[str, tuple[str, Card]]  # the verb and the card of each move that names a card
    purchases: dict[str, Token | Row | Space]  # what each `buy` move is about


def _money(entry: Entry) -> int:
    return entry.integer(0, MOST_MONEY)


def _points(entry: Entry) -> int:
    return entry.integer(-99, 99)


def _deck(deck: Entry, scoring: Entry) -> tuple[dict[str, Card], Pile]:
    """What each card says, and all the cards in the box."""
    cards: dict[str, Card] = {}
    box: list[str] = []
    for entry in deck.only("cards")["cards"].items(1, 40):
        entry.only("type", "value", "golden", "count")
        type, golden = entry["type"].choice(RECYCLABLES + JUNK), entry["golden"].flag()
        if type in JUNK:
            if golden:
                entry["golden"].fail(f"must be false: {type} cannot be golden")
            name, value, board, points = type, entry["value"].integer(0, 0), None, scoring[type]
        else:
            value, board = _money(entry["value"]), RECYCLABLES.index(type)
            name = f"golden {type} {value}" if golden else f"{type} {value}"
            points = scoring["golden" if golden else "waste"]
        if name in cards:
            entry.fail(f"lists {name} a second time. Add its count to the first entry")
        landfilled = by_seat("landfill", card=name, points=_points(points))
        cards[name] = Card(
            name, type, value, golden, board, _points(points), landfilled, **moves.for_card(name)
        )
        box += [name] * entry["count"].integer(0, 200)
    if len(box) > MOST_CARDS:
        deck["cards"].fail(f"has {len(box)} cards in all, and may have at most {MOST_CARDS}")
    return cards, tuple(box)


def _token(type: str, entry: Entry) -> Token:
    entry.only("price", "spaces")
    price, spaces = _money(entry["price"]), entry["spaces"].integer(1, 8)
    return Token(RECYCLABLES.index(type), type, price, spaces, *moves.for_token(type))


def _sectors(entries: Entry, rounds: int) -> tuple[tuple[Sector, ...], tuple[Row, ...]]:
    sectors: list[Sector] = []
    rows: list[Row] = []
    for index, name in enumerate(SECTORS):
        entry = entries.only(*SECTORS)[name].only("unlock", "build", "full_row_points", "rows")
        unlock = entry["unlock"].integer(0, 0 if name == "III" else MOST_MONEY)
        top = len(rows)
        for number, row in enumerate(entry["rows"].items(1, 8), 1):
            one, two = row.items(2)
            draws = (one.integer(1, 12), two.integer(one.value, 12))
            shuffle_names = {round: f"round {round} row {len(rows)}" for round in range(1, rounds + 1)}
            rows.append(Row(len(rows), index, number, draws, *moves.for_row(name, number), shuffle_names))
        cost, points = _money(entry["build"]), _points(entry["full_row_points"])
        sectors.append(Sector(index, name, unlock, cost, points, tuple(rows[top:])))
    return tuple(sectors), tuple(rows)


def build_tables(components: Entry) -> Tables:
    components.only("game", "players", "deck", "boards", "multipliers", "sectors", "incineration", "scoring")
    game = components["game"].only(
        *("min_players", "max_players", "rounds", "hand_limit", "litter_draw", "sector_size"),
        *("resign_income", "starting_money"),
    )
    game["min_players"].integer(PLAYERS[0], PLAYERS[0])
    game["max_players"].integer(PLAYERS[-1], PLAYERS[-1])

    markers, supply = {}, {}
    for players in PLAYERS:
        entry = components["players"].only(*map(str, PLAYERS))[str(players)]
        facilities = entry.only("markers", "facility_tokens")["facility_tokens"].only(*RECYCLABLES)
        markers[players] = entry["markers"].integer(0, 30)
        supply[players] = tuple(facilities[type].integer(0, 40) for type in RECYCLABLES)

    # `in_box` is checked but not used, since the rules treat multiplier tokens as unlimited (R3).
    multipliers = components["multipliers"].only("max", "in_box")
    in_box = multipliers["in_box"].only(*(f"x{times}" for times in range(2, 9)))
    for token in in_box.keys():  # noqa: SIM118
        in_box[token].integer(0, 999)

    burning = components["incineration"].only("costs", "cards_per_plant", "unburnable", "income")
    rates = ("I_open", "only_II_open", "both_locked")
    unburnable = [entry.choice(RECYCLABLES + JUNK) for entry in burning["unburnable"].items(0, 7)]

    scoring = components["scoring"].only(
        "open_boards", "incinerator", "money_per_point", "toxic", "garbage", "waste", "golden"
    )
    # These are checked even if the deck has no card of that kind.
    for kind in (*JUNK, "waste", "golden"):
        _points(scoring[kind])

    cards, box = _deck(components["deck"], scoring)
    golden = tuple(name for name in box if cards[name].golden)
    ordinary = tuple(name for name in box if not cards[name].golden)
    rounds, sector_size = game["rounds"].integer(1, 30), game["sector_size"].integer(1, 30)
    if rounds != len(golden):
        game["rounds"].fail(f"is {rounds}, but must equal the number of golden cards, which is {len(golden)}")
    if len(ordinary) < 2 * sector_size:
        components["deck"]["cards"].fail(
            f"has {len(ordinary)} ordinary cards, but sectors II and III start with {2 * sector_size}"
        )

    sectors, rows = _sectors(components["sectors"], rounds)
    tokens = tuple(_token(type, components["boards"].only(*RECYCLABLES)[type]) for type in RECYCLABLES)
    spaces = tuple(
        Space(index, _money(cost), moves.for_space(index + 1))
        for index, cost in enumerate(burning["costs"].items(1, 8))
    )
    return Tables(
        rounds=rounds,
        hand_limit=game["hand_limit"].integer(0, 6),
        litter_draw=game["litter_draw"].integer(1, 12),
        sector_size=sector_size,
        resign_income=_money(game["resign_income"]),
        resigned=by_seat("resign", income=_money(game["resign_income"])),
        starting_money=tuple(map(_money, game["starting_money"].items(PLAYERS[-1]))),
        markers=markers,
        supply=supply,
        cards=cards,
        unburnable=frozenset(name for name, card in cards.items() if card.type in unburnable),
        ordinary=ordinary,
        golden=golden,
        tokens=tokens,
        top_multiplier=multipliers["max"].integer(1, 8),
        sectors=sectors,
        rows=rows,
        spaces=spaces,
        cards_per_burn=burning["cards_per_plant"].integer(1, 12),
        burn_rates=tuple(_money(burning["income"].only(*rates)[rate]) for rate in rates),
        open_board_points=tuple(map(_points, scoring["open_boards"].items(len(RECYCLABLES) + 1))),
        incinerator_points=_points(scoring["incinerator"]),
        money_per_point=scoring["money_per_point"].integer(1, 99),
        card_moves={
            move: (verb, cards[name]) for name in cards for verb, move in moves.for_card(name).items()
        },
        purchases={
            **{move: token for token in tokens for move in (token.facility, token.multiplier)},
            **{move: row for row in rows for move in (row.first_plant, row.second_plant)},
            **{space.incinerator: space for space in spaces},
        },
    )
