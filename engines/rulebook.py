"""A game's written rules, for its page and for the API."""

import sys
from inspect import cleandoc
from typing import Any

from engines.game import Game
from engines.text import read_text

NO_RULES = "This game has no written rules."


def rules_markdown(game: Game[Any]) -> str:
    """Its rules.md. A game without one is described by the docstrings of its module and of its class."""
    file = game.folder / "rules.md"
    if file.is_file() and (written := read_text(file)).strip():
        return written
    docstrings = (sys.modules[type(game).__module__].__doc__, type(game).__doc__)
    description = "\n\n".join(cleandoc(text) for text in docstrings if text)
    return f"## About the game\n\n{description or NO_RULES}\n"
