"""Digests of each game's encoding, to compare with version_1.json, which is never edited.

For a new game or version, `python -m tests.training.pinned` prints what to add.
"""

import json
from hashlib import sha256
from random import Random

from bots.features import Features
from engines import GAMES
from tests.training.component_sets import extreme_components

SHIPPED = ("industrial-waste", "kyoto-protocol", "stinky-business", "titans-of-industry")


def pinned(features):
    """The layout, and the arrays at every decision of one seeded game."""
    state = features.game.new(features.players, 1, features.rules, features.components)
    rng, arrays = Random(1), sha256()
    while state.seat is not None:
        view, legal = state.view(state.seat), state.legal()
        arrays.update(features.encode(view).astype("<f4").tobytes() + features.mask(view, legal).tobytes())
        state.apply(legal[int(rng.random() * len(legal))])
    names = sha256(json.dumps([features.names, features.action_names]).encode())
    digests = f"names {names.hexdigest()[:12]}, arrays {arrays.hexdigest()[:12]}"
    return f"size {features.size}, {features.actions} actions, {digests}"


def pins_of(slug):
    pins = {f"{players} players": pinned(Features(slug, players, rules=1)) for players in GAMES[slug].players}
    return pins | {"extreme components": pinned(Features(slug, 4, extreme_components(slug), rules=1))}


if __name__ == "__main__":
    print(json.dumps({slug: pins_of(slug) for slug in SHIPPED}, indent=2))
