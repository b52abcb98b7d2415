"""The bots that an author types: a path or a house bot's name, and perhaps `@name=value` after it."""

import hashlib
import json
import os
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from arena.intake import Bundle, IntakeError, from_path
from arena.intake.languages import language_of
from arena.intake.manifest import MANIFEST
from arena.intake.params import Params, typed_params
from arena.runner import Entrant
from bots.house import house_bots, house_params
from botyard.errors import CommandError, UsageError
from engines import Game


class TypedBot(NamedTuple):
    name: str
    """It includes any parameters that were typed, as in `ada@depth=3`."""
    bundle: Bundle
    defaults: Params
    typed: Params

    @property
    def entrant(self) -> Entrant:
        changed = {name: value for name, value in self.typed.items() if value != self.defaults[name]}
        return replace(Entrant.of(self.name, self.bundle), params=changed)


def find_bot(game: Game[Any], word: str) -> TypedBot:
    """A house bot's name means the house bot; `./greedy` means a folder called that."""
    house = house_bots(game.slug)
    bot, settings = split_params(word, house)
    path = house.get(bot) or Path(bot)
    if not bot or not os.path.lexists(path):
        raise UsageError(f"{bot!r} is no file or folder, and not a house bot ({', '.join(house)}).")
    warn_of_unread_manifest(path)
    try:
        bundle = from_path(path)
    except IntakeError as error:
        raise CommandError(f"{bot}: {error}") from None
    name, defaults = (bot, house_params(path)) if bot in house else (name_of(path), bundle.params)
    if settings is None:
        return TypedBot(name, bundle, defaults, {})
    try:
        return TypedBot(f"{name}@{settings}", bundle, defaults, typed_params(settings, defaults))
    except IntakeError as error:
        raise UsageError(f"{word}: {error}") from None


def warn_of_unread_manifest(path: Path) -> None:
    """A source file is a whole bot, so it plays without the parameters that its folder would give it."""
    if language_of(path.name) and not path.is_dir() and os.path.lexists(path.parent / MANIFEST):
        print(
            f"{path} is taken alone, without the {MANIFEST} beside it. To include that, give the folder.",
            file=sys.stderr,
        )


def find_entrant(game: Game[Any], word: str) -> Entrant:
    return find_bot(game, word).entrant


def split_params(word: str, house: Iterable[str] = ()) -> tuple[str, str | None]:
    """Gives the longest beginning that names a bot, and what follows its `@`. A path may hold an `@`."""
    if not os.path.lexists(word):
        for at in reversed([index for index, character in enumerate(word) if character == "@"]):
            if word[:at] in house or os.path.lexists(word[:at]):
                return word[:at], word[at + 1 :]
    return word, None


def version_of(entrant: Entrant) -> str:
    """A hash that is equal for entrants with the same files and parameters, whatever their names."""
    identity = json.dumps([entrant.hash, entrant.params], sort_keys=True)
    return hashlib.sha256(identity.encode()).hexdigest()[:16]


def name_of(path: Path) -> str:
    path = path.resolve()
    name = path.name if path.is_dir() else path.name.removesuffix(".tar.gz").rsplit(".", 1)[0]
    name = path.parent.name if name.lower() == "main" else name
    return os.fsencode(name).decode(errors="replace") or "bot"


def names_as_typed(words: Sequence[str], entrants: Sequence[Entrant]) -> list[str]:
    """The entrants' names. Different bots of one name go by what was typed, such as `old/bot.py`."""
    names = []
    for word, entrant in zip(words, entrants, strict=True):
        namesakes = {
            typed for typed, other in zip(words, entrants, strict=True) if other.name == entrant.name
        }
        names.append(_shortest_ending(word, namesakes) if len(namesakes) > 1 else entrant.name)
    return names


def _shortest_ending(word: str, words: Iterable[str]) -> str:
    """As few of the path's last parts as tell it from the other paths.

    >>> _shortest_ending("/a/old/bot", ["/a/new/bot"]), _shortest_ending("./greedy", ["greedy"])
    ('old/bot', './greedy')
    """
    parts, others = Path(word).parts, [Path(other).parts for other in words if other != word]
    lengths = (n for n in range(1, len(parts)) if all(other[-n:] != parts[-n:] for other in others))
    ending = next((Path(*parts[-length:]) for length in lengths), word)
    return os.fsencode(ending).decode(errors="replace")
