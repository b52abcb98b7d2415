"""Component sets: a game's numbers, read from TOML, checked, and known by their hash."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping
from difflib import get_close_matches
from hashlib import sha256
from typing import Any, Generic, NoReturn, TypeVar

from engines.events import Json
from engines.text import to_text
from engines.toml import TomlError, read_toml
from engines.toml import without_fence as without_fence  # Programs written for 0.1.0 import it from here.

Tables = TypeVar("Tables")

MAX_FILE_BYTES = 256 * 1024


class ComponentError(ValueError):
    """A component set that cannot be played with. The message names the entry."""


class Entry:
    """One value in a component set. It keeps its path, so that a failed check can name it.

    >>> Entry({"cards": {"coal": -1}})["cards"]["coal"].integer(0, 200)
    Traceback (most recent call last):
    engines.components.ComponentError: cards.coal must be a whole number from 0 to 200, not -1.
    """

    def __init__(self, value: Any, path: str = "") -> None:
        self.value = value
        self.path = path

    def fail(self, problem: str) -> NoReturn:
        raise ComponentError(f"{self.path or 'The component set'} {problem}.")

    def _expected(self, what: str) -> NoReturn:
        self.fail(f"must be {what}, not {self.value!r:.60}")

    def keys(self) -> list[str]:
        """A table's keys, sorted: the order in the file is not part of the set."""
        if not isinstance(self.value, Mapping):
            self._expected("a table")
        return sorted(self.value)

    def __getitem__(self, key: str) -> "Entry":
        if key not in self.keys():
            self.fail(f"lacks the entry {key!r}")
        return Entry(self.value[key], f"{self.path}.{key}" if self.path else key)

    def __contains__(self, key: str) -> bool:
        return key in self.keys()

    def only(self, *known: str) -> "Entry":
        """This table, after refusing any other key: a misspelt entry would otherwise be ignored."""
        for key in self.keys():
            if key not in known:
                close = get_close_matches(key.lower(), known, 1)
                hint = f"Did you mean {close[0]!r}? " if close else ""
                self.fail(f"has an unknown entry {key!r:.60}. {hint}It takes: {', '.join(known)}")
        return self

    def items(self, fewest: int, most: int | None = None) -> list["Entry"]:
        """A list's items, exactly `fewest` unless `most` is given. Paths count from 1, or use an `id`."""
        if not isinstance(self.value, list):
            self._expected("a list")
        if not fewest <= len(self.value) <= (most or fewest):
            wanted = f"{fewest} to {most}" if most else fewest
            self.fail(f"must list {wanted} items, not {len(self.value)}")
        return [
            Entry(item, f"{self.path}[{item.get('id', place) if isinstance(item, Mapping) else place!s:.20}]")
            for place, item in enumerate(self.value, 1)
        ]

    def integer(self, least: int, most: int) -> int:
        if type(self.value) is not int or not least <= self.value <= most:
            self._expected(f"a whole number from {least} to {most}" if least < most else str(least))
        return self.value

    def flag(self) -> bool:
        if not isinstance(self.value, bool):
            self._expected("true or false")
        return self.value

    def text(self, longest: int = 60) -> str:
        if not (isinstance(self.value, str) and 0 < len(self.value) <= longest and self.value.isprintable()):
            self._expected(f"one line of 1 to {longest} characters")
        return self.value

    def choice(self, options: Collection[str]) -> str:
        if not isinstance(self.value, str) or self.value not in options:
            self._expected(f"one of {', '.join(options)}")
        return self.value


class ComponentSet(Mapping[str, Any], Generic[Tables]):
    """A checked set. `data` is what bots are sent; `tables` is the form its engine plays from."""

    def __init__(self, data: Mapping[str, Any], build_tables: Callable[[Entry], Tables]) -> None:
        self.tables = build_tables(Entry(data))
        canonical = json.dumps(data, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        self.data: Json = json.loads(canonical)
        self.hash = sha256(canonical.encode()).hexdigest()

    def __getitem__(self, key: str) -> Any:
        return self.data[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.data)

    def __len__(self) -> int:
        return len(self.data)


def parse_toml(content: bytes) -> Json:
    """The data in a component file, however an editor saved it."""
    if len(content) > MAX_FILE_BYTES:
        raise ComponentError(f"The file is larger than {MAX_FILE_BYTES // 1024} KiB.")
    try:
        return read_toml(to_text(content))
    except UnicodeError:
        raise ComponentError("The file is not plain text. Save it from a text editor, as UTF-8.") from None
    except TomlError as error:
        raise ComponentError(f"The file {error}.") from None
