"""Speaks the bot protocol, so that a Python bot is one function.

from bots.kit import Turn, run

def choose(turn: Turn) -> str:
    return turn.rng.choice(turn.legal)

if __name__ == "__main__":
    run(choose)
"""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Any

import orjson

from engines import GAMES, ComponentSet, Game, Json, State


@dataclass(frozen=True, slots=True)
class Turn:
    """One decision, and all that the bot knows when making it."""

    number: int
    """The index of this move in the match's record."""
    view: Json
    """The position as this seat sees it. The game's rules page lists every field."""
    legal: list[str]
    """The moves to choose from. There are always at least two."""
    events: list[Json]
    """What happened since the bot was last asked."""
    history: list[Json]
    """Every event that the seat has seen in this match, `events` included."""
    time_ms: int
    """CPU time left, this decision's increment included."""
    seat: int
    players: int
    game: Game[Any]
    rules: int
    components: ComponentSet[Any]
    """The numbers in use, read like a dict. A ladder may change them, so do not copy them into a bot."""
    rng: Random
    """Seeded by the match: a bot that takes all its randomness from here is repeatable."""
    params: Json = field(default_factory=dict)
    """The `[params]` of bot.toml, with any that `BOT@name=value` replaced."""

    def sample(self) -> State:
        """A full state that agrees with all this seat has seen. Each call guesses the hidden cards afresh."""
        size = {} if self.game.has_sampler else {"players": self.players}
        return self.game.sample(self.view, self.rng, self.components, self.history, self.rules, **size)


Chooser = Callable[[Turn], str]

_encode = json.JSONEncoder(default=repr).encode  # Whatever a bot returns is sent, for the runner to judge.


class Player:
    """One seat's side of a match: turns `turn` messages into calls of `choose`."""

    def __init__(self, choose: Chooser, start: Json) -> None:
        self._choose = choose
        self._start = start
        self._game = GAMES[start["game"]]
        self._components = self._game.component_set(start["components"])
        self._rng = Random(start["seed"])
        self._history: list[Json] = []

    def move(self, message: Json) -> str:
        self._history += message["events"]
        turn = Turn(
            number=message["turn"],
            view=message["view"],
            legal=message["legal"],
            events=message["events"],
            history=self._history,
            time_ms=message["time_ms"],
            seat=self._start["seat"],
            players=self._start["players"],
            game=self._game,
            rules=self._start["rules"],
            components=self._components,
            rng=self._rng,
            params=self._start.get("params", {}),
        )
        return self._choose(turn)


def run(choose: Chooser) -> None:
    """Plays one match over standard input and output. Whatever the bot prints goes to its private log."""
    replies, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin.buffer:
        message = orjson.loads(line)
        if message["type"] == "start":
            player = Player(choose, message)
            replies.write('{"ready": true}\n')
        elif message["type"] == "turn":
            reply = f'{{"turn": {message["turn"]}, "move": {_encode(player.move(message))}}}\n'
            del message  # It is quicker to free now, while it is in the processor's cache.
            replies.write(reply)
        elif message["type"] == "end":
            return
        replies.flush()
