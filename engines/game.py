"""The interface that every game implements."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any, Generic, NamedTuple, Self, SupportsIndex

from engines.components import ComponentSet, Entry, Tables, parse_toml
from engines.events import Event, Json


class IllegalMove(ValueError):
    """The move is not among `state.legal()`. The state is unchanged."""

    def __init__(self, move: object, legal: Sequence[str]) -> None:
        options = f"The legal moves are: {', '.join(legal)}." if legal else "The game is over."
        super().__init__(f"{move!r:.80} is not a legal move. {options}")


class Result(NamedTuple):
    """Scores and ranks by seat. A rank is 1 plus the number of seats ahead, so a tie reads 1, 1, 3."""

    scores: list[int]
    ranks: list[int]


def ranks_by(merits: Sequence[Any]) -> list[int]:
    """Ranks for values that compare, the highest first.

    >>> ranks_by([(17, 4), (17, 4), (15, 9)])
    [1, 1, 3]
    """
    return [1 + sum(other > merit for other in merits) for merit in merits]


def check_viewer(seat: int | None, players: int) -> None:
    """Every game's `view` starts with this."""
    if seat is not None and seat not in range(players):
        raise ValueError(
            f"There is no seat {seat!r:.80} here. Give 0 to {players - 1}, or None for the public view."
        )


class State(ABC):
    """A game in progress. It always rests at a decision, or at the end."""

    __slots__ = ()

    seat: int | None
    """Who decides now; None once the game is over."""

    @abstractmethod
    def legal(self) -> Sequence[str]:
        """Distinct moves in a stable order; empty only after the end."""

    @abstractmethod
    def apply(self, move: str) -> Sequence[Event]:
        """Makes the move and every automatic step after it, and returns what happened.

        Raises IllegalMove and changes nothing if the move is not legal.
        """

    @abstractmethod
    def passive(self) -> str:
        """The move of a faulted seat: deterministic, and chosen only from what that seat may see."""

    @abstractmethod
    def view(self, seat: int | None) -> Json:
        """All that the seat may see and no more; `view(None)` is the public view.

        Every game's view has `you` (the seat asked for) and `to_move`.
        Raises ValueError for a seat that is not at the table.
        """

    @abstractmethod
    def reveal(self) -> Json:
        """The shape of a view with nothing hidden, for finished replays. Never sent to a bot."""

    @abstractmethod
    def clone(self) -> Self:
        """An independent copy, with the same future chance."""

    @abstractmethod
    def tally(self) -> list[dict[str, int]]:
        """Each seat's points by source as things stand, hidden ones included. They end as the scores."""

    @abstractmethod
    def stage(self) -> str:
        """The part of the game being played, as a heading for replays: "Round 2"."""

    @abstractmethod
    def _ranks(self, scores: list[int]) -> list[int]:
        """The final ranks, after the game's tie-breaks."""

    def opening(self) -> Sequence[Event]:
        """What happened during set-up, before the first decision."""
        return ()

    def __deepcopy__(self, memo: object) -> Self:
        """`copy.deepcopy` is `clone`: what clones share never changes, and is slow to copy."""
        return self.clone()

    def result(self) -> Result:
        if self.seat is not None:
            raise ValueError("The game is not over, so it has no result yet.")
        scores = [sum(points.values()) for points in self.tally()]
        return Result(scores, self._ranks(scores))


class Game(ABC, Generic[Tables]):
    """A set of rules. `Tables` is its component set, arranged for play."""

    title: str
    credit: str
    """The designer, publisher and year."""
    aim: str
    """Two sentences that let a newcomer follow a replay."""
    players: range
    rules = 1
    """The newest rules version. Every earlier one stays playable."""
    house_values = ""
    """Which shipped component values are ours and not the publisher's, if any."""
    key_events: frozenset[str] = frozenset()
    """The event types that a replay marks on its scrubber."""
    beta = 25 / 6
    """For ratings: the luck in one match. `python -m arena.stats.fitting` fits this and the next two."""
    draw_probability = 0.01
    """For ratings: the chance that two equal bots tie."""
    match_weight = 1.0
    """For ratings: how many independent matches one match of a rotated deal is worth."""
    secret_points: frozenset[str] = frozenset()
    """The sources in `tally()` that only their own seat can count before the end."""

    @cached_property
    def folder(self) -> Path:
        return Path(str(sys.modules[type(self).__module__].__file__)).parent

    @cached_property
    def slug(self) -> str:
        return self.folder.name.replace("_", "-")

    @property
    def usual_players(self) -> int:
        """Four, or as near as the game allows: the table size of its default ladder."""
        return min(self.players, key=lambda players: abs(players - 4))

    @cached_property
    def components(self) -> ComponentSet[Tables]:
        """The shipped set."""
        return self.read_components((self.folder / "components.toml").read_bytes())

    def read_components(self, content: bytes) -> ComponentSet[Tables]:
        """The set in a TOML file, or a ComponentError that names the entry at fault."""
        return ComponentSet(parse_toml(content), self._tables)

    def component_set(self, components: Mapping[str, Any] | None) -> ComponentSet[Tables]:
        """Checks a set given as JSON; None means the shipped one. Keep the result if you need it often."""
        if components is None:
            return self.components
        if isinstance(components, ComponentSet):
            return components
        return (
            self.components if components == self.components.data else ComponentSet(components, self._tables)
        )

    def new(
        self, players: int, seed: int, rules: int | None = None, components: Mapping[str, Any] | None = None
    ) -> State:
        """A game just set up, by default under the newest rules with the shipped components."""
        if players not in self.players:
            raise ValueError(
                f"{self.title} is for {self.players[0]} to {self.players[-1]} players, not {players}."
            )
        if type(seed) is not int and (isinstance(seed, bool) or not isinstance(seed, SupportsIndex)):
            raise TypeError(f"The seed must be an integer, not {seed!r:.80}.")
        return self._new(players, int(seed), self._version(rules), self.component_set(components).tables)

    def sample(
        self,
        view: Json,
        rng: Random,
        components: Mapping[str, Any] | None = None,
        events: Sequence[Json] = (),
        rules: int | None = None,
    ) -> State:
        """A full state that agrees with one seat's view. The unknown and all future chance come from `rng`.

        `events`, the seat's whole history, narrows the guess to what that seat could have remembered.
        """
        return self._sample(view, rng, events, self._version(rules), self.component_set(components).tables)

    def _version(self, rules: int | None) -> int:
        if rules is None:
            return self.rules
        if not 1 <= rules <= self.rules:
            raise ValueError(f"{self.title} has no rules version {rules} here; the newest is {self.rules}.")
        return rules

    @abstractmethod
    def narrate(self, event: Json) -> str:
        """A plain sentence for an event as someone saw it. Seats are written `{0}`, `{1}` and so on."""

    @abstractmethod
    def _tables(self, components: Entry) -> Tables:
        """Checks every entry of a component set, and builds what the states share."""

    @abstractmethod
    def _new(self, players: int, seed: int, rules: int, tables: Tables) -> State: ...

    @abstractmethod
    def _sample(
        self, view: Json, rng: Random, events: Sequence[Json], rules: int, tables: Tables
    ) -> State: ...
