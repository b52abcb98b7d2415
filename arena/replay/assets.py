"""The viewer's script and stylesheet for one game: the shared player's files, then the game's board."""

from collections.abc import Iterable
from pathlib import Path

from engines import GAMES

STATIC = Path(__file__).parent / "static" / "replay"
SCRIPTS = (
    "elements",
    "documents",
    "tips",
    "board",
    "moves",
    "scores",
    "author",
    "side",
    "controls",
    "player",
)
STYLES = ("player", "controls", "panels", "board")


def script(game: str) -> str:
    """One classic script. It starts a viewer in each element of the page that has `data-replay`."""
    player = _joined(STATIC / f"{name}.js" for name in SCRIPTS)
    return f"{player}\n{{\n{_joined(_board(game, 'js'))}}}\nBotyard.start();\n"


def stylesheet(game: str) -> str:
    """Everything but `theme.css`, which the page loads first."""
    return _joined([*(STATIC / f"{name}.css" for name in STYLES), *_board(game, "css")])


def has_board(game: str) -> bool:
    return any(file.stem == "board" for file in _board(game, "js"))


def _board(game: str, suffix: str) -> list[Path]:
    """The files in the game's `board/`, or else its `board*` files, with `board.js` or `board.css` last."""
    folder = GAMES[game].folder
    files = folder.glob(f"board/[!.]*.{suffix}" if (folder / "board").is_dir() else f"board*.{suffix}")
    return sorted(files, key=lambda file: (file.stem == "board", file))


def _joined(files: Iterable[Path]) -> str:
    return "\n".join(file.read_text(encoding="utf-8") for file in files)
