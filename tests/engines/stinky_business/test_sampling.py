"""A sample is a fair guess, and a better one when the seat remembers."""

from collections import Counter
from random import Random

from tests.engines.stinky_business.probes import POLICIES
from tests.engines.stinky_business.scenes import GAME


def decisions_of_seat_zero(players, seed, policy):
    """The state at each of that seat's decisions, with all the events that it has seen."""
    state, rng = GAME.new(players, seed), Random(seed)
    history = [event.view(0) for event in state.opening()]
    while state.seat is not None:
        if state.seat == 0:
            yield state, history
        history += [event.view(0) for event in state.apply(policy(state, rng))]


def test_the_cards_a_seat_littered_follow_their_pile_through_the_sectors():
    checked = 0
    for state, history in decisions_of_seat_zero(3, 1, POLICIES["always resign"]):
        if state.phase == "declare":
            left = [event["cards"] for event in history if event["type"] == "litter" and event["seat"] == 0]
            guess = GAME.sample(state.view(0), Random(checked), events=history)
            for cards, pile in zip(reversed(left), guess.piles, strict=False):
                assert Counter(cards) <= Counter(pile)
                checked += 1
    assert checked == 27


def test_the_first_golden_card_is_in_sector_one_with_or_without_a_history():
    turns = decisions_of_seat_zero(4, 2, POLICIES["always resign"])
    state, history = next(turn for turn in turns if turn[0].phase == "declare")
    for seed in range(10):
        guess = GAME.sample(state.view(0), Random(seed), events=history if seed % 2 else ())
        assert sum(card.startswith("golden") for card in guess.piles[0]) == 1


def test_a_reshuffled_draw_pile_is_guessed_from_the_cards_that_were_discarded():
    def overlap(state, events):
        guess = GAME.sample(state.view(0), Random(0), events=events)
        return (Counter(guess.deck) & Counter(state.deck)).total()

    remembering = forgetting = 0
    for seed in range(5):
        turns = decisions_of_seat_zero(4, seed, POLICIES["always spend"])
        state, history = next(turn for turn in turns if turn[0].shuffles)
        remembering += overlap(state, history)
        forgetting += overlap(state, ())
    assert remembering > forgetting


def test_a_rivals_hand_is_guessed_afresh_each_time():
    state = GAME.new(2, seed=1)
    state.apply(next(move for move in state.legal() if move.startswith("hold")))
    assert len({GAME.sample(state.view(1), Random(seed)).hands[0] for seed in range(30)}) >= 5
