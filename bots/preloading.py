"""Loads a game in the sandbox's launcher, so that the engine and Python bots start with it loaded."""

import sys
from contextlib import suppress
from importlib.util import module_from_spec
from pathlib import Path

from engines import GAMES
from engines.loading import package_spec
from engines.sources import Source


def load_game(slug: str, package: str, path: str, target: str, house_folder: str = "") -> None:
    """Takes the fields of a `Source`, and the folder from `bots.house.folder_beside`, if there is one."""
    GAMES.add(Source(slug, package, path, target))
    with suppress(Exception):  # The engine meets the same error, and reports it as the game's failure.
        GAMES[slug].components  # noqa: B018 (reading it builds the tables)
    if house_folder and (spec := package_spec(f"bots.house.{Path(house_folder).name}", Path(house_folder))):
        sys.modules[spec.name] = module_from_spec(spec)
