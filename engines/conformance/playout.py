"""A game being played by a check. It remembers how it came about, so that a fault can be reproduced."""

import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, TypeVar

import orjson

from engines.conformance.faults import Violation
from engines.conformance.values import difference, not_json
from engines.events import Event, Json
from engines.game import State

if TYPE_CHECKING:
    from engines.conformance.trial import Trial

T = TypeVar("T")
Snapshot = dict[str, bytes]
"""All that a state shows, as JSON, by the Python expression that gives it."""


def call_code(method: str, arguments: tuple[object, ...]) -> str:
    return f"state.{method}({', '.join(map(repr, arguments))})" if arguments else f"state.{method}()"


class Call(NamedTuple):
    """A call into the game, as Python, and the position at which it was made."""

    playout: "Playout"
    turn: int
    code: str


class Playout:
    """Every call into the game goes through `call`, so the trial knows which one raised or hung."""

    state: State

    def __init__(self, trial: "Trial", players: int, seed: int, origin: Call | None = None) -> None:
        """With no `origin`, a new game. Otherwise the caller sets `state` to the result of that call."""
        self.trial, self.players, self.seed, self.origin = trial, players, seed, origin
        self.moves: list[str] = []
        self.events: list[Event] = []
        if origin is None:
            self.state = self.call("state", trial.game.new, players, seed)
            if not isinstance(self.state, State):
                self.fail(f"_new() must return a State, not {self.state!r:.60}.")
            self._note(self.ask("opening"), "opening()")

    def call(self, code: str, function: Callable[..., T], *arguments: Any, **options: Any) -> T:
        self.trial.last_call = Call(self, len(self.moves), code)
        return function(*arguments, **options)

    def ask(self, method: str, *arguments: object) -> Any:
        code = call_code(method, arguments)
        return self.call(code, getattr(self.state, method), *arguments)

    def fail(self, problem: str, code: str | None = None) -> NoReturn:
        """Reports a fault in the last call, or else in `code` at this position."""
        if code:
            self.trial.last_call = Call(self, len(self.moves), code)
        raise Violation(problem)

    @property
    def seat(self) -> int | None:
        seat = getattr(self.state, "seat", "not set")
        if seat is not None and not (type(seat) is int and 0 <= seat < self.players):
            self.fail(
                f"state.seat is {seat!r:.60}. It must be the seat to move, from 0 to {self.players - 1}, "
                "or None once the game is over.",
                "state.seat",
            )
        return seat

    @property
    def viewpoints(self) -> list[int | None]:
        return [None, *range(self.players)]

    def legal(self) -> list[str]:
        legal = self.ask("legal")
        if isinstance(legal, str) or not isinstance(legal, Sequence):
            self.fail(f"legal() must return a list of moves, not {legal!r:.60}.")
        if not legal and self.seat is not None:
            self.fail(
                f"Seat {self.seat} is to move, but has no legal move. "
                "Offer it a pass, go on to the next seat, or end the game by setting seat to None."
            )
        return list(legal)

    def apply(self, move: str) -> Sequence[Event]:
        events: Sequence[Event] = self.ask("apply", move)
        self._note(events, "A move")
        self.moves.append(move)
        return events

    def _note(self, events: Any, source: str) -> None:
        if not isinstance(events, Sequence) or not all(isinstance(event, Event) for event in events):
            self.fail(f"{source} must return a list of Event objects, not {events!r:.80}.")
        self.events += events

    def decisions(self, policy: str = "random", seed: int | None = None) -> Iterator[str]:
        """Plays to the end. It yields each move just before making it."""
        seed = self.seed if seed is None else seed
        choose, rng, start = self.trial.probes.policies[policy], Random(seed), len(self.moves)
        while self.seat is not None:
            if limit := self.trial.limit_passed(self):
                self._fail_to_end(limit, policy, seed, start)
            legal = self.legal()
            code = (
                "state.passive()" if policy == "passive" else f"probes.policies[{policy!r}](state, Random(0))"
            )
            if (move := self.call(code, choose, self.state, rng)) not in legal:
                self.fail(f"The {policy} policy chose {move!r:.60}, but the legal moves are {legal!r:.200}.")
            yield move
            self.apply(move)

    def _fail_to_end(self, limit: str, policy: str, seed: int, start: int) -> NoReturn:
        loop = (
            f"policy, rng = probes.policies[{policy!r}], Random({seed})\n"
            f"for _ in range({len(self.moves) - start}):\n"
            "    state.apply(policy(state, rng))\n"
            "state.seat"
        )
        self.trial.last_call = Call(self, start, loop)
        raise Violation(
            f"With every seat following the {policy!r} policy, the game is not over after {limit}. "
            "A match that never ends has no result, so the rules must end it, as with a last round."
        )

    def finish(self, policy: str = "random", seed: int | None = None) -> list[str]:
        return list(self.decisions(policy, seed))

    def positions(self, policy: str = "random") -> Iterator[int]:
        """Plays to the end. It yields the number of moves made, at every decision and at the end."""
        for _ in self.decisions(policy):
            yield len(self.moves)
        yield len(self.moves)

    def branch(self, code: str, function: Callable[..., State], *arguments: Any, **options: Any) -> "Playout":
        """Another playout, from the state that the call returns. `code` sets `state` to the same."""
        branch = Playout(self.trial, self.players, self.seed, Call(self, len(self.moves), code))
        branch.state = self.call(code + "\nstate", function, *arguments, **options)
        if not isinstance(branch.state, State):
            self.fail(f"{function.__name__}() must return a State, not {branch.state!r:.60}.")
        return branch

    def clone(self) -> "Playout":
        return self.branch("state = state.clone()", self.state.clone)

    def seen(self, seat: int | None) -> list[Json]:
        """This playout's events, as that seat saw them."""
        return [view for event in self.events if (view := event.view(seat)) is not None]

    def json(self, value: object, code: str) -> bytes:
        try:
            return orjson.dumps(value)
        except TypeError as error:
            self.fail(code + (not_json(value) or f" is not JSON: {error}."), code)

    def shown(self, method: str, *arguments: object) -> Snapshot:
        value = self.ask(method, *arguments)
        code = call_code(method, arguments)
        return {code: self.json(list(value) if method == "legal" else value, code)}

    def snapshot(self) -> Snapshot:
        shown = {"state.seat": orjson.dumps(seat := self.seat)}
        for method in ("reveal", "legal", "tally"):
            shown |= self.shown(method)
        return shown if seat is None else shown | self.shown("view", seat)

    def expect(self, expected: Snapshot, actual: Snapshot, problem: str, after: str = "") -> None:
        """Fails at the first difference, which takes the place of {} in `problem`.

        `after` is Python that the fault's script runs before it prints the value that differs.
        """
        for code, value in expected.items():
            if value != actual[code]:
                where = code + difference(orjson.loads(value), orjson.loads(actual[code]))
                self.fail(problem.replace("{}", where), after + code)


