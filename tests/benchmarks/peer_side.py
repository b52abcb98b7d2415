"""Runs among the peers' packages: `peer_side.py MEASUREMENT` reads durations, and prints rates."""

import sys
import time
from random import Random

choice = Random(1).choice


def open_spiel(name):
    import open_spiel.python.games  # noqa: F401 (registers the pure-Python games)
    import pyspiel

    return pyspiel.load_game(name)


def step(state):
    """Makes one random move, and returns whether it was a player's. Both games deal uniformly."""
    if state.is_chance_node():
        state.apply_action(choice(state.chance_outcomes())[0])
        return False
    state.apply_action(choice(state.legal_actions()))
    return True


def playouts(name):
    game = open_spiel(name)

    def play():
        state, decisions = game.new_initial_state(), 0
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(choice(state.chance_outcomes())[0])
            else:
                state.apply_action(choice(state.legal_actions()))
                decisions += 1
        return decisions

    return play


def clones():
    state, decisions = open_spiel("python_team_dominoes").new_initial_state(), 0
    while decisions < 10:
        decisions += step(state)
    return lambda: len([state.clone() for _ in range(100)])


def connectx():
    from kaggle_environments import make

    environment = make("connectx")
    return lambda: len(environment.run(["random", "random"])) - 1


def episodes(env):
    """PettingZoo's own loop, with a random legal action. The benchmark gives it Botyard's games too."""
    env.reset(seed=1)

    def play():
        env.reset()
        steps = 0
        for _ in env.agent_iter():
            observation, _, ended, cut_short, _ = env.last()
            over = ended or cut_short
            env.step(None if over else int(choice(observation["action_mask"].nonzero()[0])))
            steps += not over
        return steps

    return play


def texas_holdem():
    from pettingzoo.classic import texas_holdem_v4

    return episodes(texas_holdem_v4.env(num_players=4))


if __name__ == "__main__":
    named = {"clones": clones, "connectx": connectx, "texas_holdem": texas_holdem}
    work = named.get(sys.argv[1], lambda: playouts(sys.argv[1]))()
    work()
    for seconds in map(float, sys.stdin):
        done, start = 0, time.process_time()
        while (spent := time.process_time() - start) < seconds:
            done += work()
        print("rate", done / spent, flush=True)
