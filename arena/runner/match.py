"""One match, from the first message to its record. The workers and `play` both come through here."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Self

from arena.runner.choosing import ChosenPrograms
from arena.runner.engine import Engines
from arena.runner.failures import HostFailure
from arena.runner.host import check_room
from arena.runner.open_match import Deal, OpenMatch, Past, Person
from arena.runner.programs import Entrant
from arena.runner.replaying import check_replay
from arena.sandbox import Confinement, Sandbox, SandboxError, Spec
from arena.sandbox.spec import MIB
from engines import Json


class Runner:
    """Plays matches, from one thread, keeping built bots in `workspace` and its own processes warm."""

    def __init__(self, workspace: Path, confinement: Confinement) -> None:
        self._sandbox = Sandbox(workspace, confinement)
        self._engines = Engines(self._sandbox)
        self._programs = ChosenPrograms(self._sandbox)

    def play(self, deal: Deal, entrants: Sequence[Entrant], past: Past | None = None) -> Json:
        """The match's record, each seat with its `log` and `peak_memory_kib`. Raises only HostFailure.

        With a `past`, the bots play on from its moves.
        """
        with closing(self.open(deal, entrants, past)) as match:
            match.play_out()
            return match.finish()

    def open(self, deal: Deal, players: Sequence[Entrant | Person], past: Past | None = None) -> OpenMatch:
        """A match for the caller to advance. Several may be open at once."""
        return OpenMatch(self._sandbox, self._engines, self._programs, deal, players, past or Past())

    def check_replay(self, record: Json) -> None:
        """Raises GameFailure unless the game's engine replays this record, or else HostFailure."""
        try:
            with self._engines.lent(record["game"]) as engine:
                check_replay(engine, record)
        except (SandboxError, OSError) as error:
            raise HostFailure(f"The host could not run the engine: {error}.") from error

    def trouble(self) -> str | None:
        """Why this host could play no match at all, or None. Ask after a HostFailure."""
        self.close()  # What was kept warm may be what failed. It is started afresh when it is needed.
        try:
            check_room(self._sandbox.workspace)
            self._sandbox.start(Spec(64 * MIB, call="os:getpid")).close()
        except OSError as error:
            return f"Cannot write to {self._sandbox.workspace}: {error.strerror}."
        except SandboxError as error:
            return f"The sandbox does not start: {error}."
        return None

    def close(self) -> None:
        self._engines.close()
        self._sandbox.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
