"""A Python bot that plays in this process, with no sandbox and no clock."""

import os
import runpy
from pathlib import Path

import orjson

from bots.features import Features
from bots.house import house_bots
from bots.kit import Chooser, Player
from engines import Json
from engines.chance import bot_seed
from engines.text import read_text
from engines.toml import TomlError, read_toml

OpponentName = str | os.PathLike[str] | Chooser
"""A house bot's name, a `choose` function, a Python file that defines one, or a folder whose main.py does."""

TIME_MS = 2000
"""What an opponent is told that it has left, at every decision."""


class Opponent:
    def __init__(self, name: OpponentName, features: Features) -> None:
        self._name, self._features = name, features
        self._params: Json = {}
        if callable(name):
            self._choose = name
        else:
            file = _file_of(os.fspath(name), features.game.slug)
            self._choose, self._params = _choose_in(file), _defaults_in(file.with_name("bot.toml"))

    def start(self, seat: int, deal: int) -> None:
        features = self._features
        start = {"game": features.game.slug, "rules": features.rules, "components": features.components}
        start |= {"players": features.players, "seat": seat, "seed": bot_seed(deal, seat)}
        start |= {"params": dict(self._params)}
        self._player = Player(self._choose, start)

    def move(self, message: Json) -> str:
        # As in a match, the bot gets a copy of its own, which it may change.
        move = self._player.move(orjson.loads(orjson.dumps(message | {"time_ms": TIME_MS})))
        if move not in message["legal"]:
            raise ValueError(f"The opponent {self._name} played {move!r:.80}, which is not a legal move.")
        return move


def _file_of(name: str, game: str) -> Path:
    known = house_bots(game)
    file = known.get(name) or Path(name)
    if file.is_dir():
        file /= "main.py"
    if file.suffix != ".py" or not file.is_file():
        raise ValueError(
            f"There is no opponent {name!r}. "
            f"Give a Python file, a folder with a main.py, or one of: {', '.join(known)}."
        )
    return file


def _defaults_in(manifest: Path) -> Json:
    """The `[params]` of a bot.toml, which need not exist."""
    try:
        params = read_toml(read_text(manifest)).get("params", {}) if manifest.is_file() else {}
    except TomlError as error:
        raise ValueError(f"{manifest} {error}.") from None
    if not isinstance(params, dict):
        raise ValueError(f"In {manifest}, params must be a table. Put each under a line [params].")
    return params


def _choose_in(file: Path) -> Chooser:
    """Each opponent runs the file for itself, so that two seats share no global."""
    choose: Chooser | None = runpy.run_path(str(file)).get("choose")
    if not callable(choose):
        raise ValueError(f"{file} defines no function `choose`, so it cannot be an opponent here.")
    return choose
