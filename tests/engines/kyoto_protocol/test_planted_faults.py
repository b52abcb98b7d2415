"""The conformance kit can fail: each fault planted in the engine is caught by the check meant for it."""

import pytest

from engines import Event
from engines.conformance import CHECKS, Fault, Trial
from engines.kyoto_protocol.cards import by_name
from engines.kyoto_protocol.state import KyotoState
from tests.engines.playouts import probes_file


def show_the_next_hand(state, view, seat):
    if seat is not None:
        neighbour = (seat + 1) % state.players
        view["players"][neighbour]["hand"] = by_name(state.hands[neighbour])
    return view


def order_the_offer_by_the_top_card(state, view, seat):
    deck = state.undrawn()[state.round - 1]
    view["offer"].sort(reverse=deck[:1] == (0,))
    return view


def announce_the_drawn_card(state, event, seat):
    return Event("draw", {"seat": seat, **event.secret})


def peek_before_the_passive_move(state, move):
    return state.legal()[state.decks[-1][-1] % len(state.legal())] if state.decks[-1] else move


def share_the_hands(state, twin):
    twin.hands = state.hands
    return twin


def share_the_fines(state, twin):
    twin.pollution = state.pollution
    return twin


def lose_the_played_cards(state, event, seat, fuel, count):
    state.up[seat] = (0, 0, 0, 0, 0)
    return event


def lend_out_a_list(state, view, seat):
    return {**view, "shortfall": state.shortfall}


@pytest.mark.parametrize(
    ("fault", "method", "check"),
    [
        (show_the_next_hand, "view", "leaks"),
        (order_the_offer_by_the_top_card, "view", "leaks"),
        (announce_the_drawn_card, "_draw", "leaks"),
        (peek_before_the_passive_move, "passive", "leaks"),
        (share_the_hands, "clone", "clone"),
        (share_the_fines, "clone", "clone"),
        (lose_the_played_cards, "_play_cards", "invariants"),
        (lend_out_a_list, "view", "json"),
    ],
    ids=lambda value: getattr(value, "__name__", value)[:32],
)
def test_the_kit_catches(fault, method, check, monkeypatch):
    sound = getattr(KyotoState, method)
    monkeypatch.setattr(KyotoState, method, lambda state, *args: fault(state, sound(state, *args), *args))
    with pytest.raises(Fault):
        Trial("kyoto-protocol", probes_file("kyoto-protocol"), sizes=[3]).run(CHECKS[check])
