"""A game's views and moves as arrays, for training a bot and inside one. It needs only numpy.

features = Features("kyoto-protocol", players=4)
scores = features.encode(turn.view) @ weights
scores[~features.mask(turn.view, turn.legal)] = -numpy.inf
move = features.move(turn.view, scores.argmax())
"""

import operator
import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self, SupportsIndex

import numpy
from numpy.typing import ArrayLike, NDArray

from bots.kit import Turn
from engines import GAMES, Game, Json
from engines.encoding import CannotEncode, NoMove

__all__ = ["CannotEncode", "Features", "NoMove"]


class Features:
    """The encoding for one game, table size, component set and rules version.

    `game` is a slug, a game's folder or a `Game`. A released `version` never changes, and the default stays
    1, so that trained weights outlive an upgrade.
    """

    def __init__(
        self,
        game: str | os.PathLike[str] | Game[Any],
        players: int | None = None,
        components: Mapping[str, Any] | None = None,
        rules: int | None = None,
        version: int = 1,
    ) -> None:
        self.game = game if isinstance(game, Game) else GAMES.find(game)
        self.players = self.game.usual_players if players is None else players
        self.components = self.game.component_set(components)
        self.rules = self.game.rules if rules is None else rules
        self.version = version
        self._encoding = self.game.encoding(self.players, self.rules, self.components, version)
        self.size = self._encoding.size
        """How many numbers an encoded view has."""
        self.action_names = tuple(self._encoding.action_names)
        """Each action's move, or a description if its move depends on the view."""
        self.actions = len(self.action_names)

    @classmethod
    def of(cls, turn: Turn, version: int = 1) -> Self:
        """The encoding for the match that a bot is playing. Make it once, and keep it."""
        return cls(turn.game, turn.players, turn.components, turn.rules, version)

    def encode(self, view: Json) -> NDArray[numpy.float32]:
        """The whole view as `size` numbers, from its seat's own side of the table."""
        numbers = numpy.zeros(self.size, numpy.float32)
        try:
            self._encoding.write(view, numbers.data)
        except CannotEncode as error:
            raise CannotEncode(
                f"{error} This encoding is for {self.game.title} with {self.players} players: give Features "
                "the match's `players`, `components` and `rules`. If they are right, the game's `_encoding` "
                "must describe that field."
            ) from None
        return numbers

    def decode(self, numbers: ArrayLike) -> Json:
        """The view that `encode` was given."""
        if (array := numpy.asarray(numbers)).shape != (self.size,):
            raise ValueError(f"An encoded view has {self.size} numbers, not the shape {array.shape}.")
        return self._encoding.read(array.tolist())

    def mask(self, view: Json, legal: Sequence[str]) -> NDArray[numpy.bool_]:
        """For each action, whether its move is among `legal`."""
        flags = bytearray(self.actions)
        for action in self._encoding.actions(view, legal):
            flags[action] = 1
        return numpy.frombuffer(flags, numpy.bool_)

    def move(self, view: Json, action: SupportsIndex) -> str:
        """The move that an action stands for in this view."""
        return self._encoding.move(view, operator.index(action))

    def action(self, view: Json, move: str) -> int:
        """The action that stands for a move in this view."""
        return self._encoding.actions(view, [move])[0]

    @cached_property
    def names(self) -> tuple[str, ...]:
        """A name for each number, such as `players[you].hand.coal` or `round=2`."""
        return tuple(slot.name for slot in self._encoding.slots())

    def bounds(self) -> tuple[NDArray[numpy.float32], NDArray[numpy.float32]]:
        """The lowest and the highest that each number can be."""
        low, high = numpy.array([(slot.low, slot.high) for slot in self._encoding.slots()], numpy.float32).T
        return low, high

    def describe(self) -> str:
        """A Markdown table of the view's fields: where each starts, its size, and how it is encoded."""
        rows = [f"| `{row.path}` | {row.start} | {row.size} | {row.how} |" for row in self._encoding.rows()]
        return "\n".join(["| Field | Start | Size | Encoding |", "|---|---|---|---|", *rows])

    def __reduce__(self) -> tuple[Any, ...]:
        """The compiled encoder cannot be pickled, so another process makes its own."""
        game = GAMES.argument_for(self.game.slug)
        return type(self), (game, self.players, self.components.data, self.rules, self.version)

    def __repr__(self) -> str:
        return f"<Features of {self.game.slug} for {self.players}: size {self.size}, {self.actions} actions>"
