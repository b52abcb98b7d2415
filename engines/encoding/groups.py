"""The fields that hold other fields: dicts, lists, and values that may be null."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any

from engines.encoding.fields import Bag, Field, Index, Options, Row, Seats, Slot, options_of
from engines.encoding.source import Place, Source


class Record(Field):
    """A dict that always has just these keys. Their numbers follow one another."""

    _any_step = ".*"

    def __init__(self, fields: Mapping[Any, Field] | None = None, /, **named: Field) -> None:
        self._fields: dict[Any, Field] = {**(fields or {}), **named}
        *starts, self.size = accumulate((field.size for field in self._fields.values()), initial=0)
        self._parts = list(zip(self._fields, self._fields.values(), starts, strict=True))

    def _step(self, key: Any) -> str:
        return f".{key}"

    def write(self, source: Source, value: str, at: Place) -> None:
        value = source.variable(value)
        for key, field, start in self._parts:
            with source.inside(self._step(key)):
                field.write(source, f"{value}[{key!r}]", at.after(start))
        source.require(f"len({value}) == {len(self._parts)}", "has more entries than the encoding knows")

    def read(self, numbers: Sequence[float], at: int, you: int) -> Any:
        return {key: field.read(numbers, at + start, you) for key, field, start in self._parts}

    def slots(self, path: str) -> Iterable[Slot]:
        return [slot for key, field in self._fields.items() for slot in field.slots(path + self._step(key))]

    def rows(self, path: str, at: int) -> Iterator[Row]:
        layouts = {tuple(field.rows(path + self._any_step, at)) for field in self._fields.values()}
        if len(layouts) == 1 < len(self._fields):  # Entries that are laid out alike are described once.
            yield Row(path, at, self.size, f"In turn: {Options(self._fields)}")
            yield from layouts.pop()
        else:
            for key, field, start in self._parts:
                yield from field.rows(path + self._step(key), at + start)


def each(keys: Iterable[str], field: Field) -> Record:
    """A dict with the same kind of value for each of these keys."""
    return Record(dict.fromkeys(keys, field))


class Listed(Record):
    """A list that always has one item for each of these fields."""

    _any_step = "[]"

    def __init__(self, fields: Iterable[Field]) -> None:
        super().__init__(dict(enumerate(fields)))

    def _step(self, key: Any) -> str:
        return f"[{key}]"

    def read(self, numbers: Sequence[float], at: int, you: int) -> list[Any]:
        return list(super().read(numbers, at, you).values())


class Maybe(Field):
    """A field that may be None. One more number, at the front, says that it is not."""

    def __init__(self, field: Field) -> None:
        self._field = field
        self.size = 1 + field.size

    def write(self, source: Source, value: str, at: Place) -> None:
        value = source.variable(value)
        with source.block(f"if {value} is not None"):
            source.line(f"out[{at}] = 1.0")
            self._field.write(source, value, at.after(1))

    def read(self, numbers: Sequence[float], at: int, you: int) -> Any:
        return self._field.read(numbers, at + 1, you) if numbers[at] else None

    def slots(self, path: str) -> Iterable[Slot]:
        return [Slot(f"{path}?"), *self._field.slots(path)]

    def rows(self, path: str, at: int) -> Iterator[Row]:
        yield Row(f"{path}?", at, 1, "1 unless it is null")
        yield from self._field.rows(path, at + 1)


class Some(Field):
    """A dict in which any of these keys may be missing. A number before each entry says that it is there."""

    def __init__(self, fields: Mapping[str, Field]) -> None:
        self._fields = dict(fields)
        self._flagged = Record({key: Maybe(field) for key, field in fields.items()})
        *starts, self.size = accumulate((1 + field.size for field in fields.values()), initial=0)
        self._parts = list(zip(fields, fields.values(), starts, strict=True))

    def write(self, source: Source, value: str, at: Place) -> None:
        value = source.variable(value)
        known = source.constant(self._fields.keys())
        source.require(f"{value}.keys() <= {known}", "has an entry that the encoding does not know")
        for key, field, start in self._parts:
            with source.inside(f".{key}"), source.block(f"if {key!r} in {value}"):
                source.line(f"out[{at.after(start)}] = 1.0")
                field.write(source, f"{value}[{key!r}]", at.after(start + 1))

    def read(self, numbers: Sequence[float], at: int, you: int) -> dict[str, Any]:
        present = [(key, field, at + start) for key, field, start in self._parts if numbers[at + start]]
        return {key: field.read(numbers, start + 1, you) for key, field, start in present}

    def slots(self, path: str) -> Iterable[Slot]:
        return self._flagged.slots(path)

    def rows(self, path: str, at: int) -> Iterator[Row]:
        return self._flagged.rows(path, at)


class BySeat(Field):
    """A list with an item for each seat. The viewer's own comes first, and the others follow clockwise."""

    def __init__(self, players: int, field: Field) -> None:
        self._players, self._field = players, field
        self.size = players * field.size

    def write(self, source: Source, value: str, at: Place) -> None:
        value, item, start = source.variable(value), source.name("item"), source.name("start")
        source.require(f"len({value}) == {self._players}", f"is not for {self._players} players")
        source.line(f"{start} = {at}")
        with source.inside("[]"), source.block(f"for {item} in {value}[you:] + {value}[:you]"):
            self._field.write(source, item, Place(0, start))
            source.line(f"{start} += {self._field.size}")

    def read(self, numbers: Sequence[float], at: int, you: int) -> list[Any]:
        distances = [(seat - you) % self._players for seat in range(self._players)]
        return [self._field.read(numbers, at + distance * self._field.size, you) for distance in distances]

    def slots(self, path: str) -> Iterable[Slot]:
        labels = Seats(self._players).labels
        return [slot for label in labels for slot in self._field.slots(f"{path}[{label}]")]

    def rows(self, path: str, at: int) -> Iterator[Row]:
        yield Row(path, at, self.size, f"In turn, {self._field.size} numbers each: {Seats(self._players)}")
        yield from self._field.rows(f"{path}[]", at)


