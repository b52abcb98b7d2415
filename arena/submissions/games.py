"""Looking up the game that a visitor named."""

from typing import Any

from arena.refusals import Refused
from engines import GAMES, Game, UnknownGame


class GameUnavailable(Refused):
    """The game is not installed, or its code has failed. The message is fit for visitors."""

    def __init__(self, game: str, message: str) -> None:
        super().__init__("game", message)
        self.game = game


def require_game(slug: str) -> Game[Any]:
    """The game, or GameUnavailable. The reason why a game does not load names paths, so it is withheld."""
    try:
        return GAMES.require(slug)
    except UnknownGame as error:
        broken = f"The game {slug} does not load at present. The site's staff can see why."
        raise GameUnavailable(slug, broken if slug in GAMES.problems() else str(error)) from None
