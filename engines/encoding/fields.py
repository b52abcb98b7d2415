"""The fields that hold no other field: numbers, flags, and choices among known options."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

from engines.encoding.source import Place, Source

LARGEST = 2**24
"""Whole numbers up to this size are exact as float32."""


class Slot(NamedTuple):
    """One number of an encoded view, and its bounds."""

    name: str
    low: int = 0
    high: int = 1


class Row(NamedTuple):
    """One field, as the documentation lists it."""

    path: str
    start: int
    size: int
    how: str


class Field(ABC):
    """A part of a view, which is always encoded as `size` numbers."""

    size: int
    how: str
    """How it is encoded, for the documentation."""

    @abstractmethod
    def write(self, source: Source, value: str, at: Place) -> None:
        """Writes the lines that put the expression `value` into `out`, from index `at`."""

    @abstractmethod
    def read(self, numbers: Sequence[float], at: int, you: int) -> Any:
        """The value that was encoded from index `at`."""

    @abstractmethod
    def slots(self, path: str) -> Iterable[Slot]:
        """Names each of its numbers."""

    def rows(self, path: str, at: int) -> Iterator[Row]:
        yield Row(path, at, self.size, self.how)


class Options:
    """The values that a field chooses among, in the order of their numbers."""

    def __init__(self, values: Iterable[Any]) -> None:
        self._values = list(dict.fromkeys(values))
        self.labels = [str(value) for value in self._values]

    def values(self, you: int) -> list[Any]:
        return self._values

    def lookup(self, source: Source) -> str:
        """An expression for a dict from each value to its position."""
        return source.constant({value: position for position, value in enumerate(self._values)})

    def __str__(self) -> str:
        shown = self.labels if len(self.labels) <= 18 else [*self.labels[:3], "...", self.labels[-1]]
        return ", ".join(shown)


class Seats(Options):
    """The seats as options, counted clockwise from the viewer's own."""

    def __init__(self, players: int) -> None:
        super().__init__(range(players))
        self.labels = ["you", *(f"you+{distance}" for distance in range(1, players))]

    def values(self, you: int) -> list[int]:
        return [*self._values[you:], *self._values[:you]]

    def lookup(self, source: Source) -> str:
        by_viewer = [{seat: place for place, seat in enumerate(self.values(you))} for you in self._values]
        return f"{source.constant(by_viewer)}[you]"


def options_of(values: Options | Iterable[Any]) -> Options:
    return values if isinstance(values, Options) else Options(values)


class Fixed(Field):
    """A value that the components and the table size settle. It is checked, and takes no numbers."""

    size = 0
    how = "Never changes, so it is left out"

    def __init__(self, value: Any) -> None:
        self._value = value

    def write(self, source: Source, value: str, at: Place) -> None:
        source.require(f"{value} == {source.constant(self._value)}", "is not what the component set says")

    def read(self, numbers: Sequence[float], at: int, you: int) -> Any:
        return deepcopy(self._value)

    def slots(self, path: str) -> Iterable[Slot]:
        return ()


class Number(Field):
    size = 1
    how = "The number"

    def write(self, source: Source, value: str, at: Place) -> None:
        source.line(f"out[{at}] = {value}")

    def read(self, numbers: Sequence[float], at: int, you: int) -> Any:
        return int(numbers[at]) if numbers[at] % 1 == 0 else numbers[at]

    def slots(self, path: str) -> Iterable[Slot]:
        return [Slot(path, -LARGEST, LARGEST)]


class Flag(Number):
    how = "1 if true"

    def read(self, numbers: Sequence[float], at: int, you: int) -> bool:
        return bool(numbers[at])

    def slots(self, path: str) -> Iterable[Slot]:
        return [Slot(path)]


class Index(Field):
    """One of the options, in a single number. It suits a detail that would not be worth a `OneOf`."""

    size = 1

    def __init__(self, options: Options | Iterable[Any]) -> None:
        self._options = options_of(options)
        self.how = f"Its position, from 1, among: {self._options}"

    def write(self, source: Source, value: str, at: Place) -> None:
        source.line(f"out[{at}] = {self._options.lookup(source)}[{value}] + 1")

    def read(self, numbers: Sequence[float], at: int, you: int) -> Any:
        return self._options.values(you)[int(numbers[at]) - 1]

    def slots(self, path: str) -> Iterable[Slot]:
        return [Slot(path, 0, max(len(self._options.labels), 1))]


class _NumberForEachOption(Field):
    _how: str
    _high = LARGEST

    def __init__(self, options: Options | Iterable[Any]) -> None:
        self._options = options_of(options)
        self.size = len(self._options.labels)
        self.how = f"{self._how}: {self._options}"

    def _number_for(self, source: Source, option: str, at: Place) -> str:
        return f"out[{at} + {self._options.lookup(source)}[{option}]]"

    def _set(self, numbers: Sequence[float], at: int, you: int) -> dict[Any, int]:
        """The options whose numbers are not 0."""
        own = zip(self._options.values(you), numbers[at : at + self.size], strict=True)
        return {option: int(number) for option, number in own if number}

    def slots(self, path: str) -> Iterable[Slot]:
        return [Slot(f"{path}={label}", 0, self._high) for label in self._options.labels]


class OneOf(_NumberForEachOption):
    """One of the options, or None."""

    _how = "One-hot"
    _high = 1

    def write(self, source: Source, value: str, at: Place) -> None:
        value = source.variable(value)
        source.line(f"if {value} is not None: {self._number_for(source, value, at)} = 1.0")

    def read(self, numbers: Sequence[float], at: int, you: int) -> Any:
        return next(iter(self._set(numbers, at, you)), None)


class Bag(_NumberForEachOption):
    """A list that the view always gives in the order of the options, so that counts say it all."""

    _how = "How many of each"

    def write(self, source: Source, value: str, at: Place) -> None:
        source.line(f"for item in {value}: {self._number_for(source, 'item', at)} += 1.0")

    def read(self, numbers: Sequence[float], at: int, you: int) -> list[Any]:
        counts = self._set(numbers, at, you)
        return [option for option in self._options.values(0) for _ in range(counts.get(option, 0))]


class Tally(_NumberForEachOption):
    """A dict of counts, which leaves out the options whose count is 0."""

    _how = "How many of each"

    def write(self, source: Source, value: str, at: Place) -> None:
        source.line(f"for item, count in {value}.items(): {self._number_for(source, 'item', at)} = count")

    def read(self, numbers: Sequence[float], at: int, you: int) -> dict[Any, int]:
        return self._set(numbers, at, you)


class Ranked(_NumberForEachOption):
    """A list in any order, in which no option comes twice."""

    _how = "The place in the list, from 1, or 0 if absent, of each"

    def write(self, source: Source, value: str, at: Place) -> None:
        number = self._number_for(source, "item", at)
        source.line(f"for place, item in enumerate({value}, 1): {number} = place")

    def read(self, numbers: Sequence[float], at: int, you: int) -> list[Any]:
        places = self._set(numbers, at, you)
        return sorted(places, key=places.__getitem__)
