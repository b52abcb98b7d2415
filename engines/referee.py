"""Plays a game's side of the bot protocol: whose turn it is, and what that seat is told."""

from collections.abc import Sequence

from engines.events import Event, Json
from engines.game import State
from engines.parts import Part, built


class Referee:
    """A state, the number of moves made, and the events each seat has yet to hear.

    The engine process and the replay of a record both use it, so a rebuilt message is the one sent.
    """

    def __init__(self, state: State, players: int) -> None:
        self.state = state
        self.turn = 0
        self._unheard: list[list[Json]] = [[] for _ in range(players)]
        self._tell(state.opening())

    def _tell(self, events: Sequence[Event]) -> None:
        for event in events:
            public, owner = event.view(None), event.owner  # Made once, and shared by all who saw no more.
            for seat, unheard in enumerate(self._unheard):
                if seen := event.reveal() if seat == owner else public:
                    unheard.append(seen)

    def play(self, move: str) -> Sequence[Event]:
        events = self.state.apply(move)
        self._tell(events)
        self.turn += 1
        return events

    def ask(self, part: Part = built) -> Json:
        """The `turn` message for the seat to move, but for `time_ms`. Its events now count as heard."""
        seat = self.state.seat
        if seat is None:
            raise ValueError("The game is over, so no seat can be asked to move.")
        events, self._unheard[seat] = self._unheard[seat], []
        return {
            "type": "turn",
            "turn": self.turn,
            "view": self.state.view_in_parts(seat, part),
            "events": events,
            "legal": list(self.state.legal()),
        }
