"""Plays one match: the bot protocol, clocks and faults, ending in a match record."""

from arena.runner.builds import Build
from arena.runner.clock import Clock
from arena.runner.failures import GameFailure, HostFailure
from arena.runner.match import Runner
from arena.runner.open_match import Deal, OpenMatch, Past, Person
from arena.runner.programs import Entrant

__all__ = [
    "Build",
    "Clock",
    "Deal",
    "Entrant",
    "GameFailure",
    "HostFailure",
    "OpenMatch",
    "Past",
    "Person",
    "Runner",
]
