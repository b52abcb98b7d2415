"""Phase 2: in the draft, each seat takes a column as its hand, clockwise from the starter."""

from engines.events import Event
from engines.industrial_waste import actions, events
from engines.industrial_waste.cards import hand_of
from engines.industrial_waste.moves import FIRST_PICKS, PICKS, PICKS_AFTER
from engines.industrial_waste.position import ACTING, DRAFT, Position


def start(state: Position) -> None:
    state.phase, state.seat, state.options = DRAFT, state.starter(), FIRST_PICKS[state.players]


def pick(state: Position, seat: int, move: str) -> list[Event]:
    column = PICKS[move]
    cards, state.columns[column] = state.columns[column], ()
    state.hands[seat] = hand_of(cards)
    state.options = PICKS_AFTER[state.options][move]
    state.seat = (seat + 1) % state.players
    happened = [events.pick(seat, column, cards)]
    if len(state.options) == 1:
        happened.append(_finish(state))
    return happened


def _finish(state: Position) -> Event:
    """The column that nobody took is discarded, and each saved card joins its owner's hand."""
    column = PICKS[state.options[0]]
    leftover, state.columns[column] = state.columns[column], ()
    state.discards += leftover
    returned, state.saved = state.saved, [None] * state.players
    for seat in range(state.players):
        if card := returned[seat]:
            state.hands[seat] = hand_of((*state.hands[seat].cards, card))
    state.phase, state.options = ACTING, actions.legal(state, state.starter())
    return events.draft_end(leftover, returned)
