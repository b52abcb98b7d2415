"""Plays a game's side of the bot protocol: whose turn it is, and what that seat is told."""

from collections.abc import Sequence

from engines.events import Event, Json
from engines.game import State


class Referee:
    """A state, the number of moves made, and the events each seat has yet to hear.

    The engine process and the replay of a record both use it, so a rebuilt message is the one sent.
    """

    def __init__(self, state: State, players: int) -> None:
        self.state = state
        self.turn = 0
        self._events = list(state.opening())
        self._heard = [0] * players

    def play(self, move: str) -> Sequence[Event]:
        events = self.state.apply(move)
        self._events += events
        self.turn += 1
        return events

    def ask(self) -> Json:
        """The `turn` message for the seat to move, but for `time_ms`. Its events now count as heard."""
        seat = self.state.seat
        if seat is None:
            raise ValueError("The game is over, so no seat can be asked to move.")
        seen = (event.view(seat) for event in self._events[self._heard[seat] :])
        self._heard[seat] = len(self._events)
        return {
            "type": "turn",
            "turn": self.turn,
            "view": self.state.view(seat),
            "events": [event for event in seen if event is not None],
            "legal": list(self.state.legal()),
        }
