"""One game's encoding at one table: the numbers of a view, and the action of each move."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from engines.encoding.fields import Field, OneOf, Row, Seats, Slot
from engines.encoding.groups import Record
from engines.encoding.source import Place, Source
from engines.events import Json

MOST_ACTIONS = 1500
"""No shipped game has more, whatever its components."""


class CannotEncode(ValueError):
    """A game has no encoding, or a view or a move does not fit it."""


class NoMove(ValueError):
    """An action whose move depends on the view stands for none in this one."""


class RelativeMoves(NamedTuple):
    """Actions whose moves depend on the view, such as "keep the second card drawn"."""

    names: Sequence[str]
    moves: Callable[[Json], Sequence[str]]
    """The moves that the actions stand for in a view, in the same order. It may give fewer, or none."""


class Encoding:
    """`fields` describes every key of a view but `you` and `to_move`, which come first in every game.

    Each of `moves` is an action, in that order. The actions of `relative` follow them.
    """

    def __init__(
        self,
        players: int,
        fields: Mapping[str, Field],
        moves: Iterable[str],
        relative: Sequence[RelativeMoves] = (),
    ) -> None:
        self._you = OneOf(range(players))
        self._view = Record({"you": self._you, "to_move": OneOf(Seats(players)), **fields})
        self.size = self._view.size
        self._source = Source()
        with self._source.inside("you"):
            self._source.line("you = view['you'] or 0")
        self._view.write(self._source, "view", Place(0))
        self._encode = self._source.compiled()

        self.action_names = list(dict.fromkeys(moves))
        self._action_of = {move: action for action, move in enumerate(self.action_names)}
        self._relative: list[tuple[int, RelativeMoves]] = []
        for group in relative:
            self._relative.append((len(self.action_names), group))
            self.action_names += group.names

    def write(self, view: Json, out: Any) -> None:
        """Encodes the view into `out`, which holds `size` zeros."""
        try:
            self._encode(view, out)
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            path = self._source.path_at(error.__traceback__)
            if isinstance(error, KeyError):
                is_missing = path.rpartition(".")[2] == error.args[0]
                problem = "is missing" if is_missing else f"holds {error}, which the encoding does not know"
            else:
                problem = str(error) if isinstance(error, ValueError) else "is of another type or length"
            subject = f"The view's `{path}`" if path else "The view"
            raise CannotEncode(f"{subject} {problem}.") from None

    def read(self, numbers: Sequence[float]) -> Json:
        """The view that was encoded."""
        view: Json = self._view.read(numbers, 0, self._you.read(numbers, 0, 0) or 0)
        return view

    def actions(self, view: Json, moves: Sequence[str]) -> list[int]:
        action_of = self._action_of
        try:
            return [action_of[move] for move in moves]
        except KeyError:
            relative = {
                move: action
                for first, group in self._relative
                for action, move in enumerate(group.moves(view), first)
            }
        for move in moves:
            if move not in action_of and move not in relative:
                raise CannotEncode(f"{move!r:.80} is not among the moves that the game declares.")
        return [action_of[move] if move in action_of else relative[move] for move in moves]

    def move(self, view: Json, action: int) -> str:
        if not 0 <= action < len(self.action_names):
            raise ValueError(f"There is no action {action}. Give 0 to {len(self.action_names) - 1}.")
        if action < len(self._action_of):
            return self.action_names[action]
        first, group = next(entry for entry in reversed(self._relative) if entry[0] <= action)
        moves = group.moves(view)
        if action - first >= len(moves):
            name = self.action_names[action]
            raise NoMove(f"Action {action}, {name!r}, stands for no move in this view. Apply the mask.")
        return moves[action - first]

    def slots(self) -> list[Slot]:
        return [slot._replace(name=slot.name.lstrip(".")) for slot in self._view.slots("")]

    def rows(self) -> list[Row]:
        return [row._replace(path=row.path.lstrip(".")) for row in self._view.rows("", 0)]
