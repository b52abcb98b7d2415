"""What a seat may buy in its investment turn, and what each purchase does."""

from engines.events import Event
from engines.stinky_business import told
from engines.stinky_business.position import Position, replaced
from engines.stinky_business.tables import DONE, Moves


def purchases(state: Position, seat: int) -> Moves:
    """Those it can pay for, and `done`. Facilities, first plants and incinerators are limited to one."""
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

    # Each plant and each incinerator takes one of the seat's markers.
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
        if may_buy_limited:
            for space in tables.spaces:
                if space.cost <= money and state.incinerators[space.index] is None:
                    moves.append(space.incinerator)
    moves.append(DONE)
    return tuple(moves)


def buy(state: Position, seat: int, move: str) -> list[Event]:
    what, index = state.tables.purchases[move]
    if what in {"facility", "first_plant", "incinerator"}:
        state.limited_bought = True
    if what in {"facility", "multiplier"}:
        return [_buy_token(state, seat, index, what)]
    state.markers[seat] -= 1
    if what == "incinerator":
        return [_buy_incinerator(state, seat, index)]
    return _buy_plant(state, seat, index)


def _buy_token(state: Position, seat: int, index: int, what: str) -> Event:
    token = state.tables.tokens[index]
    board = state.boards[seat][index]
    state.money[seat] -= token.price
    if what == "facility":
        state.supply = replaced(state.supply, index, state.supply[index] - 1)
        state.set_board(seat, index, board.capacity + 1, board.multiplier, board.cards)
        return told.facility(seat, token.type, board.capacity + 1, token.price)
    state.set_board(seat, index, board.capacity, board.multiplier + 1, board.cards)
    return told.multiplier(seat, token.type, board.multiplier + 1, token.price)


def _buy_incinerator(state: Position, seat: int, index: int) -> Event:
    cost = state.tables.spaces[index].cost
    state.money[seat] -= cost
    state.incinerators = replaced(state.incinerators, index, seat)
    return told.incinerator(seat, index + 1, cost)


def _buy_plant(state: Position, seat: int, index: int) -> list[Event]:
    row = state.tables.rows[index]
    sector = state.tables.sectors[row.sector]
    events = []

    # A sector's first plant unlocks it for everyone (R14).
    if not state.unlocked[row.sector]:
        state.money[seat] -= sector.unlock_cost
        state.unlocked = replaced(state.unlocked, row.sector, True)
        events.append(told.unlock(seat, sector.name, sector.unlock_cost, state.burn_rate()))

    plants = state.plants[index] + 1
    state.money[seat] -= sector.plant_cost
    state.owners = replaced(state.owners, index, seat)
    state.plants = replaced(state.plants, index, plants)
    events.append(told.plant(seat, sector.name, row.number, plants, sector.plant_cost))
    return events
