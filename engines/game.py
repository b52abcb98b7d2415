"""The interface that every game implements."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Self, SupportsIndex, cast

from engines.components import ComponentSet, Entry, Tables, parse_toml
from engines.encoding import CannotEncode, Encoding
from engines.encoding.inference import inferred_fields
from engines.events import Event, Json
from engines.parts import Part
from engines.questions import Question, plain_choices

if TYPE_CHECKING:
    from engines.rebuilding import Rebuilder


class IllegalMove(ValueError):
    """The move is not among `state.legal()`. The state is unchanged."""

    def __init__(self, move: object, legal: Sequence[str]) -> None:
        options = f"The legal moves are: {', '.join(legal)}." if legal else "The game is over."
        super().__init__(f"{move!r:.80} is not a legal move. {options}")


class CannotSample(NotImplementedError):
    """The game has no `_sample`, and what the seat has seen is not enough to rebuild a state."""


class Result(NamedTuple):
    """Scores and ranks by seat. A rank is 1 plus the number of seats ahead, so a tie reads 1, 1, 3."""

    scores: list[int]
    ranks: list[int]


class TieBreaker(NamedTuple):
    """One step of a game's tie-break. The higher value wins."""

    rule: str
    """Ends the sentence "The tie goes to ...": "the most cash"."""
    values: Sequence[int]
    """By seat."""
    figure: str = "{}"
    """How a replay writes a value, such as "${}K". If it is empty, no value is written."""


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
    """A game in progress. It always rests at a decision, or at the end.

    A game must write `seat`, `legal`, `view`, `tally`, and either `_play` or `apply`.
    """

    __slots__ = ()

    seat: int | None
    """Who decides now; None once the game is over."""

    @abstractmethod
    def legal(self) -> Sequence[str]:
        """Distinct moves in a stable order; empty only after the end."""

    def apply(self, move: str) -> Sequence[Event]:
        """Makes the move and every automatic step after it, and returns what happened.

        Raises IllegalMove and changes nothing if the move is not legal.
        """
        if move not in (legal := self.legal()):
            raise IllegalMove(move, legal)
        seat = self.seat
        events = self._play(move)
        return [Event("move", {"seat": seat, "move": move})] if events is None else events

    def _play(self, move: str) -> Sequence[Event] | None:
        """Makes a move that is known to be legal, and every automatic step after it.

        If it returns None in place of events, everyone is told the move, in an event of type `move`.
        """
        raise NotImplementedError(f"{type(self).__name__} needs a method _play(self, move).")

    def passive(self) -> str:
        """The move of a faulted seat: deterministic, and chosen only from what that seat may see."""
        return self.legal()[0]

    @abstractmethod
    def view(self, seat: int | None) -> Json:
        """All that the seat may see and no more; `view(None)` is the public view.

        Every game's view has `you` (the seat asked for) and `to_move`.
        Raises ValueError for a seat that is not at the table.
        """

    def view_in_parts(self, seat: int | None, part: Part) -> Json:
        """The same view, in which `part` makes what seldom changes. It is only for speed: see parts.py."""
        return self.view(seat)

    def __init_subclass__(cls, **options: Any) -> None:
        """A variant that changes only `view` must not have its parent's view sent to the bots."""
        super().__init_subclass__(**options)
        owner = next(base for base in cls.__mro__ if {"view", "view_in_parts"} & vars(base).keys())
        if "view_in_parts" not in vars(owner):
            cls.view_in_parts = State.view_in_parts  # type: ignore[method-assign]

    def reveal(self) -> Json:
        """The shape of a view with nothing hidden, for finished replays. Never sent to a bot."""
        return self.view(None)

    def clone(self) -> Self:
        """An independent copy, with the same future chance. The default copies every attribute deeply."""
        twin = object.__new__(type(self))
        for name, value in deepcopy(attributes_of(self), {id(self): twin}).items():
            setattr(twin, name, value)
        return twin

    @abstractmethod
    def tally(self) -> list[dict[str, int]]:
        """Each seat's points by source as things stand, hidden ones included. They end as the scores."""

    def stage(self) -> str:
        """The part of the game being played, as a heading for replays: "Round 2"."""
        return "Play"

    def tie_breakers(self) -> Sequence[TieBreaker]:
        """What orders seats with equal final scores, step by step. With none, a tie is shared."""
        return ()

    def _ranks(self, scores: list[int]) -> list[int]:
        """The final ranks. By default the highest score wins, and then `tie_breakers` decide."""
        return ranks_by(list(zip(scores, *(step.values for step in self.tie_breakers()), strict=True)))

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


