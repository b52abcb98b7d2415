"""Views and moves as numbers, for training. Trained weights depend on this, so version 1 never changes."""

from engines.encoding import (
    Bag,
    BySeat,
    Encoding,
    Fixed,
    Flag,
    Listed,
    Maybe,
    Number,
    OneOf,
    Pile,
    Record,
    Seats,
    Tally,
)
from engines.stinky_business.moves import DECLARATIONS, DONE
from engines.stinky_business.position import BUY, DECLARE, LITTER, LOAD, OVER, RECYCLE
from engines.stinky_business.tables import SECTORS, Sector, Tables, Token


def version_1(players: int, tables: Tables) -> Encoding:
    seats, cards = Seats(players), sorted(tables.cards)
    most_rows = max(len(sector.rows) for sector in tables.sectors)
    player = Record(
        money=Number(),
        markers=Number(),
        declared=OneOf(DECLARATIONS),
        hand=Maybe(Bag(cards)),
        hand_size=Number(),
        landfill=Pile(cards, len(tables.ordinary) + len(tables.golden)),
        boards=Record({token.type: _board(token, tables) for token in tables.tokens}),
        points=Number(),
    )
    tokens = {
        token.type: Record(price=Fixed(token.price), supply=Number(), spaces=Fixed(token.spaces))
        for token in tables.tokens
    }
    faces = {
        name: {"type": card.type, "value": card.value, "golden": card.golden, "points": card.points}
        for name, card in tables.cards.items()
    }
    fields = {
        "round": Number(),
        "rounds": Fixed(tables.rounds),
        "leader": OneOf(seats),
        "phase": OneOf([LITTER, DECLARE, BUY, RECYCLE, LOAD, OVER]),
        "drawn": Maybe(Bag(cards)),
        "drawn_size": Number(),
        "recycling": Maybe(Record(sector=OneOf(SECTORS), row=OneOf(range(1, most_rows + 1)))),
        "limited_bought": Flag(),
        "deck_size": Number(),
        "golden_size": Number(),
        "discard_size": Number(),
        "discards": Tally(cards),
        "sectors": Record({sector.name: _sector(sector, seats, cards) for sector in tables.sectors}),
        "incinerators": Listed(Record(owner=OneOf(seats), cost=Fixed(space.cost)) for space in tables.spaces),
        "burn_rate": Number(),
        "tokens": Record(tokens),
        "cards": Fixed(faces),
        "players": BySeat(players, player),
    }
    return Encoding(players, fields, [*DECLARATIONS, DONE, *tables.card_moves, *tables.purchases])


def _board(token: Token, tables: Tables) -> Record:
    cards = sorted(name for name, card in tables.cards.items() if card.board == token.index)
    return Record(capacity=Number(), multiplier=Number(), cards=Pile(cards, token.spaces), income=Number())


def _sector(sector: Sector, seats: Seats, cards: list[str]) -> Record:
    rows = [Record(owner=OneOf(seats), plants=Number(), draws=Fixed(list(row.draws))) for row in sector.rows]
    return Record(
        size=Number(),
        cards=Maybe(Bag(cards)) if sector.name == "III" else Fixed(None),
        locked=Flag(),
        unlock_cost=Fixed(sector.unlock_cost),
        plant_cost=Fixed(sector.plant_cost),
        full_row_points=Fixed(sector.full_row_points),
        rows=Listed(rows),
    )
