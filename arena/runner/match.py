"""One match, from the first message to its record. The workers and `play` both come through here."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from arena.runner.clock import Clock
from arena.runner.engine import Engines
from arena.runner.failures import HostFailure
from arena.runner.host import check_room
from arena.runner.programs import Entrant, Programs
from arena.runner.record import end_message, new_record, ranks_after_faults, start_message
from arena.runner.replaying import check_replay
from arena.runner.seat import Seat
from arena.sandbox import Confinement, Sandbox, SandboxError, Spec
from arena.sandbox.spec import MIB
from engines import ComponentSet, Game, Json


@dataclass(frozen=True)
class Deal:
    """Everything about a match but who sits where."""

    game: Game[Any]
    rules: int
    components: ComponentSet[Any]
    clock: Clock
    seed: int


class Runner:
    """Plays matches one at a time, keeping built bots in `workspace` and its own processes warm."""

    def __init__(self, workspace: Path, confinement: Confinement) -> None:
        self._sandbox = Sandbox(workspace, confinement)
        self._programs = Programs(self._sandbox)
        self._engines = Engines(self._sandbox)

    def play(self, deal: Deal, entrants: Sequence[Entrant]) -> Json:
        """The match's record, each seat with its `log` and `peak_memory_kib`. Raises only HostFailure."""
        try:
            with ExitStack() as cleanup:
                return self._play(deal, [Seat(entrant, deal.clock) for entrant in entrants], cleanup)
        except (SandboxError, OSError) as error:
            raise HostFailure(f"The host could not run the match: {error}.") from error

    def _play(self, deal: Deal, seats: list[Seat], cleanup: ExitStack) -> Json:
        record = new_record(deal.game, deal.rules, deal.components, deal.seed, deal.clock)
        record["seats"] = [{"bot": seat.entrant.name} for seat in seats]
        engine = cleanup.enter_context(self._engines.lent(deal.game.slug))
        for number, seat in enumerate(seats):
            message = start_message(record, deal.components, number)
            seat.start(self._sandbox, self._programs, deal.game.slug, message, cleanup)

        setup = {name: record[name] for name in ("game", "rules", "seed")}
        setup["faulted"] = [number for number, seat in enumerate(seats) if seat.fault]
        step, question = engine.tell({**setup, "players": len(seats), "components": deal.components.data})
        moves = record["moves"] = list(step["made"])
        while (number := step["seat"]) is not None:
            move, cpu_us = seats[number].decide(len(moves), question, step["legal"])
            step, question = engine.tell(move)
            if move is None:
                step["made"][0]["cpu_us"] = cpu_us  # The passive move that stands in for the bot's.
            else:
                moves.append({"seat": number, "move": move, "by": "bot", "cpu_us": cpu_us})
            moves += step["made"]

        ranks = ranks_after_faults(step["ranks"], [seat.fault is not None for seat in seats])
        for entry, seat, score, rank in zip(record["seats"], seats, step["scores"], ranks, strict=True):
            entry.update(score=score, rank=rank, fault=seat.fault)
        for entry, seat in zip(record["seats"], seats, strict=True):
            seat.finish(end_message(record))
            entry.update(log=seat.log.text(), peak_memory_kib=seat.peak_kib)
            if seat.params:
                entry["params"] = seat.params
        return record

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
