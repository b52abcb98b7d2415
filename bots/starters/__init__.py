"""A bot in each language that plays any game legally, for an author to start from."""

import shlex
from pathlib import Path
from string import Template

from engines import GAMES

_HERE = Path(__file__).parent

# Each starter's files. The first is the one to edit.
STARTERS = {
    "python": ("main.py",),
    "cpp": ("main.cpp", "kit.hpp", "json.hpp"),
    "rust": ("main.rs", "kit.rs", "json.rs"),
    "javascript": ("main.js", "kit.cjs"),
    "java": ("Main.java", "Kit.java", "Turn.java", "Json.java"),
}


def starter_files(game: str, language: str) -> dict[str, bytes]:
    """The starter's source and README, by file name. Raises ValueError for an unknown game or language."""
    title = GAMES.require(game).title
    if language not in STARTERS:
        raise ValueError(f"There is no starter in {language!r}. Choose one of: {', '.join(STARTERS)}.")
    names = STARTERS[language]
    readme = Template((_HERE / "README.template.md").read_text(encoding="utf-8")).substitute(
        title=title,
        game=game,
        argument=shlex.quote(GAMES.argument_for(game)),
        entry=names[0],
        opponents=" ".join(opponents(game)),
    )
    return {name: (_HERE / language / name).read_bytes() for name in names} | {"README.md": readme.encode()}


def opponents(game: str) -> list[str]:
    """House bots that fill a table for a first match: four seats, or the nearest that the game allows."""
    return ["random"] * (GAMES[game].usual_players - 1)
