"""The house bots: those in `any_game/`, those in the folder named after a game, and the game's own."""

import ast
from contextlib import suppress
from pathlib import Path

from engines import GAMES, Json

_HERE = Path(__file__).parent


def house_bots(game: str) -> dict[str, Path]:
    """The source file of each house bot that plays this game, by name."""
    folders = [_HERE / "any_game", _HERE / game.replace("-", "_")]
    if game in GAMES:
        folders += filter(None, [folder_beside(game), GAMES[game].folder / "bots"])
    return {file.stem: file for folder in folders for file in sorted(folder.glob("[a-z]*.py"))}


def house_params(file: Path) -> Json:
    """A house bot is one file, with no bot.toml. Its parameters' defaults are in a dict called PARAMS."""
    with suppress(SyntaxError, ValueError):  # Playing the bot reports an error in its source.
        for statement in ast.parse(file.read_bytes()).body:
            match statement:
                case ast.Assign([ast.Name("PARAMS")], ast.Dict() as defaults):
                    return dict(ast.literal_eval(defaults))
    return {}


def folder_beside(game: str) -> Path | None:
    """For an outside game that is laid out like ours, as engines/my_game, its bots/house/my_game."""
    folder = GAMES[game].folder
    beside = folder.parent.parent / "bots" / "house" / folder.name
    if beside.parent == _HERE or folder.parent.name != "engines" or not beside.is_dir():
        return None
    return beside if beside.parent.resolve() != _HERE.resolve() else None
