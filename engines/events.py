"""What happened in a game, and who saw it."""

from collections.abc import Callable
from typing import Any

Json = dict[str, Any]


class Event:
    """One thing that happened: a move, a turn of chance or an automatic step.

    Everyone sees `public`. Only `owner` sees `secret`; with no owner, only a finished replay does.
    Without `public`, the other seats do not learn of the event at all. An event never changes, so an
    engine may build it once and return it many times. Never give it a list that the state goes on changing.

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
        """What that seat saw of the event, or None if it saw nothing. `view(None)` is what everyone saw."""
        if seat is not None and seat == self.owner:
            return self.reveal()
        return None if self.public is None else _json_copy({"type": self.type, **self.public})

    def reveal(self) -> Json:
        """The whole event, secrets included, for finished replays."""
        return _json_copy({"type": self.type, **(self.public or {}), **(self.secret or {})})

    def __repr__(self) -> str:
        return f"Event({self.reveal()})"


def kind(type: str, *public: str, secret: str | None = None, owned: bool = True) -> Callable[..., Event]:
    """A function that makes events of one type, given their values in the order of these names.

    The `secret` value comes last. If it is `owned`, the first value is the seat that sees it.
    A searching bot makes millions of events and reads none, so each is put together only when it is read.

    >>> drew = kind("draw", "seat", secret="card")
    >>> drew(2, "coal").view(2), drew(2, "coal").view(0)
    ({'type': 'draw', 'seat': 2, 'card': 'coal'}, {'type': 'draw', 'seat': 2})
    """

    def arguments(values: tuple[Any, ...]) -> _Arguments:
        fields = dict(zip(public, values))  # noqa: B905 (the secret is left over, and a keyword is slow)
        if secret is None:
            return type, fields, None, None
        return type, fields, values[0] if owned else None, {secret: values[-1]}

    def make(*values: Any) -> Event:
        event: _LazyEvent = _LazyEvent()
        event.arguments, event.values = arguments, values
        return event

    return make


_Arguments = tuple[str, Json, int | None, Json | None]


class _LazyEvent(Event):
    """An event that puts off `Event.__init__` until one of its fields is read."""

    __slots__ = ("arguments", "values")
    __init__ = object.__init__
    arguments: Callable[[tuple[Any, ...]], _Arguments]
    values: tuple[Any, ...]

    def view(self, seat: int | None) -> Json | None:
        # A match reads every event this way first, and reaching `__getattr__` is slow.
        self.type, self.public, self.owner, self.secret = self.arguments(self.values)
        return Event.view(self, seat)

    def __getattr__(self, name: str) -> Any:
        # Python calls this only for an attribute that has not been set.
        Event.__init__(self, *self.arguments(self.values))
        return object.__getattribute__(self, name)

    def __reduce__(self) -> tuple[object, ...]:
        """A copied or pickled event is an ordinary one."""
        return Event, self.arguments(self.values)


_CONTAINERS = frozenset({list, tuple, dict})


def _json_copy(fields: Json) -> Json:
    """A deep copy in which tuples have become lists, as they would after a trip through JSON."""
    copy = fields.copy()
    for name, value in fields.items():
        if type(value) in _CONTAINERS:
            copy[name] = _copy(value)
    return copy


def _copy(container: Any) -> Json | list[Any]:
    if type(container) is dict:
        return _json_copy(container)
    return [_copy(item) if type(item) in _CONTAINERS else item for item in container]
