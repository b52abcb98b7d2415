"""Finds the games: every folder here with a `game.py` is one."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from engines.game import Game


class Games(Mapping[str, Game[Any]]):
    """Games by slug. Each is imported on first use, so a bot pays only for the one it plays."""

    def __init__(self) -> None:
        folders = sorted(path.parent.name for path in Path(__file__).parent.glob("*/game.py"))
        self._modules = {folder.replace("_", "-"): f"engines.{folder}.game" for folder in folders}

    def __getitem__(self, slug: str) -> Game[Any]:
        game: Game[Any] = import_module(self._modules[slug]).GAME
        return game

    def __iter__(self) -> Iterator[str]:
        return iter(self._modules)

    def __len__(self) -> int:
        return len(self._modules)


GAMES = Games()
