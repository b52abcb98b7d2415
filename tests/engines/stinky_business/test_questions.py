"""What a person is told about a decision."""

import pytest

from tests.engines.stinky_business.scenes import GAME, give_board, scene

MINUS = "\N{MINUS SIGN}"
FULL_HAND = [("bio 1", "bio 2"), ()]


def asked(state):
    return GAME.ask(state.view(state.seat), state.legal())


def notes(state):
    return {choice.move: choice.note for choice in asked(state).choices}


@pytest.mark.parametrize("phase", ["litter", "recycle"])
def test_a_card_that_can_only_be_buried_says_why(phase):
    state = scene(phase=phase, drawn=["garbage", "glass 5", "paper 2"], hands=FULL_HAND)
    give_board(state, 0, "paper", 1, cards=("paper 3",))
    assert [note for move, note in notes(state).items() if move != "done"] == [
        f"{MINUS}1 point. Junk cannot go on a board or in your hand",
        f"{MINUS}2 points. Your glass board has no facility, and your hand is full",
        f"{MINUS}2 points. Your paper board is full this round, and your hand is full",
    ]


@pytest.mark.parametrize(("capacity", "hands"), [(1, FULL_HAND), (0, [(), ()])])
def test_a_card_that_can_go_elsewhere_gives_only_the_cost_of_burying_it(capacity, hands):
    state = scene(phase="recycle", drawn=["paper 2"], hands=hands)
    give_board(state, 0, "paper", capacity)
    assert notes(state)["landfill paper 2"] == f"{MINUS}2 points"


@pytest.mark.parametrize(
    ("phase", "round", "capacity", "note"),
    [
        ("recycle", 10, 2, f"Pays $4 once loaded. Unused: {MINUS}2 points"),
        ("recycle", 9, 1, f"Your paper board is full this round. Unused: {MINUS}2 points"),
        ("litter", 10, 1, f"Your paper board is full this round. Unused: {MINUS}2 points"),
        ("recycle", 10, 1, f"Your paper board is full this round. {MINUS}2 points, as the game ends"),
    ],
)
def test_holding_promises_money_only_if_the_board_has_room(phase, round, capacity, note):
    state = scene(phase=phase, round=round, drawn=["paper 2"])
    give_board(state, state.seat, "paper", capacity, multiplier=2, cards=("paper 3",))
    assert notes(state)["hold paper 2"] == note


@pytest.mark.parametrize("capacity", [0, 1])
def test_littering_mentions_loading_only_when_a_card_can_be_loaded(capacity):
    state = scene(drawn=["garbage"], hands=FULL_HAND)
    give_board(state, 0, "bio", capacity)
    assert ("You may first load" in asked(state).prompt) == bool(capacity)


def test_the_last_investment_says_what_money_is_worth_and_resigning_is_not_giving_up():
    question = asked(scene(phase="declare", round=10))
    assert question.prompt == "Will you invest in the last round? Every $5 you keep is a point."
    assert [choice.words for choice in question.choices] == ["Invest", "Sit out and take $5"]