def moves_before(call: Call) -> list[str]:
    earlier = moves_before(call.playout.origin) if call.playout.origin else []
    return earlier + call.playout.moves[: call.turn]


def script_for(call: Call) -> str:
    """A Python program that reaches the position of the call, and makes it."""
    calls = [call]
    while origin := calls[0].playout.origin:
        calls.insert(0, origin)
    *statements, expression = call.code.split("\n")
    codes = [*(earlier.code for earlier in calls[:-1]), "\n".join([*statements, f"print({expression})"])]

    def uses(name: str) -> bool:
        return any(re.search(rf"\b{name}\b", code) for code in codes)

    trial, probes = call.playout.trial, call.playout.trial.probes
    file = f", {str(probes.file)!r}" if probes.file else ""
    lines = ["from random import Random"] * uses("Random")
    lines += ["from engines import GAMES"]
    lines += ["from engines.conformance import Probes"] * uses("probes")
    lines += [f"game = GAMES.find({trial.name!r})"]
    lines += [f"probes = Probes.of(game{file})"] * uses("probes")
    lines += [f"state = game.new({call.playout.players}, seed={call.playout.seed})"]
    lines += ["events = [*state.opening()]"] * uses("events")
    lines += ["before = state.clone()"] * uses("before")
    for step, code in zip(calls, codes, strict=True):
        if moves := step.playout.moves[: step.turn]:
            lines += [f"moves = {_listed(moves)}", "for move in moves:"]
            lines += ["    before = state.clone()"] * uses("before")
            # The empty line ends the loop at Python's prompt.
            lines += [f"    {'events += ' * uses('events')}state.apply(move)", ""]
        lines.append(re.sub(r"(\n    .*)\n(?! )", r"\1\n\n", code))
    return "\n".join(lines)


def _listed(moves: list[str]) -> str:
    """A list in Python, with about 100 characters to a line."""
    if len(repr(moves)) <= 100:
        return repr(moves)
    lines = [""]
    for move in moves:
        if len(lines[-1]) + len(repr(move)) > 100:
            lines.append("")
        lines[-1] += f" {move!r},"
    return "[\n" + textwrap.indent("\n".join(lines), "   ") + "\n]"
