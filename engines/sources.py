"""Where games are: in this package, in the folders of `BOTYARD_GAMES`, and in installed packages.

Nothing here runs a game's code. `engines.registry` does that.
"""

import os
import re
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple, Self

SETTING = "BOTYARD_GAMES"
ENTRY_POINTS = "botyard.games"
LONGEST_SLUG = 40
ENGINES = Path(__file__).resolve().parent


class UnknownGame(LookupError, ValueError):
    """No such game can be played here. The message says why, and is written for the user."""


class BrokenGame(UnknownGame):
    """The game was found, but its code or its components cannot be loaded."""


class Source(NamedTuple):
    """How to import one game. It holds only text, so that it can be sent to the sandbox."""

    slug: str
    package: str
    """The name under which `path` is imported. A folder `my_game` is `engines.my_game`."""
    path: str
    """The folder, or a plug-in's single file, that holds all of the game's code."""
    target: str
    """The module that has the game, and after a colon its name there, if that is not `GAME`."""

    @classmethod
    def of_folder(cls, folder: Path) -> "Source":
        folder = Path(os.path.abspath(folder))  # noqa: PTH100 (a symbolic link is not followed yet)
        slug = _slug(folder.name, f"The folder {folder}")
        if (shipped := shipped_sources().get(slug)) and Path(shipped.path).resolve() == folder.resolve():
            return shipped
        return cls(slug, package_for(slug), str(folder.resolve()), f"{package_for(slug)}.game")

    @classmethod
    def of_entry_point(cls, name: str, target: str) -> Self:
        what = f"The entry point {name} = {target} in {ENTRY_POINTS}"
        package = re.split(r"[.:\s]", target)[0]
        spec = find_spec(package) if package.isidentifier() else None
        folders = list(spec.submodule_search_locations or ()) if spec else []
        place = folders[0] if folders else spec and spec.origin  # A lone module has a file and no folder.
        if not place:
            raise UnknownGame(f"{what} names a package that is not installed.")
        return cls(_slug(name, what), package, str(Path(place).resolve()), target.replace(" ", ""))

    @property
    def is_folder(self) -> bool:
        """Whether it was found as a folder, and not through an entry point."""
        return self.package.startswith("engines.")

    @property
    def shipped(self) -> bool:
        return self.is_folder and Path(self.path).parent == ENGINES


class Problem(NamedTuple):
    about: str
    """A slug, or the place that gave no game."""
    message: str


def _slug(name: str, what: str) -> str:
    slug = re.sub(r"[_ ]", "-", name.lower())
    if len(slug) > LONGEST_SLUG or not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", slug):
        raise UnknownGame(
            f"{what} cannot give a game its name. Rename it with at most {LONGEST_SLUG} letters "
            "from a to z, digits and single underscores, as in my_game."
        )
    return slug


def package_for(slug: str) -> str:
    """The name under which an outside folder is imported. It never hides a module of Botyard's own.

    >>> package_for("my-game"), package_for("chance")
    ('engines.my_game', 'engines.chance__game')
    """
    name = slug.replace("-", "_")
    taken = (ENGINES / f"{name}.py").exists() or (ENGINES / name / "__init__.py").exists()
    return f"engines.{name}__game" if taken else f"engines.{name}"


def is_game_folder(folder: Path) -> bool:
    return os.path.isfile(folder / "game.py")  # noqa: PTH113 (it does not raise for a closed folder)


def shipped_sources() -> dict[str, Source]:
    sources = {}
    for folder in sorted(file.parent for file in ENGINES.glob("*/game.py")):
        slug, package = folder.name.replace("_", "-"), f"engines.{folder.name}"
        sources[slug] = Source(slug, package, str(folder), f"{package}.game")
    return sources


def outside_sources() -> Iterator[Source | Problem]:
    """The installed games, then those in `BOTYARD_GAMES`. One slug may come more than once."""
    from importlib.metadata import entry_points  # It is slow to import, and no bot needs it.

    for point in sorted(entry_points(group=ENTRY_POINTS), key=lambda point: point.name):
        try:
            yield Source.of_entry_point(point.name, point.value)
        except UnknownGame as error:
            yield Problem(point.name, str(error))
    for entry in filter(None, map(str.strip, os.environ.get(SETTING, "").split(os.pathsep))):
        yield from _sources_in(Path(os.path.expanduser(entry)))  # noqa: PTH111 (it never raises)


def _sources_in(place: Path) -> Iterator[Source | Problem]:
    try:
        inside = [place] if is_game_folder(place) else sorted(place.iterdir())
    except OSError as error:
        yield Problem(str(place), f"{SETTING} names {place}, which cannot be listed: {error.strerror}.")
        return
    folders = [it for it in inside if is_game_folder(it) and (it == place or it.name[0] not in "._")]
    if not folders:
        yield Problem(
            str(place), f"{SETTING} names {place}, but neither it nor a folder in it has a game.py."
        )
    for folder in folders:
        try:
            yield Source.of_folder(folder)
        except UnknownGame as error:
            yield Problem(str(folder), str(error))
