"""Seeded whole games, and the per-game knowledge that the conformance kit needs."""

from importlib import import_module
from random import Random

from engines import GAMES


def probes(slug):
    """The `probes.py` among that game's tests. Kyoto Protocol's shows what it must define."""
    return import_module(f"tests.engines.{GAMES[slug].folder.name}.probes")


def at_random(state, rng):
    return rng.choice(state.legal())


def passively(state, rng):
    return state.passive()


def policies(slug):
    return {"random": at_random, "passive": passively, **probes(slug).POLICIES}


def decisions(state, seed, policy=at_random):
    """Yields each move just before making it, so the caller sees `state` at every decision."""
    rng = Random(seed)
    while state.seat is not None:
        move = policy(state, rng)
        yield move
        state.apply(move)


def every_table():
    return [(slug, players) for slug, game in GAMES.items() for players in game.players]
