"""The bots that ship with Botyard: those in `any_game/`, and those in the folder named after a game."""

from pathlib import Path


def house_bots(game: str) -> dict[str, Path]:
    """The source file of each house bot that plays this game, by name."""
    folders = ("any_game", game.replace("-", "_"))
    files = (
        file for folder in folders for file in sorted((Path(__file__).parent / folder).glob("[a-z]*.py"))
    )
    return {file.stem: file for file in files}
