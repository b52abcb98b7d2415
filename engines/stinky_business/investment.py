"""Phase 2: in investment, each seat resigns or invests, and then the investors buy."""

from engines.events import Event
from engines.stinky_business import events
from engines.stinky_business.moves import DONE, RESIGN, Moves
from engines.stinky_business.position import Board, Position, replaced
from engines.stinky_business.tables import Row, Space, Token


def declare(state: Position, seat: int, move: str) -> Event:
    """A seat that resigns is paid at once, and buys nothing in this round."""
    state.declared[seat] = move
    if move == RESIGN:
        state.money[seat] += state.tables.resign_income
        return state.tables.resigned[seat]
    return events.INVEST[seat]


def purchases(state: Position, seat: int) -> Moves:
    """What the seat may buy and can pay for, and `done`.

    Facilities, first plants and incinerators are limited purchases: a seat makes at most one in a turn.
    """
    tables, money, boards, owners = state.tables, state.money[seat], state.boards[seat], state.owners
    may_buy_limited = not state.limited_bought
    moves = []

    # Facility and multiplier tokens share a board's spaces (R3), and a multiplier needs an open board (R15).
    for token in tables.tokens:
        if token.price <= money:
            board = boards[token.index]
            if board.capacity + board.multiplier <= token.spaces:
                if may_buy_limited and state.supply[token.index]:
                    moves.append(token.facility)
                if board.capacity and board.multiplier < tables.top_multiplier:
                    moves.append(token.multiplier)

    # A plant takes a marker. The first in a row claims that row, and only its owner may add the second.
    if state.markers[seat] and (may_buy_limited or seat in owners):
        for sector in tables.sectors:
            if sector.plant_cost <= money:
                unlocking = 0 if state.unlocked[sector.index] else sector.unlock_cost
                may_start_row = may_buy_limited and sector.plant_cost + unlocking <= money
                for row in sector.rows:
                    owner = owners[row.index]
                    if owner is None:
                        if may_start_row:
                            moves.append(row.first_plant)
                    elif owner == seat and state.plants[row.index] == 1:
                        moves.append(row.second_plant)

    # An incinerator takes a marker too, and any free space.
    if may_buy_limited and state.markers[seat]:
        for space in tables.spaces:
            if space.cost <= money and state.incinerators[space.index] is None:
                moves.append(space.incinerator)
    moves.append(DONE)
    return tuple(moves)


def buy(state: Position, seat: int, move: str) -> list[Event]:
    item = state.tables.purchases[move]
    if isinstance(item, Token):
        return [
            _buy_facility(state, seat, item) if move == item.facility else _buy_multiplier(state, seat, item)
        ]
    if isinstance(item, Row):
        return _buy_plant(state, seat, item)
    return [_buy_incinerator(state, seat, item)]


def _buy_facility(state: Position, seat: int, token: Token) -> Event:
    board = state.boards[seat][token.index]
    state.limited_bought = True
    state.money[seat] -= token.price
    state.supply = replaced(state.supply, token.index, state.supply[token.index] - 1)
    state.set_board(seat, token.index, Board(board.capacity + 1, board.multiplier, board.cards))
    return events.facility(seat, token.type, board.capacity + 1, token.price)


def _buy_multiplier(state: Position, seat: int, token: Token) -> Event:
    board = state.boards[seat][token.index]
    state.money[seat] -= token.price
    state.set_board(seat, token.index, Board(board.capacity, board.multiplier + 1, board.cards))
    return events.multiplier(seat, token.type, board.multiplier + 1, token.price)


def _buy_plant(state: Position, seat: int, row: Row) -> list[Event]:
    sector = state.tables.sectors[row.sector]
    happened = []

    # A sector's first plant unlocks it for everyone (R14).
    if not state.unlocked[row.sector]:
        state.money[seat] -= sector.unlock_cost
        state.unlocked = replaced(state.unlocked, row.sector, True)
        happened.append(events.unlock(seat, sector.name, sector.unlock_cost, state.burn_rate()))

    plants = state.plants[row.index] + 1
    if plants == 1:
        state.limited_bought = True
        state.owners = replaced(state.owners, row.index, seat)
    state.money[seat] -= sector.plant_cost
    state.markers[seat] -= 1
    state.plants = replaced(state.plants, row.index, plants)
    happened.append(events.plant(seat, sector.name, row.number, plants, sector.plant_cost))
    return happened


def _buy_incinerator(state: Position, seat: int, space: Space) -> Event:
    state.limited_bought = True
    state.money[seat] -= space.cost
    state.markers[seat] -= 1
    state.incinerators = replaced(state.incinerators, space.index, seat)
    return events.incinerator(seat, space.index + 1, space.cost)
