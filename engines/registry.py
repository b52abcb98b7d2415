"""`GAMES`: the games that work here, whether shipped, in a `BOTYARD_GAMES` folder or installed."""

import os
import sys
from collections.abc import Iterator, Mapping
from functools import cached_property
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any

from engines.game import Game
from engines.loading import load, package_spec
from engines.sources import (
    SETTING,
    Problem,
    Source,
    UnknownGame,
    is_game_folder,
    outside_sources,
    package_for,
    shipped_sources,
)

__all__ = ["GAMES", "Games", "UnknownGame"]


class Games(Mapping[str, Game[Any]]):
    """Games by slug. Each is imported on first use, so a bot pays only for the one it plays.

    A game that cannot be loaded is absent, and `problems` says why. Listing the games imports them all.
    """

    def __init__(self) -> None:
        self._shipped = shipped_sources()
        self._added: dict[str, Source] = {}
        self._loaded: dict[str, Game[Any]] = {}
        self._failed: dict[str, str] = {}

    def require(self, slug: str) -> Game[Any]:
        """The game with this slug, or UnknownGame with the message for the user. It never takes a path."""
        if slug in self:
            return self[slug]
        problem = self._failed.get(slug) or self._outside[1].get(slug)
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
            if text in self._outside[1]:
                raise
            advice = f"For a game of your own, give the path of its folder, or put that in {SETTING}."
            raise UnknownGame(" ".join([str(error), advice, *self.problems().values()])) from None

    def problems(self) -> dict[str, str]:
        """One message for each game that is left out, by its slug, or by its place if it has no slug.

        No key is the slug of a game that works. The messages name paths on this machine.
        """
        working = list(self)
        return {about: it for about, it in (self._outside[1] | self._failed).items() if about not in working}

    def source(self, slug: str) -> Source | None:
        """Where the game's code is, whether or not it loads."""
        return self._shipped.get(slug) or self._added.get(slug) or self._outside[0].get(slug)

    def argument_for(self, slug: str) -> str:
        """What to type as GAME in another command: the slug, or the path if only `find` knows the game."""
        added = self._added.get(slug)
        return added.path if added and added != self._outside[0].get(slug) else slug

    def add(self, source: Source) -> None:
        """Makes a game known to this process, in place of any other outside game with its slug."""
        shipped = self._shipped.get(source.slug)
        if shipped and shipped.path != source.path:
            raise UnknownGame(_clash(shipped, source))
        known = self._added.get(source.slug) or vars(self).get("_outside", [{}])[0].get(source.slug)
        if not shipped and (known is None or known.path != source.path):
            self._forget(source.slug)
            self._added[source.slug] = source

    def refresh(self) -> None:
        """Forgets the outside games, so that `BOTYARD_GAMES` and their code are read again. For tests."""
        for slug in [*self._added, *self._outside[0]]:
            self._forget(slug)
        self._added.clear()
        del self._outside
        invalidate_caches()

    def _forget(self, slug: str) -> None:
        self._loaded.pop(slug, None)
        self._failed.pop(slug, None)
        package = package_for(slug)
        for name in list(sys.modules):
            if f"{name}.".startswith(f"{package}."):
                del sys.modules[name]

    @cached_property
    def _outside(self) -> tuple[dict[str, Source], dict[str, str]]:
        """The usable sources outside this package, and the messages about the rest."""
        first: dict[str, Source] = {}
        problems: dict[str, str] = {}
        for found in outside_sources():
            if isinstance(found, Problem):
                problems[found.about] = found.message
            elif shipped := self._shipped.get(found.slug):
                if shipped.path != found.path:
                    problems[found.path] = _clash(shipped, found)
            elif (other := first.setdefault(found.slug, found)).path != found.path:
                # Neither plays, since stored matches may belong to either.
                problems[found.slug] = _clash(other, found)
        return {slug: source for slug, source in first.items() if slug not in problems}, problems

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        """Python's import system calls this last of all, so that an outside game can be imported."""
        sources = list(self._added.values())
        parent, _, last = name.rpartition(".")
        if parent == "engines" and (source := self.source(last.removesuffix("__game").replace("_", "-"))):
            sources.append(source._replace(package=name))
        return next((package_spec(name, Path(it.path)) for it in sources if it.package == name), None)

    def __getitem__(self, slug: str) -> Game[Any]:
        if slug not in self._loaded and slug not in self._failed and (source := self.source(slug)):
            try:
                self._loaded[slug] = load(source)
            except UnknownGame as error:
                self._failed[slug] = str(error)
        return self._loaded[slug]

    def __iter__(self) -> Iterator[str]:
        return iter([slug for slug in self._shipped | self._outside[0] | self._added if slug in self])

    def __len__(self) -> int:
        return sum(1 for _ in self)


def _clash(first: Source, second: Source) -> str:
    if first.shipped:
        return (
            f"{second.path} is left out: Botyard's own {first.path} is also called {first.slug}. Rename it."
        )
    return f"Two games are called {first.slug}: {first.path} and {second.path}. Rename or remove one."


GAMES = Games()
sys.meta_path.append(GAMES)
