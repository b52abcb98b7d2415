"""A Kyoto Protocol bot for four players, whose small network scores each legal move. train.py trains it."""

import re
from functools import cache
from pathlib import Path

import numpy as np

from bots.features import Features
from bots.kit import Turn, run

FEATURES = Features("kyoto-protocol", players=4, version=1)
FUELS = ("coal", "oil", "gas", "wood", "uranium")
VERBS = ("take", "draw", "play", "flip", "pass")


def where(pattern):
    """The indexes of the numbers whose names match."""
    return [index for index, name in enumerate(FEATURES.names) if re.search(pattern, name)]


ROUND, DECKS, UP, HAND = map(where, ["^round", "^decks", r"\.up\.", r"\[you\]\.hand\."])
GOAL, PRODUCTION = where(r"^goal|\[you\]\.production")
ABOUT_FUEL = np.array([where(fuel) for fuel in FUELS])
GENERAL = np.setdiff1d(range(FEATURES.size), ABOUT_FUEL)


def described(move):
    """The move's share in each fuel, then its verb and the number of cards that it moves."""
    verb, *words = move.split()
    fuels = [words.count(fuel) for fuel in FUELS]
    cards = int(words[0]) if verb == "play" else len(words)
    return [*np.divide(fuels, max(sum(fuels), 1)), *(verb == other for other in VERBS), cards]


SHARES, KINDS = np.hsplit(np.array([described(move) for move in FEATURES.action_names], "f4"), [len(FUELS)])


def summary(observation):
    """Turns left in the round, cards short of the goal, and for each fuel the lead over the rivals."""
    up = observation[UP].reshape(4, len(FUELS))
    turns = min(observation[DECKS] @ observation[ROUND] / 4, 6)
    return turns, observation[GOAL] - observation[PRODUCTION], up[0] - up[1:].max(0)


def inputs_for(weights, observation, actions):
    """A row for each action. It shows only the move's own fuel, so what is learnt of coal holds for oil."""
    turns, short, leads = summary(observation)
    shares, kinds, hand = SHARES[actions], KINDS[actions], observation[HAND]
    played, held, lead = kinds[:, VERBS.index("play")] * kinds[:, -1], shares @ hand, shares @ leads
    after = np.array([lead + played, lead + held, short - played, held - played, held - hand.max()]).clip(
        -4, 4
    )
    general = np.append(observation[GENERAL], [turns, np.count_nonzero(hand)])[None].repeat(len(actions), 0)
    rows = np.hstack([kinds, after.T, shares @ observation[ABOUT_FUEL], general], dtype="f4")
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
