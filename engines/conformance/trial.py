"""Runs a check on one game, and turns whatever goes wrong into a Fault."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from engines.conformance import watchdog
from engines.conformance.faults import Fault, NotChecked, Violation, explained, own_lines
from engines.conformance.playout import Call, Playout, moves_before, script_for
from engines.conformance.probes import Probes
from engines.registry import GAMES

GAME_SECONDS = 30
"""The CPU time in which a game must end, when nothing is done but playing it."""
LEAST_MOVES = 200
MOST_GAMES = 30
"""A short game is played again with more seeds, until it has had LEAST_MOVES or this many games."""


class Check(NamedTuple):
    rule: str
    function: Callable[["Trial"], None]


class Trial:
    """A game and its probes, at some table sizes: by default, all of them."""

    def __init__(
        self,
        name: str,
        probes: str | Path | None = None,
        sizes: Sequence[int] = (),
        *,
        may_exit: bool = False,
    ) -> None:
        """`name` is a slug or a folder. `may_exit` is as for `watchdog`."""
        self.name, self.game, self.may_exit = name, GAMES.find(name), may_exit
        self.probes = Probes.of(self.game, probes)
        self.sizes = sizes or self.game.players
        self.games = 0
        """How many games the checks have set up."""
        self.counts: Counter[str] = Counter()
        """How often the checks met the cases that they are about."""
        self.last_call: Call | None = None
        self.deadline: float | None = None
        """The CPU time by which the game being played must end."""
        self.waiting = False
        """Whether a check is waiting for another process, which has a watchdog of its own."""

    def new(self, players: int, seed: int) -> Playout:
        self.games += 1
        return Playout(self, players, seed)

    def playouts(self, seed: int, least: int = 1) -> Iterator[Playout]:
        """At least that many new games at each table size, from that seed on. The caller plays each."""
        for players in self.sizes:
            games = moves = 0
            while games < least or (moves < LEAST_MOVES and games < MOST_GAMES):
                yield (playout := self.new(players, seed + games))
                games, moves = games + 1, moves + len(playout.moves)

    def stride(self, playout: Playout, usual: int) -> int:
        """How many moves apart to make a costly test. It is less in a short game, more in a long one."""
        length = len(self.new(playout.players, playout.seed).finish())
        return max(1, min(usual, length // 8), length // 110)

    def limit_passed(self, playout: Playout) -> str | None:
        if len(playout.moves) >= self.probes.most_decisions:
            return f"{len(playout.moves):,} moves (the limit is MOST_DECISIONS in probes.py)"
        if self.deadline is not None and time.process_time() > self.deadline:
            return f"{len(playout.moves):,} moves and {GAME_SECONDS} seconds"
        return None

    def run(self, check: Check) -> None:
        """Returns if the game keeps the rule. Otherwise it raises Fault, or NotChecked."""
        self.last_call = self.deadline = None
        try:
            with watchdog.watchdog(lambda: None if self.waiting else self.last_call, may_exit=self.may_exit):
                check.function(self)
        except NotChecked:
            raise
        except Violation as violation:
            raise self._fault(check, str(violation)) from None
        except watchdog.Hang as hang:
            problem = f"A call had not returned after {watchdog.CALL_SECONDS:g} seconds. It was here:"
            raise self._fault(check, f"{problem}\n{own_lines(hang).rstrip()}") from None
        except (Exception, SystemExit) as error:
            raise self._fault(check, f"This exception was raised:\n{explained(error)}") from error

    def _fault(self, check: Check, problem: str) -> Fault:
        assert self.last_call, problem
        call, playout = self.last_call, self.last_call.playout
        moves = moves_before(call._replace(turn=len(playout.moves)))
        return Fault(check.rule, problem, playout.players, playout.seed, moves, script_for(call))
