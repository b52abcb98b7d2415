"""Phase 3: the actions. When each card may be played, and what it does."""

from engines.events import Event
from engines.industrial_waste import events
from engines.industrial_waste.moves import ACTIONS, Action, Moves, bids_up_to, innovations
from engines.industrial_waste.position import ACTING, AUCTION, CLOCKWISE, COSTS, Position, at_most
from engines.industrial_waste.tables import TRACKS


def legal(state: Position, seat: int) -> Moves:
    """A play that would change nothing is not offered, except for Recycle and Trash Tourism (R25)."""
    hand = state.hands[seat]
    moves: Moves = ()
    if hand.order and not state.lacks_for_order(seat):
        moves += hand.order
    if hand.growth and state.growth[seat] < state.tables.growth_goal:
        moves += hand.growth
    if hand.innovation_steps:
        moves += innovations(state.tracks[seat], hand.innovation_steps)
    if hand.hire and state.workers[seat] < state.tables.workers:
        moves += hand.hire
    if hand.fire and state.workers[seat] > 1:
        moves += hand.fire
    if hand.repay and state.loans[seat] and state.cash[seat] >= state.tables.loan:
        moves += hand.repay
    return moves + hand.always


def act(state: Position, seat: int, move: str) -> list[Event]:
    """The seat plays, discards or saves a card. The seat on its left is next, to bid or else to act."""
    action, hands = ACTIONS[move], state.hands
    happened = _EFFECTS[action.name](state, seat, action)
    hands[seat] = hands[seat].after[move]
    state.discards += action.cards
    state.seat = left = (seat + 1) % state.players
    if state.phase == AUCTION:
        state.options = bids_up_to(state.tables.highest_bid)[0]
    elif hands[left].cards:
        state.options = legal(state, left)
    else:
        next_turn(state, left)
    return happened


def next_turn(state: Position, first: int) -> None:
    """Gives the turn to `first`, or to the next seat that has a card. If none has, the phase ends."""
    for seat in CLOCKWISE[state.players][first]:
        if state.hands[seat].cards:
            state.phase, state.seat, state.options = ACTING, seat, legal(state, seat)
            return
    state.phase = COSTS


def _order(state: Position, seat: int, action: Action) -> list[Event]:
    _, materials, waste = state.tracks[seat]
    income = state.growth[seat] + (state.tables.order_bonus if action.advised else 0)
    state.stock[seat] -= materials
    state.supply += materials
    state.waste[seat] += waste
    state.cash[seat] += income
    return [events.order(seat, action.advised, materials, waste, income)]


def _raw_materials(state: Position, seat: int, action: Action) -> list[Event]:
    """A short supply shrinks the lot, and an empty lot is not auctioned (R10)."""
    _, materials, _ = state.tracks[seat]
    lot = at_most(state.supply, action.strength * materials)
    if lot:
        state.phase, state.seller, state.lot = AUCTION, seat, lot
        state.bids, state.high_bid = (), 0
    return [events.auction(seat, action.advised, lot)]


def _growth(state: Position, seat: int, action: Action) -> list[Event]:
    goal = state.tables.growth_goal
    growth = at_most(goal, state.growth[seat] + action.strength)
    happened = [events.grow(seat, action.advised, growth)]
    if growth == goal and not state.is_last_round():
        happened.append(events.last_round(state.round, seat))
    state.growth[seat] = growth
    return happened


def _innovation(state: Position, seat: int, action: Action) -> list[Event]:
    values, improved = list(state.tracks[seat]), {}
    for track in action.tracks:
        values[track] -= 1
        improved[TRACKS[track]] = values[track]
    state.tracks[seat] = tuple(values)
    cost = action.strength * state.tables.innovation_cost
    happened = [events.innovate(seat, action.advised, improved, cost)]
    state.pay(seat, cost, happened)
    return happened


def _recycle(state: Position, seat: int, action: Action) -> list[Event]:
    removed = at_most(state.waste[seat], action.strength * state.tables.recycle)
    state.waste[seat] -= removed
    return [events.recycle(seat, action.advised, removed)]


def _hire(state: Position, seat: int, action: Action) -> list[Event]:
    state.workers[seat] = at_most(state.tables.workers, state.workers[seat] + action.strength)
    return [events.hire(seat, action.advised, state.workers[seat])]


def _fire(state: Position, seat: int, action: Action) -> list[Event]:
    state.workers[seat] = max(state.workers[seat] - action.strength, 1)
    return [events.fire(seat, action.advised, state.workers[seat])]


def _trash_tourism(state: Position, seat: int, action: Action) -> list[Event]:
    amount, most = action.strength * state.tables.tourism, state.tables.most_waste
    changes = []
    for other, waste in enumerate(state.waste):
        change = -at_most(waste, amount) if other == seat else at_most(most - waste, amount)
        state.waste[other] += change
        changes.append(change)
    return [events.tourism(seat, action.advised, changes)]


def _repay(state: Position, seat: int, action: Action) -> list[Event]:
    state.cash[seat] -= state.tables.loan
    state.loans[seat] -= 1
    return [events.repay(seat, state.tables.loan)]


def _discard(state: Position, seat: int, action: Action) -> list[Event]:
    return [events.DISCARD[action.cards[0]][seat]]


def _save(state: Position, seat: int, action: Action) -> list[Event]:
    state.saved[seat] = card = state.hands[seat].cards[0]
    return [events.SAVE[card][seat]]


_EFFECTS = {
    "play order": _order,
    "play materials": _raw_materials,
    "play growth": _growth,
    "innovate": _innovation,
    "play recycle": _recycle,
    "hire": _hire,
    "fire": _fire,
    "play tourism": _trash_tourism,
    "repay": _repay,
    "discard": _discard,
    "save": _save,
}
