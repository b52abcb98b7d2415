"""What happened in a game, and who saw it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]


class Event:
    """One thing that happened: a move, a turn of chance or an automatic step.

    Everyone sees `public`. Only `owner` sees `secret`; with no owner, only a finished replay does.
    Without `public`, the other seats do not learn of the event at all. Events never change, so an
    engine may build one once and hand it out many times; their values must not alias the state.

    >>> drawn = Event("draw", {"seat": 2}, owner=2, secret={"card": "coal"})
    >>> drawn.view(2), drawn.view(0)
    ({'type': 'draw', 'seat': 2, 'card': 'coal'}, {'type': 'draw', 'seat': 2})
    """

    __slots__ = ("owner", "public", "secret", "type")

    def __init__(
        self, type: str, public: Json | None, owner: int | None = None, secret: Json | None = None
    ) -> None:
        self.type = type
        self.public = public
        self.owner = owner
        self.secret = secret

    def view(self, seat: int | None) -> Json | None:
        """What that seat saw of it, or None. `view(None)` is what everyone saw."""
        if seat is not None and seat == self.owner:
            return self.reveal()
        return None if self.public is None else _detached({"type": self.type, **self.public})

    def reveal(self) -> Json:
        """All of it, for finished replays."""
        return _detached({"type": self.type, **(self.public or {}), **(self.secret or {})})

    def __repr__(self) -> str:
        return f"Event({self.reveal()})"


@dataclass(frozen=True, slots=True)
class _Kind:
    type: str
    public: tuple[str, ...]
    secret: str | None
    owned: bool


class _Noted(Event):
    """An event kept as its values alone. They get their names when someone looks."""

    __slots__ = ("_kind", "_values")
    __init__ = object.__init__  # `kind` fills the slots itself, which takes half the time
    _kind: _Kind
    _values: tuple[Any, ...]

    @property
    def type(self) -> str:  # type: ignore[override]
        return self._kind.type

    @property
    def public(self) -> Json:  # type: ignore[override]
        return dict(zip(self._kind.public, self._values, strict=False))

    @property
    def owner(self) -> int | None:  # type: ignore[override]
        return self._values[0] if self._kind.owned else None

    @property
    def secret(self) -> Json | None:  # type: ignore[override]
        name = self._kind.secret
        return {name: self._values[-1]} if name else None

    def view(self, seat: int | None) -> Json:
        kind, values = self._kind, self._values
        if kind.owned and seat == values[0]:
            return self.reveal()
        fields = {"type": kind.type}
        for place, name in enumerate(kind.public):
            value = values[place]
            fields[name] = _copy(value) if type(value) in _NESTED else value
        return fields

    def reveal(self) -> Json:
        fields = self.view(None)
        if self._kind.secret:
            value = self._values[-1]
            fields[self._kind.secret] = _copy(value) if type(value) in _NESTED else value
        return fields

    def __reduce__(self) -> tuple[object, ...]:
        return Event, (self.type, self.public, self.owner, self.secret)


def kind(type: str, *public: str, secret: str | None = None, owned: bool = True) -> Callable[..., Event]:
    """A quick way to make events of one type, from their values in the order of these names.

    The `secret` value comes last. If it is `owned`, the first value is the seat that sees it.

    >>> drew = kind("draw", "seat", secret="card")
    >>> drew(2, "coal").view(2), drew(2, "coal").view(0)
    ({'type': 'draw', 'seat': 2, 'card': 'coal'}, {'type': 'draw', 'seat': 2})
    """
    described = _Kind(type, public, secret, owned and secret is not None)

    def note(*values: Any) -> Event:
        event: _Noted = _Noted()
        event._kind = described
        event._values = values
        return event

    return note


_NESTED = frozenset({list, tuple, dict})


def _detached(fields: Json) -> Json:
    """Makes a new dict what `json.loads` would give: tuples become lists, and nothing in it is shared."""
    for name, value in fields.items():
        if type(value) in _NESTED:
            fields[name] = _copy(value)
    return fields


def _copy(nested: Any) -> Any:
    if type(nested) is dict:
        return _detached(nested.copy())
    return [_copy(item) if type(item) in _NESTED else item for item in nested]
