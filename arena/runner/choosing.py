"""Chooses between a bot's plain build and its project's, when both compile but give different programs.

The plain one is kept if it can play the game, since a bot written for an earlier release must behave as it
did. If it cannot and the project's build can, the project's definitions and features take nothing away.
A site chooses once, when it validates the bot. From then on `Entrant.build` names the choice.
"""

import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Any

from arena.runner.builds import Build
from arena.runner.clock import Clock
from arena.runner.engine import Engines
from arena.runner.failures import Fault, GameFailure
from arena.runner.open_match import Deal, OpenMatch, Past, Person
from arena.runner.programs import UNSET, Entrant, Programs
from arena.runner.toolchains import Installed
from arena.runner.workspace import sole_builder
from engines import GAMES, Game

# A build has passed its trial once it reaches any of these without a fault.
MOST_MATCHES = 30
MOST_DECISIONS = 3000
MOST_SECONDS = 20


class ChosenPrograms(Programs):
    """Gives a bot that is not validated the build that plays the game. Each trial is remembered."""

    def _build_for(self, entrant: Entrant, bot: Installed, game: str) -> Path:
        built, is_settled = self._built(entrant, bot), entrant.validated or entrant.build is not Build.FIRST
        if is_settled or not built.with_suffix(UNSET).exists() or self._plays(entrant, built, game):
            return built
        with suppress(Fault):  # If the project does not build, the plain build is all that the bot has.
            project = replace(entrant, build=Build.PROJECT)
            if self._plays(project, other := self._built(project, bot), game):
                return other
        return built

    def _plays(self, entrant: Entrant, built: Path, slug: str) -> bool:
        game = GAMES.require(slug)
        terms = f"{slug}-{game.rules}-{game.components.hash[:16]}"
        passed, failed = built.with_suffix(f".{terms}.plays"), built.with_suffix(f".{terms}.faults")
        if not (passed.exists() or failed.exists()):
            with sole_builder(built.parent):
                if not (passed.exists() or failed.exists()):
                    (passed if self._trial(entrant, game) else failed).touch()
        return passed.exists()

    def _trial(self, entrant: Entrant, game: Game[Any]) -> bool:
        """Whether it plays fixed deals against random moves without a fault."""
        on_trial, programs = replace(entrant, params={}, profiled=False), Programs(self._sandbox)
        decisions, deadline = 0, time.monotonic() + MOST_SECONDS
        # If the game fails, the bot has made no fault, and the game may not fail in a real match.
        with suppress(GameFailure), closing(Engines(self._sandbox)) as engines:
            for seed, (size, place) in enumerate(islice(cycle(_places(game)), MOST_MATCHES)):
                deal, rng = Deal(game, game.rules, game.components, Clock(), seed), Random(seed)
                players = [on_trial if seat == place else Person("random") for seat in range(size)]
                with closing(OpenMatch(self._sandbox, engines, programs, deal, players, Past())) as match:
                    while not match.is_over:
                        if decisions == MOST_DECISIONS or time.monotonic() > deadline:
                            return True
                        if (seat := match.waiting_for) is None:
                            decisions += bool(match.legal)  # The steps that start the match offer no moves.
                        else:
                            match.follow([{"seat": seat, "move": rng.choice(match.legal), "by": "person"}])
                        match.step()
                        if match.faults:
                            return False
        return True


def _places(game: Game[Any]) -> Iterator[tuple[int, int]]:
    """Every number of players with every seat. Both vary from the start, since a trial may be cut short."""
    sizes = sorted(game.players, key=lambda size: abs(size - game.usual_players))
    for lap in range(max(sizes)):
        yield from ((size, (lap + offset) % size) for offset, size in enumerate(sizes) if lap < size)
