"""`GAMES`: the games that work here, whether shipped, in a `BOTYARD_GAMES` folder or installed."""

import os
import sys
from collections.abc import Iterator, Mapping
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any, NamedTuple

from engines.game import Game
from engines.loading import is_in_package, load, package_spec
from engines.sources import (
    SETTING,
    BrokenGame,
    Problem,
    Source,
    UnknownGame,
    is_game_folder,
    outside_sources,
    package_for,
    shipped_sources,
)

__all__ = ["GAMES", "Games", "UnknownGame"]


class Outside(NamedTuple):
    """What a search of `BOTYARD_GAMES` and the installed packages found."""

    sources: dict[str, Source]
    problems: dict[str, str]


class Games(Mapping[str, Game[Any]]):
    """Games by slug. Each is imported on first use, so a bot pays only for the one it plays.

    A game that cannot be loaded is absent, and `problems` says why. Listing the games imports them all.
    """

    def __init__(self) -> None:
        self._shipped = shipped_sources()
        self._added: dict[str, Source] = {}  # Given by path to a command, or sent to the sandbox.
        self._searched: Outside | None = None
        self._loaded: dict[str, Game[Any]] = {}
        self._failed: dict[str, str] = {}

    def require(self, slug: str) -> Game[Any]:
        """The game with this slug, or UnknownGame with the message for the user. It never takes a path."""
        if slug in self:
            return self[slug]
        if slug in self._failed:
            raise BrokenGame(self._failed[slug])
        problem = self._outside.problems.get(slug)
        raise UnknownGame(problem or f"There is no game {slug!r:.60}. Choose one of: {', '.join(self)}.")

    def find(self, slug_or_path: str | os.PathLike[str]) -> Game[Any]:
        """Like `require`, but it also takes a game's folder or its game.py, and adds that game.

        It runs the code in that folder, so it is for local commands and never for a site's visitors.
        A word that is both a slug and a folder here is the slug; `./word` is the folder.
        """
        text = os.fspath(slug_or_path)
        if isinstance(slug_or_path, str) and self.source(text):
            return self.require(text)
        path = Path(os.path.expanduser(text))  # noqa: PTH111 (it never raises)
        folder = path.parent if path.name == "game.py" else path
        if text and is_game_folder(folder):
            source = Source.of_folder(folder)
            self.add(source)
            return self.require(source.slug)
        if os.sep in text or text.startswith("."):
            lack = "has no game.py" if os.path.isdir(folder) else "is not a folder"  # noqa: PTH112
            raise UnknownGame(f"{folder} {lack}. Give a game's folder, or one of: {', '.join(self)}.")
        try:
            return self.require(text)
        except UnknownGame as error:
            if text in self._outside.problems:
                raise
            advice = f"For a game of your own, give the path of its folder, or put that in {SETTING}."
            raise UnknownGame(" ".join([str(error), advice, *self.problems().values()])) from None

    def problems(self) -> dict[str, str]:
        """One message for each game that is left out, by its slug, or by its place if it has no slug.

        No key is the slug of a game that works. The messages name paths on this machine.
        """
        working = list(self)
        problems = self._outside.problems | self._failed
        return {about: message for about, message in problems.items() if about not in working}

    def source(self, slug: str) -> Source | None:
        """Where the game's code is, whether or not it loads."""
        return self._shipped.get(slug) or self._added.get(slug) or self._outside.sources.get(slug)

    def argument_for(self, slug: str) -> str:
        """What to type as GAME in another command: the slug, or the path if only `find` knows the game."""
        added = self._added.get(slug)
        return added.path if added and added != self._outside.sources.get(slug) else slug

    def add(self, source: Source) -> None:
        """Makes a game known to this process, in place of any other outside game with its slug."""
        if shipped := self._shipped.get(source.slug):
            if shipped.path != source.path:
                raise UnknownGame(_clash(shipped, source))
            return
        known = self._added.get(source.slug)
        if known is None and self._searched:  # Every bot calls this, and a search would slow its start.
            known = self._searched.sources.get(source.slug)
        if known is None or known.path != source.path:
            self._forget(source.slug)
            self._added[source.slug] = source

    def refresh(self) -> None:
        """Forgets the outside games, so that `BOTYARD_GAMES` and their code are read again. For tests."""
        for slug in [*self._added, *self._outside.sources]:
            self._forget(slug)
        self._added.clear()
        self._searched = None
        invalidate_caches()

    def _forget(self, slug: str) -> None:
        self._loaded.pop(slug, None)
        self._failed.pop(slug, None)
        for name in list(sys.modules):
            if is_in_package(name, package_for(slug)):
                del sys.modules[name]

    @property
    def _outside(self) -> Outside:
        if self._searched is None:
            self._searched = _search(self._shipped)
        return self._searched

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        """Makes outside games importable. Python asks this about any module that it cannot find itself."""
        for added in self._added.values():
            if added.package == name:
                return package_spec(name, Path(added.path))
        parent, _, last = name.rpartition(".")
        slug = last.removesuffix("__game").replace("_", "-")  # This undoes `package_for`.
        if parent == "engines" and (source := self.source(slug)):
            return package_spec(name, Path(source.path))
        return None

    def __getitem__(self, slug: str) -> Game[Any]:
        if slug not in self._loaded and slug not in self._failed and (source := self.source(slug)):
            try:
                self._loaded[slug] = load(source)
            except BrokenGame as error:
                self._failed[slug] = str(error)
        return self._loaded[slug]

    def __iter__(self) -> Iterator[str]:
        found = self._shipped | self._outside.sources | self._added
        return iter([slug for slug in found if slug in self])  # `in` loads the game.

    def __len__(self) -> int:
        return sum(1 for _ in self)


def _search(shipped: Mapping[str, Source]) -> Outside:
    """Finds the outside games, and leaves out those whose slugs clash."""
    sources: dict[str, Source] = {}
    problems: dict[str, str] = {}
    for found in outside_sources():
        if isinstance(found, Problem):
            problems[found.about] = found.message
        elif found.slug in shipped:
            if shipped[found.slug].path != found.path:
                problems[found.path] = _clash(shipped[found.slug], found)
        elif found.slug not in sources:
            sources[found.slug] = found
        elif sources[found.slug].path != found.path:
            # Neither plays, since stored matches may belong to either.
            problems[found.slug] = _clash(sources[found.slug], found)
    return Outside({slug: source for slug, source in sources.items() if slug not in problems}, problems)


def _clash(first: Source, second: Source) -> str:
    if first.shipped:
        return (
            f"{second.path} is left out: Botyard's own {first.path} is also called {first.slug}. Rename it."
        )
    return f"Two games are called {first.slug}: {first.path} and {second.path}. Rename or remove one."


GAMES = Games()
sys.meta_path.append(GAMES)
