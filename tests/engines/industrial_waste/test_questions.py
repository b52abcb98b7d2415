"""A choice warns of the costs that a newcomer would overlook."""

from tests.engines.industrial_waste.positions import GAME, play, position


def asked(state):
    return GAME.ask(state.view(state.seat), state.legal())


def notes(state):
    return {choice.move: choice.note for choice in asked(state).choices}


def test_a_payment_that_leaves_too_little_for_the_running_costs_says_so():
    def notes_with(cash):
        return notes(position({"hand": "advisor innovation", "cash": cash, "loans": 1}))

    assert notes_with(15)["repay"] == "Pay 10M, and avoid losing 10 points"
    assert notes_with(14)["repay"] == "Pay 10M, and avoid losing 10 points. Leaves 4M, but costs are 5M"
    assert notes_with(10)["innovate input"] == "Pay 5M, +2 track points"
    assert notes_with(5)["innovate input"] == "Pay 5M, +2 track points. Leaves 0M, but costs are 5M"
    assert (
        notes_with(4)["innovate input"] == "Pay 5M (takes 1 loan: \N{MINUS SIGN}10 points), +2 track points"
    )


def test_a_bid_says_what_it_leaves_or_what_its_loans_cost():
    state = position({"hand": "materials"}, {"cash": 12})
    play(state, "play materials")
    assert [notes(state)[f"bid {amount}"] for amount in (7, 8, 23)] == [
        "Leaves you 5M",
        "Leaves 4M, but costs are 5M",
        "Takes 2 loans: \N{MINUS SIGN}20 points, even if outbid",
    ]


def test_an_auction_of_the_last_round_says_that_materials_will_not_score():
    for growth, is_last in ((19, False), (20, True)):
        state = position({"hand": "materials", "growth": growth})
        play(state, "play materials")
        assert ("Leftovers score nothing" in asked(state).prompt) == is_last


def test_an_advisor_says_why_it_cannot_repay():
    def note(**factory):
        return notes(position({"hand": "advisor", **factory}))["discard advisor"]

    assert note(loans=1, cash=9) == "To repay a loan, you would need 10M"
    assert note(loans=1, cash=10) == note(loans=0, cash=9) == ""


def test_the_bids_are_listed_apart_from_passing():
    state = position({"hand": "materials"})
    play(state, "play materials")
    assert {(choice.move == "pass", choice.group) for choice in asked(state).choices} == {
        (True, ""),
        (False, "Your bid"),
    }
