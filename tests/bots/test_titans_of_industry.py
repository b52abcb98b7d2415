"""Titans of Industry's expert sees what greedy does not."""

from bots.kit import Player
from engines.referee import Referee
from tests.bots.table import chooser
from tests.engines.titans_of_industry.positions import GAME, play, position


def move_of(bot, state):
    start = {"game": GAME.slug, "rules": 1, "components": GAME.components, "seed": 1}
    player = Player(chooser(GAME.slug, bot), {**start, "players": len(state.order), "seat": state.seat})
    return player.move({**Referee(state, len(state.order)).ask(), "time_ms": 2050})


def test_expert_keeps_a_loan_that_saves_its_cash_reserve_and_greedy_does_not():
    state = position("sales", year=1927, strategies=[["S13"]], cash=[8], loans=[1])
    play(state, "done", "done", "done")
    assert (move_of("expert", state), move_of("greedy", state)) == ("stop", "repay")


def test_expert_sends_its_last_worker_for_the_goods_that_its_business_takes():
    stacks, workers = [["B33", "F34"]], {"B33": [0]}
    state = position("placement", year=1927, stacks=stacks, workers=workers, hand=[1, 0, 0])
    assert (move_of("expert", state), move_of("greedy", state)) == ("place buy goods", "place f34")
