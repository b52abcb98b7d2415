"""Chooses between a bot's plain build and its project's, when both compile but give different programs.

The plain one is kept if it can play a match of the game, since an earlier release may have rated it. If it
cannot and the project's build can, the project's definitions and features take nothing away.
"""

from contextlib import closing, suppress
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from random import Random
from typing import Any

from arena.runner.builds import CompileError
from arena.runner.clock import Clock
from arena.runner.engine import Engines
from arena.runner.failures import Fault, FaultKind, GameFailure
from arena.runner.open_match import Deal, OpenMatch, Past, Person
from arena.runner.programs import UNSET, Entrant, Programs
from arena.runner.toolchains import Installed
from arena.runner.workspace import sole_builder
from engines import GAMES, Game

SEED = 0
SPARE_MS = 10_000
"""A bot on trial has this much more time than it is told, so that a slower worker makes the same choice."""
MOST_DECISIONS = 1000
"""A bot that makes this many without a fault has passed. With the clock, this bounds a trial's time."""
_LIMITS = (FaultKind.TIMEOUT, FaultKind.MEMORY)


class Verdict(StrEnum):
    PLAYS = "plays"
    FAULTS = "faults"
    """It might play another deal, or with more time or memory."""
    NEVER_MOVES = "never-moves"


class ChosenPrograms(Programs):
    """Gives each bot the build that plays the game. Each build's trial in each game is remembered."""

    def _build_for(self, entrant: Entrant, bot: Installed, game: str) -> Path:
        plain = self._built(entrant, bot, skip_plain=False)
        if not plain.with_suffix(UNSET).exists():
            return plain
        if (verdict := self._verdict(entrant, bot, game, skip_plain=False)) is Verdict.PLAYS:
            return plain
        try:
            if self._verdict(entrant, bot, game, skip_plain=True) is Verdict.PLAYS:
                return self._built(entrant, bot, skip_plain=True)
        except Fault as fault:
            if isinstance(fault, CompileError) or verdict is Verdict.FAULTS:
                plain.with_suffix(UNSET).unlink(missing_ok=True)  # The plain build is all that it has.
            elif entrant.validated:
                raise  # It must have been validated on a worker that built its project within the limits.
        return plain

    def _verdict(self, entrant: Entrant, bot: Installed, slug: str, *, skip_plain: bool) -> Verdict:
        built, game = self._built(entrant, bot, skip_plain=skip_plain), GAMES.require(slug)
        terms = f"{slug}-{game.rules}-{game.components.hash[:16]}"
        marks = {verdict: built.with_suffix(f".{terms}.{verdict}") for verdict in Verdict}

        def known() -> Verdict | None:
            return next((verdict for verdict, mark in marks.items() if mark.exists()), None)

        if verdict := known():
            return verdict
        with sole_builder(built.parent):
            verdict = known() or self._trial(entrant, game, skip_plain)
            marks[verdict].touch()
        return verdict

    def _trial(self, entrant: Entrant, game: Game[Any], skip_plain: bool) -> Verdict:
        """Plays the first seat at the usual table, against random moves."""
        deal, rng = Deal(game, game.rules, game.components, Clock(), SEED), Random(SEED)
        on_trial = replace(entrant, params={}, profiled=False, spare_ms=SPARE_MS)
        players: list[Entrant | Person] = [on_trial, *[Person("random")] * (game.usual_players - 1)]
        programs, decisions = Programs(self._sandbox, skip_plain=skip_plain), 0
        with (
            suppress(GameFailure),  # The bot made no fault, and the game may not fail in a real match.
            closing(Engines(self._sandbox)) as engines,
            closing(OpenMatch(self._sandbox, engines, programs, deal, players, Past())) as match,
        ):
            while not (match.is_over or match.faults or decisions == MOST_DECISIONS):
                if (seat := match.waiting_for) is None:
                    decisions += bool(match.legal)  # The steps that start the match offer no moves.
                else:
                    match.follow([{"seat": seat, "move": rng.choice(match.legal), "by": "person"}])
                match.step()
            if match.faults:
                might_play = decisions > 1 or match.faults[0]["kind"] in _LIMITS
                return Verdict.FAULTS if might_play else Verdict.NEVER_MOVES
        return Verdict.PLAYS
