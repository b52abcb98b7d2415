"""Samples keep the cards that a seat can know about, and guess the rest fairly."""

from random import Random

import pytest

from engines import GAMES
from engines.kyoto_protocol.tables import FUELS
from tests.engines.kyoto_protocol.probes import preferring

GAME = GAMES["kyoto-protocol"]


def play(state, *moves):
    """Makes the moves, and returns what seat 0 saw."""
    return [event.view(0) for move in moves for event in state.apply(move)]


def stacked_deal():
    """Two players; the offer is coal, coal and oil, and the deck starts gas, wood, coal, oil."""
    state = GAME.new(2, seed=1)
    state.decks = ((0, 0, 1, 2, 3, 0, 1, *state.decks[0][7:]), *state.decks[1:])
    state.offer = (2, 1, 0, 0, 0)
    return state


def guessed_hands(state, events, samples=200):
    rng = Random(1)
    return [GAME.sample(state.view(0), rng, events=events).hands[1] for _ in range(samples)]


@pytest.mark.parametrize("players", GAME.players)
def test_hands_are_known_exactly_when_nobody_draws(players):
    state, rng, history = GAME.new(players, seed=2), Random(2), []
    while state.seat is not None:
        policy = rng.choice([preferring("take"), preferring("take"), preferring("play", "take")])
        history += play(state, policy(state, rng))
        assert GAME.sample(state.view(0), rng, events=history).hands == state.hands


def test_a_taken_card_stays_in_the_hand_and_a_drawn_one_may_be_anything():
    state = stacked_deal()
    hands = guessed_hands(state, play(state, "take oil", "take coal", "take gas", "draw"))
    assert set(hands) == {(2, 0, 0, 0, 0), (1, 1, 0, 0, 0), (1, 0, 1, 0, 0), (1, 0, 0, 1, 0), (1, 0, 0, 0, 1)}


def test_without_events_a_taken_card_is_forgotten():
    state = stacked_deal()
    play(state, "take oil", "take coal")
    assert len(set(guessed_hands(state, ()))) == len(FUELS)


def test_playing_a_drawn_card_does_not_cancel_a_later_take():
    state = stacked_deal()
    events = play(state, "take oil", "draw", "draw", "play 1 wood", "draw", "take gas")
    events += play(state, "play 1 oil", "take coal")
    assert set(guessed_hands(state, events)) == {(1, 0, 1, 0, 0)}


def test_a_card_that_may_have_been_played_is_no_longer_assumed():
    state = stacked_deal()
    events = play(state, "take oil", "take coal", "take gas", "draw", "play 1 oil", "play 1 coal")
    assert len(set(guessed_hands(state, events))) == len(FUELS)


def test_unseen_cards_are_guessed_in_proportion_with_the_removed_half_among_them():
    state = stacked_deal()
    hands = guessed_hands(state, play(state, "draw", "draw"), samples=3000)
    unseen = [30 - 2, 25 - 1, 20 - 1, 20, 15]
    shares = [sum(counts) / len(hands) for counts in zip(*hands, strict=True)]
    assert shares == pytest.approx([count / sum(unseen) for count in unseen], abs=0.025)