class Items(Field):
    """A list of up to `most` items: its length, and then each item."""

    def __init__(self, field: Field, most: int) -> None:
        self._field, self._most = field, most
        self.size = 1 + most * field.size

    def write(self, source: Source, value: str, at: Place) -> None:
        value, item, start = source.variable(value), source.name("item"), source.name("start")
        with source.block(f"if {value}"):
            source.require(f"len({value}) <= {self._most}", f"has more than {self._most} items")
            source.line(f"out[{at}] = len({value})")
            source.line(f"{start} = {at.after(1)}")
            with source.inside("[]"), source.block(f"for {item} in {value}"):
                self._field.write(source, item, Place(0, start))
                source.line(f"{start} += {self._field.size}")

    def read(self, numbers: Sequence[float], at: int, you: int) -> list[Any]:
        starts = [at + 1 + place * self._field.size for place in range(int(numbers[at]))]
        return [self._field.read(numbers, start, you) for start in starts]

    def slots(self, path: str) -> Iterable[Slot]:
        items = [slot for place in range(self._most) for slot in self._field.slots(f"{path}[{place}]")]
        return [Slot(f"{path}#", 0, max(self._most, 1)), *items]

    def rows(self, path: str, at: int) -> Iterator[Row]:
        yield Row(path, at, self.size, f"Its length, then up to {self._most} items of {self._field.size}")
        yield from self._field.rows(f"{path}[]", at + 1)


class Pile(Field):
    """A list of up to `most` options, in any order: how many there are of each, and then the list itself."""

    def __init__(self, options: Options | Iterable[Any], most: int) -> None:
        options = options_of(options)
        self._counts, self._order = Bag(options), Items(Index(options), most)
        self.size = self._counts.size + self._order.size
        self.how = f"{self._counts.how}. Then its length, and each item's position among those, from 1"

    def write(self, source: Source, value: str, at: Place) -> None:
        value = source.variable(value)
        with source.block(f"if {value}"):
            self._counts.write(source, value, at)
            self._order.write(source, value, at.after(self._counts.size))

    def read(self, numbers: Sequence[float], at: int, you: int) -> list[Any]:
        return self._order.read(numbers, at + self._counts.size, you)

    def slots(self, path: str) -> Iterable[Slot]:
        return [*self._counts.slots(path), *self._order.slots(path)]
