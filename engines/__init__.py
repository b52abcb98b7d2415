"""The games, and the interface they share.

>>> from engines import GAMES
>>> state = GAMES["kyoto-protocol"].new(players=4, seed=7)
>>> while state.seat is not None:
...     events = state.apply(state.passive())
>>> sorted(state.result().ranks)
[1, 2, 3, 4]
"""

from engines.components import ComponentError, ComponentSet
from engines.events import Event, Json
from engines.game import Game, IllegalMove, Result, State
from engines.registry import GAMES, UnknownGame

__all__ = [
    "GAMES",
    "ComponentError",
    "ComponentSet",
    "Event",
    "Game",
    "IllegalMove",
    "Json",
    "Result",
    "State",
    "UnknownGame",
]
