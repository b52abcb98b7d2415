"""The action cards: when each may be played, and what it does. `strength` is 2 with an Advisor, else 1."""

from collections.abc import Callable

from engines.events import Event
from engines.industrial_waste import told
from engines.industrial_waste.moves import (
    DISCARDS,
    FIRES,
    HIRES,
    INNOVATIONS,
    PLAYS,
    REPAY,
    SAVE,
    SPENT,
    Moves,
    innovations,
)
from engines.industrial_waste.position import Position, at_most
from engines.industrial_waste.tables import GROWTH, INPUT, MATERIALS, ORDER, RECYCLE, TOURISM, TRACKS, Cards

Effect = Callable[[Position, int, int], list[Event]]
"""Takes the state, the seat and the strength. The cards are still in the seat's hand."""


def legal_actions(state: Position, seat: int) -> Moves:
    hand = state.hands[seat]
    if hand.settled:
        return hand.always
    moves: Moves = ()
    if hand.order and not state.lacks_for_order(seat):
        moves = hand.order
    if hand.growth and state.growth[seat] < state.tables.growth_goal:
        moves += hand.growth
    if hand.innovation:
        moves += innovations(state.tracks[seat], hand.innovation)
    if hand.hire:
        if state.workers[seat] < state.tables.workers:
            moves += hand.hire
        if state.workers[seat] > 1:
            moves += hand.fire
    if hand.repay and state.loans[seat] and state.cash[seat] >= state.tables.loan:
        moves += hand.repay
    return moves + hand.always


def _order(state: Position, seat: int, strength: int) -> list[Event]:
    _, materials, waste = state.tracks[seat]
    advisor = strength == 2
    income = state.growth[seat] + (state.tables.order_bonus if advisor else 0)
    state.stock[seat] -= materials
    state.supply += materials
    state.waste[seat] += waste
    state.cash[seat] += income
    return [told.order(seat, advisor, materials, waste, income)]


def _raw_materials(state: Position, seat: int, strength: int) -> list[Event]:
    """A short supply shrinks the lot, and an empty lot is not auctioned (R10)."""
    lot = at_most(state.supply, strength * state.tracks[seat][INPUT])
    if lot:
        state.auction = (seat, lot, ())
    return [told.auction(seat, strength == 2, lot)]


def _growth(state: Position, seat: int, strength: int) -> list[Event]:
    goal = state.tables.growth_goal
    growth = at_most(goal, state.growth[seat] + strength)
    events = [told.grow(seat, strength == 2, growth)]
    if growth == goal and not state.is_last_round():
        events.append(told.last_round(state.round, seat))
    state.growth[seat] = growth
    return events


def _hire(state: Position, seat: int, strength: int) -> list[Event]:
    state.workers[seat] = workers = at_most(state.tables.workers, state.workers[seat] + strength)
    return [told.hire(seat, strength == 2, workers)]


def _fire(state: Position, seat: int, strength: int) -> list[Event]:
    state.workers[seat] = workers = max(state.workers[seat] - strength, 1)
    return [told.fire(seat, strength == 2, workers)]


def _innovating(tracks: tuple[int, ...]) -> Effect:
    def innovate(state: Position, seat: int, strength: int) -> list[Event]:
        values, improved = [*state.tracks[seat]], {}
        for track in tracks:
            values[track] = improved[TRACKS[track]] = values[track] - 1
        state.tracks[seat] = tuple(values)
        cost = strength * state.tables.innovation_cost
        events = [told.innovate(seat, strength == 2, improved, cost)]
        state.pay(seat, cost, events)
        return events

    return innovate


def _recycle(state: Position, seat: int, strength: int) -> list[Event]:
    removed = at_most(state.waste[seat], strength * state.tables.recycle)
    state.waste[seat] -= removed
    return [told.recycle(seat, strength == 2, removed)]


def _trash_tourism(state: Position, seat: int, strength: int) -> list[Event]:
    amount, most = strength * state.tables.tourism, state.tables.most_waste
    changes = []
    for other, waste in enumerate(state.waste):
        change = -at_most(waste, amount) if other == seat else at_most(most - waste, amount)
        state.waste[other] += change
        changes.append(change)
    return [told.tourism(seat, strength == 2, changes)]


def _repay(state: Position, seat: int, strength: int) -> list[Event]:
    state.cash[seat] -= state.tables.loan
    state.loans[seat] -= 1
    return [told.repay(seat, state.tables.loan)]


def _discarding(card: str) -> Effect:
    by_seat = told.DISCARD[card]
    return lambda state, seat, strength: [by_seat[seat]]


def _save(state: Position, seat: int, strength: int) -> list[Event]:
    state.saved[seat] = card = state.hands[seat].cards[0]
    return [told.SAVE[card][seat]]


_EFFECTS: dict[str, Effect] = {
    **dict.fromkeys(PLAYS[ORDER], _order),
    **dict.fromkeys(PLAYS[MATERIALS], _raw_materials),
    **dict.fromkeys(PLAYS[GROWTH], _growth),
    **dict.fromkeys(HIRES, _hire),
    **dict.fromkeys(FIRES, _fire),
    **{move: _innovating(tracks) for move, tracks in INNOVATIONS.items()},
    **dict.fromkeys(PLAYS[RECYCLE], _recycle),
    **dict.fromkeys(PLAYS[TOURISM], _trash_tourism),
    **{move: _discarding(card) for move, card in DISCARDS.items()},
    REPAY: _repay,
    SAVE: _save,
}

# For each move: its effect, the cards that it discards, and its strength.
ACTION_CARDS: dict[str, tuple[Effect, Cards, int]] = {
    move: (effect, SPENT[move], len(SPENT[move])) for move, effect in _EFFECTS.items()
}
