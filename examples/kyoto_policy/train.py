"""Trains the network of main.py against three `greedy`, from nothing, and packs the two as a bot.

The method is proximal policy optimisation (PPO), with a linear estimate of each position's value.
"""

import argparse
import shutil
from pathlib import Path

import numpy as np
from main import ROUND, forward, inputs_for, summary

from bots.training import solo_env

GAMES = 32  # for each round of learning
HIDDEN = 32
RATE = 0.01
CLIP = 0.2  # how far one round may change a move's probability
TRACE = 0.5  # how much of the credit for a later surprise goes to each earlier move

rng = np.random.default_rng(1)
env = solo_env("kyoto-protocol", opponents=["greedy"] * 3)


def play(weights):
    """One game: the outlook, inputs, choice and its probability at each decision, and the result."""
    observation, _ = env.reset(seed=int(rng.integers(2**62)))
    decisions, over = [], False
    while not over:
        actions = np.flatnonzero(env.action_masks())
        inputs = inputs_for(weights, observation, actions)
        chances = softmax(forward(weights, inputs)[1], [len(actions)])
        choice = (chances.cumsum()[:-1] < rng.random()).sum()
        decisions.append((outlook(observation), inputs, choice, chances[choice]))
        observation, _, over, _, info = env.step(actions[choice])
    # The lead over the rivals says more about a game than a win or a loss does.
    return decisions, info["score"] - np.mean(env.game_state.result().scores), info["win"]


def softmax(scores, counts):
    """Probabilities for several decisions at once. `counts` has the number of actions in each."""
    starts = np.cumsum(counts) - counts
    odds = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(counts))
    return odds / np.add.reduceat(odds, starts).repeat(counts)


def outlook(observation):
    """What the critic sees. It is used only in training, so it may look at the rivals' hands."""
    state, seat = env.game_state, env.seat
    hands, up = np.array(state.hands), np.array(state.up)
    odds = np.exp([(hands + up) / 1.5, (hands + up) * 1.5, up * 1.5])
    risks = odds[:, seat] / odds.sum(1)  # three estimates of the chance of having the most of each fuel
    scores = [sum(points.values()) for points in state.tally()]
    by_seat = np.array([scores, hands.sum(1), (hands > 0).sum(1), up.sum(1)])
    seen = np.hstack([risks.ravel(), by_seat[:, seat], by_seat.mean(1), summary(observation)[0][3:], 1])
    return np.outer(observation[ROUND], seen).ravel()  # Each round has columns of its own.


class Critic:
    """Predicts the final lead linearly. It is fitted by least-squares temporal difference learning (LSTD)."""

    def __init__(self):
        self.equations = 0

    def advantages(self, games):
        """For each decision, how much better things went than was expected."""
        self.equations *= 0.9  # Older games count for less.
        changes = []
        for decisions, lead, _ in games:
            rows = np.array([decision[0] for decision in decisions])
            # The last column stands for the result, which follows the last decision.
            steps = np.diff(np.block([[rows, np.zeros((len(rows), 1))], [0 * rows[0], lead]]), axis=0)
            later = np.arange(len(rows)) - np.arange(len(rows))[:, None]
            changes.append(np.triu(TRACE**later) @ steps)
            self.equations += rows.T @ changes[-1]
        left, right = self.equations[:, :-1], self.equations[:, -1]
        found = np.vstack(changes) @ [*np.linalg.solve(10 * np.eye(len(left)) - left, right), 1]
        return (found - found.mean()) / found.std()


def gradients(weights, decisions, advantages):
    """The gradient of PPO's clipped objective for each array of weights, by backpropagation."""
    _, blocks, choices, old_chances = zip(*decisions, strict=True)
    inputs, counts = np.vstack(blocks), np.array([len(block) for block in blocks])
    chosen = np.cumsum(counts) - counts + choices
    hidden, scores = forward(weights, inputs)
    chances = softmax(scores, counts)
    ratios = chances[chosen] / old_chances
    pushes = advantages * ratios * (np.sign(advantages) * (ratios - 1) < CLIP)
    by_score = -chances * pushes.repeat(counts).astype("f4")
    by_score[chosen] += pushes
    by_hidden = np.outer(by_score, weights["second"]) * (hidden > 0)
    return {"first": inputs.T @ by_hidden, "bias": by_hidden.sum(0), "second": by_score @ hidden}


def untrained():
    """A network that plays at random, with its inputs scaled to what a few such games show."""
    width = inputs_for({"mean": 0, "spread": 1}, env.reset(seed=0)[0], [0]).shape[1]
    weights = {"first": rng.normal(0, width**-0.5, (width, HIDDEN)), "mean": 0, "spread": 1}
    weights |= {"bias": np.zeros(HIDDEN), "second": np.zeros(HIDDEN)}
    inputs = np.vstack([decision[1] for _ in range(8) for decision in play(weights)[0]])
    weights |= {"mean": inputs.mean(0), "spread": inputs.std(0).clip(0.5)}
    return {name: array.astype("f4") for name, array in weights.items()}


def train(rounds):
    weights, critic, squares = untrained(), Critic(), {}
    for number in range(rounds):
        games = [play(weights) for _ in range(GAMES)]
        decisions = [decision for game in games for decision in game[0]]
        advantages = critic.advantages(games)
        for _ in range(3):
            for batch in np.array_split(rng.permutation(len(decisions)), 4):
                slopes = gradients(weights, [decisions[index] for index in batch], advantages[batch])
                for name, slope in slopes.items():  # This is RMSProp, at a rate that falls to 0.
                    squares[name] = 0.99 * squares.get(name, slope**2) + 0.01 * slope**2
                    weights[name] += RATE * (1 - number / rounds) * slope / (squares[name] ** 0.5 + 1e-3)
        if number % 10 == 9 or number in (0, rounds - 1):
            lead, wins = np.mean([game[1:] for game in games], axis=0)
            print(f"Round {number + 1} of {rounds}: lead {lead:+.1f}, wins {wins:.0%}", flush=True)
    return weights


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write the bot")
    parser.add_argument("--rounds", type=int, default=60, help=f"of {GAMES} games each (default: 60)")
    args = parser.parse_args()
    if args.folder.is_file() or (args.folder / "main.py").exists():
        parser.error(f"{args.folder} is a file, or already holds a bot. Give a new folder.")
    args.folder.mkdir(parents=True, exist_ok=True)
    np.savez(args.folder / "weights.npz", **train(args.rounds))
    shutil.copy(Path(__file__).with_name("main.py"), args.folder)
    print(f"Wrote the bot to {args.folder}.")
