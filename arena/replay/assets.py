"""The viewer's script and stylesheet for one game: the shared player's files, then the game's board."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from engines import GAMES
from engines.text import read_text

STATIC = Path(__file__).parent / "static" / "replay"
SCRIPTS = (
    "elements",
    "documents",
    "tips",
    "gestures",
    "board",
    "view-shapes",
    "default-board",
    "moves",
    "scores",
    "author",
    "side",
    "controls",
    "player",
    "picker",
    "live-connection",
    "live-panel",
    "live",
)
STYLES = ("player", "controls", "panels", "board", "default-board", "live")
# In an offline file, any of these would end the element that holds the script or the stylesheet.
_ENDS_ELEMENT = re.compile(r"<(?=/script|/style|!--)", re.IGNORECASE)


def script(game: str) -> str:
    """One classic script. It starts a viewer in each element of the page that has `data-replay`."""
    source = _shared(SCRIPTS, "js")
    if has_board(game):
        board = _ENDS_ELEMENT.sub(r"\\x3c", _board(game, "js"))
        source += f"\nBotyard.loadBoard({json.dumps(game)}, () => {{\n{board}\n}});"
    return f"{source}\nBotyard.start();\n"


def stylesheet(game: str) -> str:
    """Everything but `theme.css`, which the page loads first."""
    return _shared(STYLES, "css") + _ENDS_ELEMENT.sub(r"\\3c ", _board(game, "css"))


def has_board(game: str) -> bool:
    """Whether the game has a board of its own. The viewer draws a default one for any other game."""
    return any(file.stem == "board" for file in _board_files(game, "js"))


def _shared(names: Iterable[str], suffix: str) -> str:
    return "\n".join((STATIC / f"{name}.{suffix}").read_text(encoding="utf-8") for name in names)


def _board(game: str, suffix: str) -> str:
    return "\n".join(map(read_text, _board_files(game, suffix)))


def _board_files(game: str, suffix: str) -> list[Path]:
    """The files in the game's `board/`, or else its `board*` files, with `board.js` or `board.css` last."""
    folder = GAMES[game].folder
    files = folder.glob(f"board/[!.]*.{suffix}" if (folder / "board").is_dir() else f"board*.{suffix}")
    return sorted(files, key=lambda file: (file.stem == "board", file))
