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


ROUND, DECKS, FINES, UP = map(where, ["^round", "^decks", "^fines", r"\.up\."])
HAND, (GOAL,), (CLOSING,) = map(where, [r"\[you\]\.hand\.", "^goal", r"^turns_left\?"])


def described(move):
    """The move's share in each fuel, then its verb and the number of cards that it moves."""
    verb, *words = move.split()
    fuels = [words.count(fuel) for fuel in FUELS]
    cards = int(words[0]) if verb == "play" else len(words)
    return [*np.divide(fuels, max(sum(fuels), 1)), *(verb == other for other in VERBS), cards]


SHARES, KINDS = np.hsplit(np.array([described(move) for move in FEATURES.action_names], "f4"), [len(FUELS)])


def summary(observation):
    """Gives the inputs that are the same for every move, and how many cards the goal still needs."""
    hand, short = observation[HAND], observation[GOAL] - observation[UP[:5]].sum()
    turns = 1 if observation[CLOSING] else 2 + int(observation[DECKS] @ observation[ROUND]) // 4
    # A turn plays one set. `late` counts the cards left unplayed if play starts now, or 1 or 2 turns later.
    playable = np.append(0, np.sort(hand)[::-1].cumsum())[np.clip([turns, turns - 1, turns - 2], 0, 5)]
    wanted = hand.sum() if observation[ROUND[2]] else short
    late = (wanted - playable).clip(0, 4)
    return np.hstack([observation[ROUND], min(turns, 7), turns == 1, np.count_nonzero(hand), late]), short


def inputs_for(weights, observation, actions):
    """A row for each action. All fuels share the same columns, so what is learnt of coal holds for oil."""
    general, short = summary(observation)
    shares, kinds = SHARES[actions], KINDS[actions]
    hand, up = observation[HAND], observation[UP].reshape(4, len(FUELS))
    # Of the move's fuel: the cards held, the lead in face-up cards over the nearest rival, and the fine.
    held, lead, fine = np.array([hand, up[0] - up[1:].max(0), observation[FINES]]) @ shares.T
    played, flipped = (kinds[:, VERBS.index(verb)] * kinds[:, -1] for verb in ("play", "flip"))
    after = [lead + played - flipped, lead + held, short - played, held - played, held - hand.max(), lead]
    takes_the_lead = fine * (np.sign(after[0] + 0.5) - np.sign(lead + 0.5))
    about_move = np.array([*np.clip(after, -4, 4), fine, takes_the_lead, held == 0, shares @ up[0] + held]).T
    rows = np.hstack([kinds, shares, about_move, general[None].repeat(len(actions), 0)], dtype="f4")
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
