"""Imports one game from its source, and says what is wrong if that fails."""

import sys
import traceback
from contextlib import redirect_stdout
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from typing import Any

from engines.components import ComponentError
from engines.game import Game
from engines.sources import Source, UnknownGame


def package_spec(name: str, path: Path) -> ModuleSpec | None:
    """Makes a folder importable as a package, with or without an `__init__.py`, wherever it lies."""
    if path.is_file():
        return spec_from_file_location(name, path)
    if (path / "__init__.py").is_file():
        return spec_from_file_location(name, path / "__init__.py")
    spec = ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = [str(path)]
    return spec


def load(source: Source) -> Game[Any]:
    """The game, or UnknownGame. Its `__cause__` is the game's own exception, if there was one."""
    try:
        with redirect_stdout(sys.stderr):  # A game's print() must not get into a command's JSON.
            game = _imported(source)
            if not source.shipped:
                _check_files(game)
    except KeyboardInterrupt:
        raise
    except UnknownGame as fault:
        raise UnknownGame(f"The game {source.slug} in {source.path} cannot be loaded: {fault}") from None
    except BaseException as error:
        cause = _explained(error, Path(source.path))
        raise UnknownGame(f"The game {source.slug} in {source.path} cannot be loaded: {cause}") from error
    return game


def _imported(source: Source) -> Game[Any]:
    module_name, _, name = source.target.partition(":")
    module = import_module(module_name)
    if not hasattr(module, name := name or "GAME") and hasattr(module, "__path__"):
        module = import_module(f"{module_name}.game")  # The entry point names the game's package.
    file = Path(str(module.__file__))
    game = getattr(module, name, None)
    if not isinstance(game, Game):
        raise UnknownGame(f"{file.name} must set {name} to an instance of its Game, as in {name} = MyGame().")
    home = sys.modules[type(game).__module__]
    borrowed = getattr(home, "GAME", None) is game and not f"{home.__name__}.".startswith(
        f"{source.package}."
    )
    if borrowed or vars(game).setdefault("_loaded_as", source.slug) != source.slug:
        raise UnknownGame(f"its {name} is another game's. Make an instance of your own Game class.")
    players = getattr(game, "players", None)
    if not source.shipped and not (isinstance(players, range) and players and players[0] > 0):
        raise UnknownGame(
            f"`players` must be a range of table sizes, not {players!r:.60}. "
            "Write range(2, 3) for exactly two players, or range(2, 5) for two to four."
        )
    # A plug-in that is one file has no folder: the one around it belongs to other packages.
    folder = file.with_suffix("") if Path(source.path).is_file() else file.parent
    vars(game).update(slug=source.slug, folder=folder)
    if not hasattr(game, "title"):
        game.title = source.slug.replace("-", " ").title()
    return game


def _check_files(game: Game[Any]) -> None:
    for attribute, where in (("components", "components.toml"), ("released_sets", "released/")):
        try:
            getattr(game, attribute)
        except ComponentError as error:
            raise UnknownGame(f"{where}: {error}") from None


def _explained(error: BaseException, path: Path) -> str:
    """The exception in one line, with the last line of the game's own code that led to it."""
    lines = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    text = str(error)
    if isinstance(error, SyntaxError):
        text = error.msg
        lines.append((error.filename or "", error.lineno))
    own = [f" ({Path(file).name}, line {line})" for file, line in lines if Path(file).is_relative_to(path)]
    message = f"{type(error).__name__}: {text}".rstrip(".: ") + "".join(own[-1:]) + "."
    if isinstance(error, ModuleNotFoundError) and (path / f"{error.name}.py").exists():
        message += f" Import the game's own modules with a dot, as in: from .{error.name} import ..."
    return message
