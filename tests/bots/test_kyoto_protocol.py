"""Kyoto Protocol's house bots follow the components in use, and expert sees what greedy does not."""

from random import Random
from types import SimpleNamespace

import pytest

from bots.house.kyoto_protocol.expert import sensible_moves
from bots.kit import Player
from engines import GAMES
from engines.referee import Referee
from tests.bots.table import chooser, play
from tests.engines.kyoto_protocol.test_examples import position

GAME = GAMES["kyoto-protocol"]


def move_of(bot, state, components=GAME.components):
    state.tables = GAME.component_set(components).tables
    start = {"game": GAME.slug, "rules": 1, "components": components, "seed": 1}
    player = Player(chooser(GAME.slug, bot), {**start, "players": state.players, "seat": state.seat})
    return player.move({**Referee(state, state.players).ask(), "time_ms": 2050})


def last_turn():
    """Seat 0 is over the goal, leads in coal by one card, and holds one gas."""
    up = [(8, 4, 4, 4, 0), (7, 6, 6, 6, 1)]
    return position(players=2, round=3, deck=0, turns_left=1, hands=[(0, 0, 1, 0, 0)], up=up)


def test_expert_gives_up_a_point_to_pass_a_fine_on_and_greedy_does_not():
    assert move_of("expert", last_turn()) == "flip coal coal"
    assert move_of("greedy", last_turn()) == "play 1 gas"


def test_expert_takes_the_point_where_the_components_have_no_such_fine():
    fuels = {**GAME.components["fuels"], "coal": {"cards": 30, "fines": [0, 0, 0]}}
    assert move_of("expert", last_turn(), {**GAME.components, "fuels": fuels}) == "play 1 gas"


@pytest.mark.parametrize("players", [2, 7])
def test_they_finish_a_match_on_very_different_components(players):
    rng = Random(players)
    components = {
        "offer": 2,
        "fuels": {
            fuel: {"cards": rng.choice([3, 60]), "fines": [99, 0, 1]} for fuel in GAME.components["fuels"]
        },
        "players": {str(size): {"goals": [99, 0, 1], "decks": [3, 8, 4]} for size in GAME.players},
    }
    [match] = play(GAME.slug, ["expert", *["greedy"] * (players - 1)], matches=1, components=components)
    assert sorted(match.result.ranks) == list(range(1, players + 1))


def test_expert_flips_below_the_goal_only_when_nobody_can_flip_back():
    def flips(**when):
        state = position(players=2, round=3, up=[(8, 4, 3, 3, 0), (7, 6, 6, 6, 1)], **when)
        turn = SimpleNamespace(view=state.view(0), legal=state.legal(), seat=0)
        return [move for move in sensible_moves(turn) if move.startswith("flip")]

    assert (flips(deck=5), flips(deck=0, turns_left=1)) == ([], ["flip coal", "flip coal coal"])
