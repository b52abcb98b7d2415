"""Sixteen positions worked out from the rules. The first four are the rulebook's own."""

import pytest

from tests.engines.industrial_waste.positions import PLENTY, cards, dealt, play, position, types, values

WAIT = "discard bribery"


def test_an_order_at_the_start_earns_14_and_turns_5_materials_into_waste():
    state = position({"hand": "order"})
    play(state, "play order")
    assert values(state, 0, "cash", "stock", "waste") == (29, 0, 5)
    assert state.supply == 45


def test_a_seller_buys_the_lot_innovates_and_fills_a_cheaper_order():
    state = position({"hand": "materials innovation order"}, players=4)
    play(state, "play materials", "bid 4", "pass", "bid 6", "bid 7")
    assert (*values(state, 0, "cash", "stock"), state.supply) == (8, 10, 25)
    play(state, WAIT, WAIT, WAIT, "innovate input")
    assert values(state, 0, "cash", "input") == (3, 4)
    play(state, WAIT, WAIT, WAIT, "play order")
    assert values(state, 0, "cash", "stock", "waste") == (17, 6, 5)


def test_a_doubled_recycle_a_growth_and_a_save_leave_four_cards_next_round():
    state = position({"hand": "advisor recycle growth materials", "waste": 11, "growth": 16})
    play(state, "play recycle with advisor", WAIT, "play growth", WAIT, "save", WAIT, WAIT)
    assert values(state, 0, "waste", "growth", "saved") == (5, 17, "materials")
    play(state, "pick 0", "pick 1")
    assert [len(hand.cards) for hand in state.hands] == [4, 3]
    assert state.saved == [None, None]


@pytest.mark.parametrize(("supply", "lot"), [(20, 8), (3, 3)])
def test_an_advisor_doubles_the_lot_as_far_as_the_supply_goes(supply, lot):
    state = position({"hand": "advisor materials", "tracks": (5, 4, 5)}, supply=supply)
    play(state, "play materials with advisor")
    assert state.view(0)["auction"]["lot"] == lot


def test_with_an_empty_supply_both_cards_are_spent_and_nobody_bids():
    state = position({"hand": "advisor materials"}, supply=0)
    play(state, "play materials with advisor")
    assert (state.phase, state.seat, state.hands[0].cards) == ("actions", 1, ())
    assert state.discards == ["advisor", "materials"]


def test_an_outbid_rival_keeps_the_loans_taken_to_bid():
    state = position({"hand": "materials"}, {"cash": 3})
    play(state, "play materials", "bid 14", "bid 15")
    assert values(state, 1, "cash", "loans", "stock") == (23, 2, 5)
    assert values(state, 0, "cash", "loans", "stock") == (0, 0, 10)


def test_a_rival_who_wins_pays_the_seller():
    state = position({"hand": "materials"}, {"cash": 3})
    play(state, "play materials", "bid 14", "pass")
    assert values(state, 1, "cash", "loans", "stock") == (9, 2, 10)
    assert values(state, 0, "cash", "stock") == (29, 5)


def test_nothing_changes_hands_when_all_pass():
    state = position({"hand": "materials"}, players=3)
    assert types(play(state, "play materials", "pass", "pass", "pass"))[-1] == "no_sale"
    assert (state.cash, state.stock, state.supply) == ([15] * 3, [5] * 3, 35)


def test_a_bid_of_50_leaves_only_a_pass():
    state = position({"hand": "materials"})
    play(state, "play materials", "bid 50")
    assert state.legal() == ("pass",)


def test_an_order_needs_room_for_its_waste():
    assert "play order" not in position({"hand": "order", "waste": 12}).legal()
    state = position({"hand": "order advisor", "waste": 11, "growth": 17})
    play(state, "play order with advisor")
    assert values(state, 0, "waste", "cash", "stock") == (16, 37, 0)


