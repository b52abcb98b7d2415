"""What happened in a game, and who saw it."""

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


def _detached(fields: Json) -> Json:
    """A copy as `json.loads` would give it: tuples become lists, and nothing is shared with the event."""
    return {name: _copy(value) for name, value in fields.items()}


def _copy(value: Any) -> Any:
    kind = type(value)
    if kind is list or kind is tuple:
        return [_copy(item) for item in value]
    return _detached(value) if kind is dict else value
