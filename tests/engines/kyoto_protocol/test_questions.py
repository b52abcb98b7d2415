"""What a person is told about a turn."""

import pytest

from tests.engines.kyoto_protocol.test_examples import GAME, position


def asked(state):
    return GAME.ask(state.view(state.seat), state.legal())


@pytest.mark.parametrize("deck", [1, 2])
@pytest.mark.parametrize("move", ["take coal", "draw"])
def test_a_person_is_warned_before_the_card_that_starts_the_closing_lap(deck, move):
    state = position(round=2, deck=deck)
    warned = "empties the deck" in asked(state).prompt
    state.apply(move)
    assert warned == (state.turns_left is not None) == (deck == 1)


@pytest.mark.parametrize(
    ("round", "turns_left", "note"), [(3, 2, "Too late to play it"), (2, 2, ""), (3, None, "")]
)
def test_only_a_card_taken_in_the_games_last_turn_is_called_useless(round, turns_left, note):
    state = position(round=round, deck=0 if turns_left else 1, turns_left=turns_left)
    assert {choice.note for choice in asked(state).choices if choice.move.startswith("take")} == {note}