def test_an_accident_treats_each_zone_and_a_bribe_as_it_should():
    state, _ = dealt(
        f"accident {PLENTY}",
        {"waste": 8, "cash": 0, "growth": 16},
        {"waste": 9, "cash": 4, "growth": 14},
        {"waste": 13, "cash": 10, "growth": 15},
        {"waste": 16, "cash": 10, "growth": 18, "saved": "bribery"},
    )
    assert (state.seat, state.legal()) == (3, ("bribe", "decline"))
    play(state, "bribe")
    after = [values(state, seat, "cash", "loans", "growth") for seat in range(4)]
    assert after == [(0, 0, 16), (9, 1, 14), (0, 0, 14), (9, 1, 18)]
    assert (state.saved[3], state.discards, state.waste) == (None, ["bribery"], [8, 9, 13, 16])


def test_doubled_trash_tourism_stops_at_both_ends_of_the_track():
    state = position({"hand": "tourism advisor", "waste": 1}, {"waste": 15}, {"waste": 7})
    play(state, "play tourism with advisor")
    assert state.waste == [0, 16, 9]


def test_a_doubled_innovation_needs_two_real_steps_and_may_force_a_loan():
    state = position({"hand": "innovation advisor", "tracks": (2, 1, 5), "cash": 4})
    doubled = [move for move in state.legal() if move.endswith("with advisor")]
    assert doubled == ["innovate labour output with advisor", "innovate output output with advisor"]
    play(state, doubled[1])
    assert values(state, 0, "output", "cash", "loans") == (3, 4, 1)


def test_repaying_needs_ten_in_cash():
    assert position({"hand": "advisor", "loans": 2, "cash": 9}).legal() == ("discard advisor", "save")
    state = position({"hand": "advisor", "loans": 2, "cash": 10})
    play(state, "repay")
    assert values(state, 0, "cash", "loans", "hand") == (0, 1, [])


def test_two_raw_materials_leave_only_one_move():
    assert position({"hand": "materials materials"}).legal() == ("play materials",)


@pytest.mark.parametrize(
    ("move", "cash", "outcome"),
    [(WAIT, 20, (13, 19, 46)), ("save", 20, (12, 20, 47)), ("save", 19, (12, 19, 46))],
)
def test_the_closing_bribe_is_paid_only_when_it_helps(move, cash, outcome):
    factory = {"growth": 20, "workers": 2, "cash": cash, "loans": 1, "waste": 10, "tracks": (2, 3, 1)}
    state = position({"hand": "bribery", **factory}, {"hand": ""})
    play(state, move)
    assert (*values(state, 0, "cash", "growth"), state.result().scores[0]) == outcome


def test_a_deal_discards_repeats_and_resumes_after_the_accident():
    top = (
        "order order growth order accident recycle growth growth advisor recycle hiring order bribery tourism"
    )
    state, _ = dealt(top + " innovation" * 39)
    assert tuple(state.columns) == tuple(
        map(cards, ["order recycle hiring", "order growth bribery", "growth advisor tourism"])
    )
    assert tuple(state.discards) == cards("order growth recycle order")
    assert (len(state.deck), state.accident_aside) == (39, True)


@pytest.mark.parametrize(("cash", "ranks"), [(11, [1, 2]), (10, [1, 1])])
def test_cash_breaks_a_tie_and_a_full_tie_is_shared(cash, ranks):
    state = position(
        {"hand": "bribery", "growth": 20, "cash": cash + 5}, {"hand": "", "growth": 20, "cash": 15}
    )
    play(state, WAIT)
    assert state.cash == [cash, 10]
    assert state.result() == ([28, 28], ranks)


def test_the_widest_hand_has_twenty_moves():
    state = position({"hand": "advisor innovation hiring recycle", "workers": 3, "loans": 1})
    verbs = [move.split()[0] for move in state.legal()]
    assert (
        verbs == ["innovate"] * 9 + ["hire"] * 2 + ["fire"] * 2 + ["repay"] + ["play"] * 2 + ["discard"] * 4
    )
