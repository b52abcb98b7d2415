"""`env` and `solo_env`, under their libraries' own checks and against the engines."""

import subprocess
import sys
from random import Random

import gymnasium
import numpy
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from bots.training import env, solo_env
from bots.training.episodes import rewards
from engines import GAMES
from tests.stack import ROOT
from tests.training.pinned import SHIPPED
from tests.training.test_features import TABLES

# PettingZoo warns of every observation that is a dict, but for those of its own games.
pytestmark = pytest.mark.filterwarnings("error", "ignore:Observation (is not a NumPy|space for each agent)")


def pass_the_libraries_checks(game, players):
    api_test(env(game, players), num_cycles=5)
    seed_test(lambda: env(game, players), num_cycles=5)
    check_env(solo_env(game, ["random"] * (players - 1)))


@pytest.mark.parametrize(("slug", "players"), TABLES)
def test_every_table_passes_the_libraries_checks(slug, players):
    pass_the_libraries_checks(slug, players)


def test_a_game_from_outside_passes_them_to_the_end_of_its_games(orchard):
    api_test(env(orchard.game, 3), num_cycles=100)
    check_env(solo_env(orchard.game, ["greedy"] * 2), skip_render_check=True)


@pytest.mark.parametrize("slug", SHIPPED)
def test_an_episode_is_the_engines_game_with_that_seed(slug):
    table, state, rng, received = env(slug, players=4), GAMES[slug].new(4, 7), Random(7), {}
    table.reset(seed=7)
    for agent in table.agent_iter():
        while len(state.legal()) == 1:
            state.apply(state.legal()[0])
        observation, reward, ended, _, info = table.last()
        view = state.view(seat := table.possible_agents.index(agent))
        assert (observation["observation"] == table.features.encode(view)).all()
        assert (observation["action_mask"] == table.features.mask(view, state.legal())).all()
        if ended:
            received[seat] = (reward, info["score"], info["rank"])
            table.step(None)
        else:
            assert (seat, reward) == (state.seat, 0)
            assert not table.observe(f"player_{(seat + 1) % 4}")["action_mask"].any()
            state.apply(move := rng.choice(state.legal()))
            table.step(table.features.action(view, move))
    scores, ranks = state.result()
    assert received == dict(enumerate(zip(rewards(ranks), scores, ranks, strict=True)))


def test_rewards_run_from_1_for_the_winner_to_minus_1_and_add_up_to_0():
    assert rewards([2, 1, 4, 3]) == [1 / 3, 1, -1, -1 / 3]
    assert rewards([1, 1, 3]) == [0.5, 0.5, -1]


def test_a_seed_settles_the_later_deals_too_and_they_differ():
    def deals():
        table = env("kyoto-protocol")
        return [table.reset(seed) or table.game_state.reveal() for seed in (5, None, None)]

    first, second, third = deals()
    assert deals() == [first, second, third]
    assert first != second != third


@pytest.mark.parametrize("name", ["pass", "keep drawn cards 1 2 3"])
def test_an_illegal_action_ends_the_game_and_costs_only_the_seat_that_chose_it(name):
    table = env("titans-of-industry", 3)
    table.reset(seed=1)
    while table.game_state.view(None)["phase"] != "placement":
        table.step(table.last()[0]["action_mask"].argmax())
    offender = table.agent_selection
    table.step(table.features.action_names.index(name))
    assert all(table.terminations.values())
    assert table.rewards == dict.fromkeys(table.agents, 0) | {offender: -1}
    assert table.infos[offender] == {"illegal_action": True}


def play_solo(table, seed):
    _, info = table.reset(seed=seed)
    ended = False
    while not ended:
        assert (info["action_mask"] == table.action_masks()).all()
        assert table.action_masks().sum() == len(table.game_state.legal()) > 1
        _, reward, ended, _, info = table.step(table.action_masks().argmax())
    return reward, info


def test_opponents_sit_clockwise_and_see_only_their_own_views():
    seen = set()

    def opponent(name):
        def choose(turn):
            hands = [player["hand"] is not None for player in turn.view["players"]]
            seen.add((name, turn.seat, hands.index(True), sum(hands)))
            return turn.legal[0]

        return choose

    table = solo_env("kyoto-protocol", [opponent("left"), "greedy", opponent("right")], seat=2)
    reward, info = play_solo(table, 1)
    assert seen == {("left", 3, 3, 1), ("right", 1, 1, 1)}
    scores, ranks = table.game_state.result()
    assert (reward, info["score"], info["rank"]) == (rewards(ranks)[2], scores[2], ranks[2])
    with pytest.raises(gymnasium.error.ResetNeeded):
        table.step(0)


def test_a_bot_s_folder_is_an_opponent_that_plays_with_its_default_parameters(tmp_path):
    (tmp_path / "main.py").write_text("def choose(turn): return turn.params['move']")
    (tmp_path / "bot.toml").write_text("[params]\nmove = 'fly'")
    with pytest.raises(ValueError, match="played 'fly'"):
        solo_env("kyoto-protocol", [tmp_path], seat=1).reset(seed=1)
    for slip, message in [("[params", r"bot\.toml is not"), ("params = 3", "must be a table")]:
        (tmp_path / "bot.toml").write_text(slip)
        with pytest.raises(ValueError, match=message):
            solo_env("kyoto-protocol", [tmp_path])


def test_the_learner_gets_every_seat_in_time():
    table = solo_env("kyoto-protocol", ["greedy"] * 3)
    assert {table.reset(seed=seed) and table.seat for seed in range(20)} == {0, 1, 2, 3}


def test_an_illegal_action_ends_a_solo_episode():
    table = solo_env("kyoto-protocol", ["random"])
    table.reset(seed=1)
    _, reward, ended, _, info = table.step(numpy.flatnonzero(~table.action_masks())[0])
    assert (reward, ended, info["illegal_action"]) == (-1, True, True)


@pytest.mark.parametrize(
    ("opponents", "message"),
    [
        (["gredy"], "no opponent 'gredy'. Give a Python file, .* or one of: random, expert, greedy"),
        ("greedy", r"such as \['greedy'\] \* 3"),
        (["greedy"] * 7, "for 2 to 7 players, not 8"),
        ([ROOT / "bots/kit.py"], "defines no function `choose`"),
        ([lambda turn: "fly"], "played 'fly', which is not a legal move"),
    ],
)
def test_a_wrong_opponent_is_named(opponents, message):
    with pytest.raises((TypeError, ValueError), match=message):
        play_solo(solo_env("kyoto-protocol", opponents), 1)


def test_without_the_extra_features_work_and_the_environments_say_what_to_install():
    program = "import sys; sys.modules['gymnasium'] = sys.modules['pettingzoo'] = None\n"
    program += "from bots.features import Features; print(Features('kyoto-protocol').size)\n"
    done = subprocess.run(
        [sys.executable, "-c", f"{program}import bots.training"], cwd=ROOT, capture_output=True, text=True
    )
    assert done.stdout == "132\n"
    assert "pip install '.[training]'" in done.stderr
