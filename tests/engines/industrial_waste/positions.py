"""Positions made to order. Values that a test does not state are the start values."""

from engines import GAMES
from engines.industrial_waste import actions
from engines.industrial_waste.cards import EMPTY, hand_of
from engines.industrial_waste.state import WasteState

GAME = GAMES["industrial-waste"]
SPARE = "bribery"
"""A card that keeps a rival in the round and does nothing."""
PLENTY = "order " * 5 + "growth " * 5 + "recycle " * 5
"""A deck that fills five columns without a repeat."""


def cards(names):
    return tuple(names.split())


def position(*factories, players=2, **shared):
    """Seat 0 is to act. Each factory is a dict of values for one seat; a `hand` is a string of card names."""
    state = WasteState(GAME.components.tables, max(players, len(factories)), seed=1)
    state.phase, state.deck = "actions", tuple(card for card in state.tables.cards if card != "accident") * 2
    state.hands = [hand_of((SPARE,) * 4)] * state.players
    for seat, factory in enumerate(factories):
        for name, value in factory.items():
            if name == "hand":
                state.hands[seat] = hand_of(cards(value))
            else:
                getattr(state, name)[seat] = value
    for name, value in shared.items():
        setattr(state, name, list(value) if name == "discards" else value)
    state.options = actions.legal(state, 0)
    return state


def dealt(deck, *factories, **shared):
    """A round just begun on a stacked deck, and its events."""
    state, events = position(*factories, **shared), []
    state.deck, state.hands = cards(deck), [EMPTY] * state.players
    state._start_round(events)
    return state, [event.reveal() for event in events]


def play(state, *moves):
    return [event.reveal() for move in moves for event in state.apply(move)]


def values(state, seat, *names):
    found = tuple(state.view(None)["players"][seat][name] for name in names)
    return found if len(names) > 1 else found[0]


def types(events):
    return [event["type"] for event in events]
