"""Seeded whole games, and where the suite keeps each game's probes."""

from functools import cache
from pathlib import Path
from random import Random

from engines import GAMES
from engines.conformance import Probes
from engines.conformance.probes import POLICIES

at_random, passively = POLICIES["random"], POLICIES["passive"]


def probes_file(slug):
    """The `probes.py` among that game's tests, or None to use the one in its own folder."""
    file = Path(__file__).parent / GAMES[slug].folder.name / "probes.py"
    return file if file.exists() else None


@cache
def policies(slug):
    return Probes.of(GAMES[slug], probes_file(slug)).policies


def decisions(state, seed, policy=at_random):
    """Yields each move just before making it, so the caller sees `state` at every decision."""
    rng = Random(seed)
    while state.seat is not None:
        move = policy(state, rng)
        yield move
        state.apply(move)


def every_table():
    return [(slug, players) for slug, game in GAMES.items() for players in game.players]