def attributes_of(state: State) -> dict[str, Any]:
    """A state's attributes by name, whether it keeps them in slots or not."""
    found: Any = object.__getstate__(state)
    in_dict, in_slots = found if isinstance(found, tuple) else (found, None)
    return {**(in_dict or {}), **(in_slots or {})}


class Game(ABC, Generic[Tables]):
    """A set of rules. `Tables` is its component set, arranged for play.

    A game must write `players` and `_new`. One with secrets also writes `_sample`, and its state `reveal`.
    """

    title: str
    """By default it is made from the slug: "My Game"."""
    credit: str = ""
    """The designer, publisher and year."""
    aim: str = ""
    """Two sentences that let a newcomer follow a replay."""
    players: range
    rules = 1
    """The newest rules version. Every earlier one stays playable."""
    encodings = 1
    """The newest version of its encoding for training. Every earlier one stays as it was."""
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

    @property
    def table_sizes(self) -> str:
        """`players` in words: "2", "3 to 5" or "2 or 4"."""
        first, last = self.players[0], self.players[-1]
        has_no_gaps = len(self.players) == last - first + 1 > 1
        return f"{first} to {last}" if has_no_gaps else " or ".join(map(str, self.players))

    @cached_property
    def components(self) -> ComponentSet[Tables]:
        """The shipped set. It is empty for a game with no components.toml."""
        return ComponentSet(self._shipped_data, self._tables)

    @cached_property
    def _shipped_data(self) -> Json:
        file = self.folder / "components.toml"
        return parse_toml(file.read_bytes()) if file.exists() else {}

    @cached_property
    def released_sets(self) -> dict[str, Json]:
        """The sets that records may name by hash alone: the empty one, and each file in `released/`."""
        sets = [{}, *(parse_toml(file.read_bytes()) for file in self.folder.glob("released/*.toml"))]
        return {ComponentSet(data, lambda entry: None).hash: data for data in sets}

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
        self._check_table_size(players)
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
        players: int | None = None,
    ) -> State:
        """A full state that agrees with one seat's view. The unknown and all future chance come from `rng`.

        `events`, the seat's whole history, narrows the guess to what that seat could have remembered.
        A game with no `_sample` has its state rebuilt from `events` and `view`, or raises CannotSample.
        Give it `players` too, since a view need not show the table size.
        """
        rules, tables = self._version(rules), self.component_set(components).tables
        if players is None or self.has_sampler:
            return self._sample(view, rng, events, rules, tables)
        return self._rebuilder.sample(view, rng, events, rules, tables, [players])

    @property
    def has_sampler(self) -> bool:
        """Whether the game has a `_sample` of its own."""
        return type(self)._sample is not Game._sample

    @cached_property
    def _rebuilder(self) -> "Rebuilder":
        from engines.rebuilding import Rebuilder  # It imports this module.

        return Rebuilder(self)

    def encoding(
        self,
        players: int,
        rules: int | None = None,
        components: Mapping[str, Any] | None = None,
        version: int = 1,
    ) -> Encoding:
        """How views and moves become numbers. `bots.features.Features` applies it."""
        self._check_table_size(players)
        if version not in range(1, self.encodings + 1):
            raise ValueError(
                f"{self.title} has no encoding {version!r} here; the newest is {self.encodings}."
            )
        return self._encoding(players, self._version(rules), self.component_set(components).tables, version)

    def _check_table_size(self, players: int) -> None:
        if players not in self.players:
            raise ValueError(f"{self.title} is for {self.table_sizes} players, not {players!r}.")

    def _version(self, rules: int | None) -> int:
        if rules is None:
            return self.rules
        if not 1 <= rules <= self.rules:
            raise ValueError(f"{self.title} has no rules version {rules} here; the newest is {self.rules}.")
        return rules

    def narrate(self, event: Json) -> str:
        """A plain sentence for an event as someone saw it. Seats are written `{0}`, `{1}` and so on.

        The default lists the event's fields: "{0}: draw (card coal)."
        """
        fields = dict(event)
        what = str(fields.pop("type")).replace("_", " ")
        who = f"{{{fields.pop('seat')}}}" if type(fields.get("seat")) is int else ""
        if who and what == "move" and list(fields) == ["move"]:
            return f"{who}: {_in_words(fields['move'])}."
        sentence = f"{who}: {what}" if who else what.capitalize()
        return f"{sentence} ({_in_words(fields)})." if fields else f"{sentence}."

    def ask(self, view: Json, legal: Sequence[str], components: Mapping[str, Any] | None = None) -> Question:
        """The decision of the seat to move, worded for a person, from that seat's view and legal moves."""
        return self._ask(view, legal, self.component_set(components).tables)

    def _ask(self, view: Json, legal: Sequence[str], tables: Tables) -> Question:
        """See `ask`. The default lists the moves as they are written."""
        return Question("Choose a move.", plain_choices(legal))

    def _tables(self, components: Entry) -> Tables:
        """Checks every entry of a component set, and builds what the states share.

        The default gives the set as a dict, once it has the same entries and types as components.toml.
        """
        _check_like(components, self._shipped_data)
        return cast("Tables", deepcopy(components.value))

    @abstractmethod
    def _new(self, players: int, seed: int, rules: int, tables: Tables) -> State:
        """The state after set-up. All chance must come from `seed`."""

    def _sample(self, view: Json, rng: Random, events: Sequence[Json], rules: int, tables: Tables) -> State:
        """See `sample`. Only a game with secrets needs to write this."""
        return self._rebuilder.sample(view, rng, events, rules, tables, self.players)

    def _all_moves(self, players: int, rules: int, tables: Tables) -> Sequence[str]:
        """Every move that can ever be legal, in an order that never changes. Only training needs it."""
        raise CannotEncode(
            f"{self.title} does not declare its moves, so it has no actions to train on. "
            "Give its Game a method _all_moves(self, players, rules, tables) that lists them."
        )

    def _encoding(self, players: int, rules: int, tables: Tables, version: int) -> Encoding:
        """The default has an action for each of `_all_moves`, and learns the fields from random games."""
        moves = self._all_moves(players, rules, tables)

        def new(size: int, seed: int) -> State:
            return self._new(size, seed, rules, tables)

        return Encoding(players, inferred_fields(new, players, self.players, moves), moves)


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{str(name).replace('_', ' ')} {_in_words(it)}" for name, it in value.items())
    if isinstance(value, list):
        return ", ".join(map(_in_words, value)) or "none"
    return str(value).replace("{", "(").replace("}", ")")  # Braces would be taken for a seat.


_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text", list: "a list"}


def _check_like(entry: Entry, model: object) -> None:
    if isinstance(model, dict):
        if not model and entry.keys():
            entry.fail("takes no entries in this game")
        for key in model:
            _check_like(entry.only(*model)[key], model[key])
    elif type(entry.value) is not type(model) and (type(entry.value), type(model)) != (int, float):
        entry.fail(f"must be {_KINDS.get(type(model), 'like the original')}, not {entry.value!r:.60}")
