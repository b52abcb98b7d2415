"""The conformance kit can fail: each fault planted in the engine is caught by the check meant for it."""

import pytest

from engines import Event
from engines.kyoto_protocol.cards import by_name
from engines.kyoto_protocol.state import KyotoState
from tests.engines import test_conformance as kit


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


HIDDEN = kit.test_hidden_cards_change_no_byte_of_another_seats_view_or_events
CLONES = kit.test_a_clone_is_independent_and_has_the_same_future
INVARIANTS = kit.test_every_policy_ends_the_game_and_keeps_the_invariants
ALIASES = kit.test_views_and_events_are_plain_json_that_shares_nothing_with_the_state


@pytest.mark.parametrize(
    ("fault", "method", "check", "error"),
    [
        (show_the_next_hand, "view", HIDDEN, AssertionError),
        (order_the_offer_by_the_top_card, "view", HIDDEN, AssertionError),
        (announce_the_drawn_card, "_draw", HIDDEN, AssertionError),
        (peek_before_the_passive_move, "passive", HIDDEN, AssertionError),
        (share_the_hands, "clone", CLONES, AssertionError),
        (share_the_fines, "clone", CLONES, AssertionError),
        (lose_the_played_cards, "_play", INVARIANTS, AssertionError),
        (lend_out_a_list, "view", ALIASES, IndexError),
    ],
    ids=lambda value: getattr(value, "__name__", value)[:32],
)
def test_the_kit_catches(fault, method, check, error, monkeypatch):
    sound = getattr(KyotoState, method)
    monkeypatch.setattr(KyotoState, method, lambda state, *args: fault(state, sound(state, *args), *args))
    with pytest.raises(error):
        check("kyoto-protocol", 3)
