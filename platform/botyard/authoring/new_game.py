"""Copies `game_template/` to a folder, under the name that the folder gives it."""

import os
from pathlib import Path

from botyard.errors import CommandError
from engines import GAMES, UnknownGame
from engines.sources import LONGEST_SLUG, Source

TEMPLATE = Path(__file__).with_name("game_template")
TEMPLATE_SLUG = "game-template"
FILES = ("game.py", "rules.md", "probes.py", "bots/greedy.py", "board/board.js", "board/board.css")


def write_game(folder: Path) -> tuple[str, tuple[str, ...]]:
    """Returns the game's slug and the names of its files."""
    names = dict.fromkeys(Path(name).parts[0] for name in FILES)
    if in_the_way := [name for name in names if os.path.lexists(folder / name)]:
        raise CommandError(
            f"{folder} already holds {', '.join(in_the_way)}, so nothing was written. Choose a new folder."
        )
    slug = _free_slug(folder)
    try:
        for name in FILES:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("x", encoding="utf-8") as file:
                file.write(_renamed((TEMPLATE / name).read_text(encoding="utf-8"), slug))
    except OSError as error:
        raise CommandError(f"Cannot write to {folder}: {error.strerror}. Choose another folder.") from error
    return slug, FILES


def _free_slug(folder: Path) -> str:
    try:
        slug = Source.of_folder(folder).slug
    except UnknownGame:
        raise CommandError(
            f"A game is named after its folder, and {folder.absolute().name!r} will not do. Choose a name "
            f"such as my_game, of up to {LONGEST_SLUG} letters from a to z, digits and single underscores."
        ) from None
    if other := GAMES.source(slug):
        raise CommandError(
            f"There is already a game called {slug}, in {other.path}. Choose another name for the folder."
        )
    return slug


def _renamed(text: str, slug: str) -> str:
    if slug[0].isdigit():  # In CSS, a class that starts with a digit cannot be written after a dot.
        text = text.replace(f".board.{TEMPLATE_SLUG}", f'.board[class~="{slug}"]')
    return text.replace(TEMPLATE_SLUG, slug)
