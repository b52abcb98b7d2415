"""What this game's house bots must do, beyond what every game's must."""

from random import Random

from bots.house.industrial_waste import expert, greedy
from bots.kit import Player
from engines.referee import Referee
from tests.bots.table import play, win_shares
from tests.engines.industrial_waste.positions import GAME, position
from tests.engines.industrial_waste.test_components import odd_sets


def greedy_move(state):
    return greedy.decide(state.view(state.seat), state.legal(), GAME.components["innovation"]["cost"])


def test_greedy_neither_bids_nor_innovates_on_credit():
    state = position({"hand": "materials"}, {"hand": "innovation", "cash": 8, "stock": 0})
    state.apply("play materials")
    assert greedy_move(state) == "bid 3"
    state.apply("pass")
    state.apply("pass")
    assert greedy_move(state) == "save"


def test_expert_ends_a_game_that_it_has_won():
    state = position({"hand": "growth", "growth": 19, "workers": 1, "tracks": (1, 1, 1)})
    start = {"game": GAME.slug, "rules": 1, "components": GAME.components, "seed": 1, "players": 2, "seat": 0}
    assert Player(expert.choose, start).move({**Referee(state, 2).ask(), "time_ms": 2050}) == "play growth"


def test_expert_beats_greedy():
    assert win_shares(play(GAME.slug, ["expert", "greedy"], matches=4))[0] >= 0.75


def test_both_finish_a_match_on_odd_component_sets():
    for components in list(odd_sets(Random(2), 240))[::6]:
        short = {**components, "last_round": 3}
        [match] = play(GAME.slug, ["expert", "greedy"], matches=1, components=short)
        assert min(match.result.ranks) == 1
