"""The action cards: when each may be played, and what it does. `strength` is 2 with an Advisor, else 1."""

from collections.abc import Callable
from functools import partial

from engines.events import Event
from engines.industrial_waste.moves import (
    DISCARDS,
    FIRES,
    HIRES,
    INNOVATIONS,
    PLAYS,
    REPAY,
    SAVE,
    Moves,
    innovations,
    unconditional,
)
from engines.industrial_waste.position import Position
from engines.industrial_waste.tables import (
    ADVISOR,
    GROWTH,
    HIRING,
    INNOVATION,
    INPUT,
    MATERIALS,
    ORDER,
    RECYCLE,
    TOURISM,
    TRACKS,
    Cards,
)


def legal_actions(state: Position, seat: int) -> Moves:
    tables, hand = state.tables, state.hands[seat]
    strength = 2 if ADVISOR in hand else 1
    moves: Moves = ()
    if ORDER in hand and not state.lacks_for_order(seat):
        moves += PLAYS[ORDER][:strength]
    if GROWTH in hand and state.growth[seat] < tables.growth_goal:
        moves += PLAYS[GROWTH][:strength]
    if INNOVATION in hand:
        moves += innovations(state.tracks[seat], strength)
    if HIRING in hand:
        if state.workers[seat] < tables.workers:
            moves += HIRES[:strength]
        if state.workers[seat] > 1:
            moves += FIRES[:strength]
    if ADVISOR in hand and state.loans[seat] and state.cash[seat] >= tables.loan:
        moves += (REPAY,)
    return moves + unconditional(hand)


def take_action(state: Position, seat: int, move: str) -> list[Event]:
    if move == SAVE:
        (card,) = state.hands[seat]
        state.hands[seat], state.saved[seat] = (), card
        return [Event("save", {"seat": seat, "card": card})]
    spent, effect = _ACTIONS[move]
    state.hands[seat] = _without(state.hands[seat], spent)
    state.discards += spent
    return effect(state, seat, len(spent))


def _without(hand: Cards, spent: Cards) -> Cards:
    left = list(hand)
    for card in spent:
        left.remove(card)
    return tuple(left)


def _order(state: Position, seat: int, strength: int) -> list[Event]:
    _, materials, waste = state.tracks[seat]
    advisor = strength == 2
    income = state.growth[seat] + (state.tables.order_bonus if advisor else 0)
    state.stock[seat] -= materials
    state.supply += materials
    state.waste[seat] += waste
    state.cash[seat] += income
    fields = {"seat": seat, "advisor": advisor, "materials": materials, "waste": waste, "income": income}
    return [Event("order", fields)]


def _raw_materials(state: Position, seat: int, strength: int) -> list[Event]:
    """A short supply shrinks the lot, and an empty lot is not auctioned (R10)."""
    lot = min(strength * state.tracks[seat][INPUT], state.supply)
    if lot:
        state.auction = (seat, lot, ())
    return [Event("auction", {"seat": seat, "advisor": strength == 2, "lot": lot})]


def _growth(state: Position, seat: int, strength: int) -> list[Event]:
    goal = state.tables.growth_goal
    growth = min(state.growth[seat] + strength, goal)
    events = [Event("grow", {"seat": seat, "advisor": strength == 2, "growth": growth})]
    if growth == goal and not state.is_last_round():
        events.append(Event("last_round", {"round": state.round, "seat": seat}))
    state.growth[seat] = growth
    return events


def _hire(state: Position, seat: int, strength: int) -> list[Event]:
    state.workers[seat] = workers = min(state.workers[seat] + strength, state.tables.workers)
    return [Event("hire", {"seat": seat, "advisor": strength == 2, "workers": workers})]


def _fire(state: Position, seat: int, strength: int) -> list[Event]:
    state.workers[seat] = workers = max(state.workers[seat] - strength, 1)
    return [Event("fire", {"seat": seat, "advisor": strength == 2, "workers": workers})]


def _innovation(tracks: tuple[int, ...], state: Position, seat: int, strength: int) -> list[Event]:
    values = list(state.tracks[seat])
    for track in tracks:
        values[track] -= 1
    state.tracks[seat] = tuple(values)
    cost = strength * state.tables.innovation_cost
    improved = {TRACKS[track]: values[track] for track in tracks}
    events = [Event("innovate", {"seat": seat, "advisor": strength == 2, "tracks": improved, "cost": cost})]
    state.pay(seat, cost, events)
    return events


def _recycle(state: Position, seat: int, strength: int) -> list[Event]:
    removed = min(strength * state.tables.recycle, state.waste[seat])
    state.waste[seat] -= removed
    return [Event("recycle", {"seat": seat, "advisor": strength == 2, "removed": removed})]


def _trash_tourism(state: Position, seat: int, strength: int) -> list[Event]:
    amount, most = strength * state.tables.tourism, state.tables.most_waste
    changes = [min(amount, most - waste) for waste in state.waste]
    changes[seat] = -min(amount, state.waste[seat])
    state.waste = [waste + change for waste, change in zip(state.waste, changes, strict=True)]
    return [Event("tourism", {"seat": seat, "advisor": strength == 2, "changes": changes})]


def _repay(state: Position, seat: int, strength: int) -> list[Event]:
    state.cash[seat] -= state.tables.loan
    state.loans[seat] -= 1
    return [Event("repay", {"seat": seat, "amount": state.tables.loan})]


def _discard(card: str, state: Position, seat: int, strength: int) -> list[Event]:
    return [Event("discard", {"seat": seat, "card": card})]


Effect = Callable[[Position, int, int], list[Event]]

# For each move, the cards that it spends (the Advisor first) and its effect.
_ACTIONS: dict[str, tuple[Cards, Effect]] = {
    move: (spent, effect)
    for card, moves, effect in (
        (ORDER, PLAYS[ORDER], _order),
        (MATERIALS, PLAYS[MATERIALS], _raw_materials),
        (GROWTH, PLAYS[GROWTH], _growth),
        (HIRING, HIRES, _hire),
        (HIRING, FIRES, _fire),
        (RECYCLE, PLAYS[RECYCLE], _recycle),
        (TOURISM, PLAYS[TOURISM], _trash_tourism),
    )
    for move, spent in zip(moves, ((card,), (ADVISOR, card)), strict=True)
}
_ACTIONS |= {
    move: ((ADVISOR, INNOVATION) if len(tracks) == 2 else (INNOVATION,), partial(_innovation, tracks))
    for move, tracks in INNOVATIONS.items()
}
_ACTIONS |= {move: ((card,), partial(_discard, card)) for move, card in DISCARDS.items()}
_ACTIONS[REPAY] = ((ADVISOR,), _repay)
