"""Imports one game from its source, and says what is wrong if that fails."""

import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from typing import Any, NoReturn

from engines.components import ComponentError, ComponentSet
from engines.game import Game
from engines.sources import BrokenGame, Source, UnknownGame

IMPORT_SECONDS = 15
# These two are the most that a site's ladders can store.
LONGEST_TITLE = 80
HIGHEST_RULES = 32767


def package_spec(name: str, path: Path) -> ModuleSpec | None:
    """Makes a folder importable as a package, with or without an `__init__.py`, wherever it lies."""
    if path.is_file():
        return spec_from_file_location(name, path)
    if (path / "__init__.py").is_file():
        return spec_from_file_location(name, path / "__init__.py")
    spec = ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = [str(path)]
    return spec


@contextmanager
def import_time_limit() -> Iterator[None]:
    """Inside this block, a game that hangs while it is imported fails to load. Only for the main thread."""

    def interrupt(*_: object) -> NoReturn:
        raise TimeoutError(f"it was still being imported after {IMPORT_SECONDS} seconds")

    handler = signal.signal(signal.SIGALRM, interrupt)
    timer = signal.setitimer(signal.ITIMER_REAL, IMPORT_SECONDS, IMPORT_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, handler)


def load(source: Source) -> Game[Any]:
    """Imports and checks the game, or raises BrokenGame."""
    try:
        with redirect_stdout(sys.stderr):  # A game's print() must not get into a command's JSON.
            game = _imported(source)
            if not source.shipped:
                _check_description(game)
                _check_files(game)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        cause = str(error) if isinstance(error, UnknownGame) else _explained(error, Path(source.path))
        raise BrokenGame(f"The game {source.slug} in {source.path} cannot be loaded: {cause}") from error
    return game


def _imported(source: Source) -> Game[Any]:
    """The game object, with the slug, folder and title that its source gives it."""
    module_name, _, name = source.target.partition(":")
    name = name or "GAME"
    module = import_module(module_name)
    if not hasattr(module, name) and hasattr(module, "__path__"):
        module = import_module(f"{module_name}.game")  # The entry point names the game's package.
    file = Path(str(module.__file__))
    game = getattr(module, name, None)
    if not isinstance(game, Game):
        raise BrokenGame(f"{file.name} must set {name} to an instance of its Game, as in {name} = MyGame().")
    if _is_another_games(game, source):
        raise BrokenGame(f"its {name} is another game's. Make an instance of your own Game class.")
    # A plug-in that is one file has no folder: the one around it belongs to other packages.
    folder = file.with_suffix("") if Path(source.path).is_file() else file.parent
    vars(game).update(slug=source.slug, folder=folder, _loaded_as=source.slug)
    if not hasattr(game, "title"):
        game.title = source.slug.replace("-", " ").title()
    return game


def _is_another_games(game: Game[Any], source: Source) -> bool:
    """Whether the source only imported another game's object. Loading it would rename that game."""
    if getattr(game, "_loaded_as", source.slug) != source.slug:
        return True
    module = sys.modules[type(game).__module__]
    return getattr(module, "GAME", None) is game and not is_in_package(module.__name__, source.package)


def is_in_package(module_name: str, package: str) -> bool:
    return module_name == package or module_name.startswith(f"{package}.")


def _check_description(game: Game[Any]) -> None:
    """Pages and workers read these of every game, so one wrong value could stop the others."""
    for name in ("title", "aim", "credit", "house_values"):
        if not isinstance(text := getattr(game, name), str):
            raise BrokenGame(f"`{name}` must be a string, not {text!r:.60}.")
    if not 0 < len(game.title.strip()) <= LONGEST_TITLE:
        raise BrokenGame(f"`title` must have 1 to {LONGEST_TITLE} characters. Put a description in `aim`.")
    if type(game.rules) is not int or not 1 <= game.rules <= HIGHEST_RULES:
        raise BrokenGame(
            f"`rules` must be a version number from 1 to {HIGHEST_RULES}, not {game.rules!r:.60}. "
            "The text of the rules goes in rules.md."
        )
    players = getattr(game, "players", None)
    if not (isinstance(players, range) and players and players[0] > 0):
        raise BrokenGame(
            f"`players` must be a range of player counts, not {players!r:.60}. "
            "Write range(2, 3) for exactly two players, or range(2, 5) for two to four."
        )


def _check_files(game: Game[Any]) -> None:
    for attribute, where in (("components", "components.toml"), ("released_sets", "released/")):
        try:
            getattr(game, attribute)
        except ComponentError as error:
            raise BrokenGame(f"{where}: {error}") from None
    if not isinstance(game.components, ComponentSet):
        raise BrokenGame("Botyard sets `components` from components.toml. Give yours another name.")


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
