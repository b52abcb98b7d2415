"""A Kyoto Protocol bot for four players, whose small network scores each legal move. train.py trains it."""

from functools import cache
from pathlib import Path

import numpy as np

from bots.features import Features
from bots.kit import Turn, run

FEATURES = Features("kyoto-protocol", players=4, version=1)
FUELS = ("coal", "oil", "gas", "wood", "uranium")
VERBS = ("take", "draw", "play", "flip", "pass")

# The network sees a move's verb and size, the numbers about its fuel, and those about no fuel. So what it
# learns about coal holds for oil too.
ABOUT_FUEL = np.array([[i for i, name in enumerate(FEATURES.names) if fuel in name] for fuel in FUELS])
GENERAL = np.setdiff1d(range(FEATURES.size), ABOUT_FUEL)


def described(move):
    """The move's share in each fuel, then its verb and the number of cards that it moves."""
    verb, *words = move.split()
    fuels = [words.count(fuel) for fuel in FUELS]
    cards = int(words[0]) if verb == "play" else len(words)
    return [*np.divide(fuels, max(sum(fuels), 1)), *(verb == other for other in VERBS), cards]


SHARES, KINDS = np.hsplit(np.array([described(move) for move in FEATURES.action_names], "f4"), [len(FUELS)])


def inputs_for(weights, observation, actions):
    """A row for each action."""
    general = observation[None, GENERAL].repeat(len(actions), axis=0)
    rows = np.hstack([KINDS[actions], SHARES[actions] @ observation[ABOUT_FUEL], general])
    return (rows - weights["mean"]) / weights["spread"]


def forward(weights, inputs):
    """The hidden layer, and a score for each row."""
    hidden = np.maximum(inputs @ weights["first"] + weights["bias"], 0)
    return hidden, hidden @ weights["second"]


@cache
def trained():
    return dict(np.load(Path(__file__).with_name("weights.npz")))


def choose(turn: Turn) -> str:
    actions = np.flatnonzero(FEATURES.mask(turn.view, turn.legal))
    _, scores = forward(trained(), inputs_for(trained(), FEATURES.encode(turn.view), actions))
    return FEATURES.move(turn.view, actions[scores.argmax()])


if __name__ == "__main__":
    run(choose)
