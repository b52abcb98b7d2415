"""The sentences whose wording depends on what happened."""

import pytest

from tests.engines.industrial_waste.positions import GAME, play, position


@pytest.mark.parametrize(
    ("waste", "sentence"),
    [
        ((3, 0, 0), "{0} plays Trash Tourism, sheds 1 waste and dumps 1 waste on every rival."),
        ((0, 16, 4), "{0} plays Trash Tourism and dumps 1 waste on {2}."),
        ((2, 16, 16), "{0} plays Trash Tourism and sheds 1 waste."),
        ((0, 16, 16), "{0} plays Trash Tourism, to no effect."),
    ],
)
def test_trash_tourism_tells_only_the_waste_that_moved(waste, sentence):
    state = position({"hand": "tourism"}, players=3, waste=list(waste))
    assert GAME.narrate(*play(state, "play tourism")) == sentence


def test_a_move_is_told_before_the_loan_that_it_forces():
    state = position({"hand": "advisor innovation", "cash": 4, "tracks": (2, 5, 5)})
    assert [GAME.narrate(event) for event in play(state, "innovate labour output with advisor")] == [
        "{0}, with an Advisor, innovates for 10 million: an order now needs 1 worker and makes 4 waste.",
        "{0} is short of cash and takes a loan of 10 million.",
    ]


def test_a_sale_says_who_is_paid():
    state = position({"hand": "materials"})
    play(state, "play materials", "bid 4")
    assert GAME.narrate(play(state.clone(), "pass")[-1]) == "{1} wins 5 materials and pays {0} 4 million."
    assert GAME.narrate(play(state, "bid 5")[-1]) == "{0} wins 5 materials and pays the bank 5 million."
