"""What a game gets for the methods that it does not write."""

from random import Random

import pytest

from engines import GAMES, ComponentError, IllegalMove
from engines.game import CannotSample
from tests.plugins.conftest import EXAMPLES, tic_tac_toe, write

DICE = """
from engines.chance import shuffled
from engines.game import Game, State

class Race(State):
    __slots__ = ("seat", "players", "seed", "rolls", "pot", "banked")

    def __init__(self, players, seed):
        self.seat, self.players, self.seed, self.rolls, self.pot, self.banked = 0, players, seed, 0, 0, ()

    def legal(self):
        return [] if self.seat is None else ["roll", "bank"]

    def _play(self, move):
        if move == "roll":
            self.rolls += 1
            self.pot += shuffled(range(1, 7), self.seed, f"roll {self.rolls}")[0]
        else:
            self.banked, self.pot = (*self.banked, self.pot), 0
            self.seat = len(self.banked) % self.players if len(self.banked) < 9 else None

    def view(self, seat):
        return {"you": seat, "to_move": self.seat, "pot": self.pot, "banked": list(self.banked)}

    def tally(self):
        return [{"Banked": sum(self.banked[seat :: self.players])} for seat in range(self.players)]

class Dice(Game):
    players = range(2, 5)

    def _new(self, players, seed, rules, tables):
        return Race(players, seed)

GAME = Dice()
"""
OWN_EVENTS = """
from engines import Event
plain = Grid._play
Grid._play = lambda self, move: plain(self, move) or [Event("mark", {"square": SQUARES.index(move)})]
"""


@pytest.fixture
def game_of(use_games, tmp_path):
    return lambda source, **files: GAMES.find(write(tmp_path / "trial", {"game.py": source, **files}))


def decisions(game, players, seed):
    """Each state of a random game, with the history of the seat to move."""
    state, rng, events = game.new(players, seed), Random(seed), []
    while state.seat is not None:
        yield state, [event.view(state.seat) for event in events]
        events += state.apply(rng.choice(state.legal()))


def test_the_manual_s_first_game_is_under_sixty_lines():
    assert len(tic_tac_toe().splitlines()) < 60


def test_a_move_is_checked_told_and_narrated(game_of):
    state = (game := game_of(tic_tac_toe())).new(2, seed=0)
    twin = state.clone()
    assert [game.narrate(event.view(1)) for event in state.apply("b2")] == ["{0}: b2."]
    with pytest.raises(IllegalMove):
        state.apply("b2")
    assert (len(state.legal()), len(twin.legal())) == (8, 9)


@pytest.mark.parametrize("source", [tic_tac_toe(), tic_tac_toe(OWN_EVENTS)], ids=["moves", "own events"])
def test_a_game_without_chance_is_sampled_exactly(game_of, source):
    game = game_of(source)
    for seed in range(10):
        for state, history in decisions(game, 2, seed):
            assert vars(game.sample(state.view(state.seat), Random(0), events=history)) == vars(state)


def test_a_dice_game_is_sampled_with_dice_of_its_own(game_of):
    game, rng = game_of(DICE), Random(0)
    for state, history in decisions(game, 3, seed=5):
        view = state.view(state.seat)
        samples = [game.sample(view, rng, events=history, players=3) for _ in range(20)]
        assert all((it.view(state.seat), it.tally()) == (view, state.tally()) for it in samples)
        for sample in samples:
            sample.apply("roll")
        assert len({sample.pot for sample in samples}) > 1


@pytest.mark.parametrize("removed", ["", "; del Tricks.reveal"])
def test_a_game_with_secrets_and_no_sampler_says_what_to_write(game_of, removed):
    game = game_of(f"{EXAMPLES['high_card/game.py']}\ndel HighCard._sample{removed}")
    for state, history in decisions(game, 3, seed=1):
        if any(hand for seat, hand in enumerate(state.hands) if seat != state.seat):
            with pytest.raises(CannotSample, match="needs a method _sample"):
                game.sample(state.view(state.seat), Random(0), events=history, players=3)


def test_another_component_set_must_be_like_the_game_s_own(game_of):
    game = game_of(tic_tac_toe(), **{"components.toml": "[deck]\ncards = 20"})
    assert game.read_components(b"deck.cards = 30").tables == {"deck": {"cards": 30}}
    for text, told in [(b"deck.card = 30", "Did you mean 'cards'"), (b"deck.cards = '3'", "a whole number")]:
        with pytest.raises(ComponentError, match=told):
            game.read_components(text)
