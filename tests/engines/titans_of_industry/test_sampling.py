"""A sample keeps to what its seat can know about the strategy cards, and to no more."""

from random import Random

import pytest

from tests.engines.titans_of_industry.positions import GAME
from tests.engines.titans_of_industry.probes import preferring

COLLECTOR = preferring(
    "pass", "place buy strategy", "place (wood|stone|brick|buy goods)", "buy", "take (tar|steel)"
)


def history(events, seat):
    return [event.view(seat) for event in events]


def after_set_up(players):
    state = GAME.new(players, seed=1)
    events = list(state.opening())
    while state.phase == "setup":
        events += state.apply(state.legal()[3])
    return state, events


def test_the_cards_a_seat_put_back_lie_where_it_put_them():
    state, events = after_set_up(4)
    guesses = [GAME.sample(state.view(2), Random(seed), events=history(events, 2)) for seed in range(20)]
    assert {guess.strategy_deck[-4:-2] for guess in guesses} == {state.strategy_deck[-4:-2]}
    assert len({guess.strategy_deck[-2:] for guess in guesses}) > 10
    assert len({guess.strategies[0] for guess in guesses}) > 5


def test_without_events_or_with_some_missing_those_cards_may_be_anywhere():
    state, events = after_set_up(4)
    for remembered in ((), history(events, 2)[1:]):
        guesses = [GAME.sample(state.view(2), Random(seed), events=remembered) for seed in range(20)]
        assert len({guess.strategy_deck[-4:-2] for guess in guesses}) > 10
        assert all(guess.view(2) == state.view(2) for guess in guesses)


@pytest.mark.parametrize("seed", range(3))
def test_a_returned_card_is_followed_into_the_hand_of_whoever_drew_it(seed):
    """Until it is drawn its place is certain. After that, only a seat that drew it may hold it."""
    (state, events), rng = after_set_up(6), Random(seed)
    returned = {seat: set(state.dealt[seat]) - set(state.strategies[seat]) for seat in range(6)}
    drawn_by, followed = {}, 0
    while state.seat is not None:
        if state.decision == "keep":
            for seat, cards in returned.items():
                guess = GAME.sample(state.view(seat), rng, events=history(events, seat))
                for card in cards - drawn_by.keys():
                    assert (card in guess.drawn[state.seat]) == (card in state.drawn[state.seat])
                    followed += card in state.drawn[state.seat]
                for card in cards & drawn_by.keys():
                    assert {other for other in range(6) if card in guess.strategies[other]} <= drawn_by[card]
            for card in state.drawn[state.seat]:
                drawn_by.setdefault(card, set()).add(state.seat)
        events += state.apply(COLLECTOR(state, rng))
    assert followed >= 3


def test_sampled_building_decks_keep_their_levels_in_order():
    state, _ = after_set_up(5)
    guess = GAME.sample(state.view(0), Random(1))
    for guessed, real in zip(guess.decks, state.decks, strict=True):
        assert guessed != real
        assert [card.level for card in guessed] == [card.level for card in real]
