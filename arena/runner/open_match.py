"""A match in progress. It advances a step at a time, until it ends or needs a person's move."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any, Self

import orjson

from arena.runner.clock import Clock
from arena.runner.engine import Engine, Engines
from arena.runner.failures import GameFailure, as_host_failure
from arena.runner.programs import Entrant, Programs
from arena.runner.record import end_message, new_record, ranks_after_faults, start_message
from arena.runner.seat import Seat
from arena.sandbox import Sandbox
from engines import ComponentSet, Game, Json


@dataclass(frozen=True)
class Deal:
    """Everything about a match but who sits where."""

    game: Game[Any]
    rules: int
    components: ComponentSet[Any]
    clock: Clock
    seed: int


@dataclass(frozen=True)
class Person:
    """Takes a seat in place of a bot. Their moves are given to `OpenMatch.follow`."""

    name: str


@dataclass(frozen=True)
class Past:
    """The moves that a match starts from, as a record holds them, and the faults made in them, by seat."""

    moves: list[Json] = field(default_factory=list)
    faults: Mapping[int, Json] = field(default_factory=dict)

    @classmethod
    def of(cls, record: Json, turn: int) -> Self:
        """What happened before that turn. A bot that did not start has faulted once a move is made."""
        faults = {number: seat["fault"] for number, seat in enumerate(record["seats"]) if seat["fault"]}
        earlier = {number: fault for number, fault in faults.items() if (fault["turn"] or 0) < turn}
        return cls(record["moves"][:turn], earlier)


class OpenMatch:
    """Call `step` while `can_step`, and then `finish` if the game is over. Always `close` it.

    A bot is sent its messages for the moves that are already known, and its replies to those are ignored.
    So it meets the first new turn as it would have in one unbroken match.
    """

    _engine: Engine

    def __init__(
        self,
        sandbox: Sandbox,
        engines: Engines,
        programs: Programs,
        deal: Deal,
        players: Sequence[Entrant | Person],
        past: Past,
    ) -> None:
        self._sandbox, self._engines, self._programs, self._deal = sandbox, engines, programs, deal
        self._cleanup = ExitStack()
        self.moves = list(past.moves)
        """Every move that is known, including those that the engine and the bots have yet to be told."""
        self.faults = dict(past.faults)
        self._record = new_record(deal.game, deal.rules, deal.components, deal.seed, deal.clock)
        self._record["seats"] = [{"bot": player.name} for player in players]
        self._record["moves"] = self.moves
        self._bots = {
            number: Seat(player, deal.clock)
            for number, player in enumerate(players)
            if isinstance(player, Entrant)
        }
        for number, fault in self.faults.items():
            self._bots[number].fault = fault
        self._unstarted = [number for number in self._bots if number not in self.faults]
        self._turn = 0
        self._step: Json | None = None  # The engine's last line. It is None until the engine is set up.
        self._question = b""
        self._unheard: dict[int, list[Json]] = {}  # The events of turns that a seat's bot was not sent.

    @property
    def waiting_for(self) -> int | None:
        """The seat of the person who must decide, if it is a person's turn."""
        if self._step is None or self._turn < len(self.moves) or self._step["seat"] in self._bots:
            return None
        seat: int | None = self._step["seat"]
        return seat

    @property
    def legal(self) -> list[str]:
        """The moves that the engine last offered, if any."""
        return self._step.get("legal", []) if self._step else []

    @property
    def is_over(self) -> bool:
        return self._step is not None and self._step["seat"] is None

    @property
    def can_step(self) -> bool:
        return not self.is_over and self.waiting_for is None

    def follow(self, moves: Sequence[Json]) -> None:
        """Adds moves that were made elsewhere, such as a person's. The next steps pass them on."""
        self.moves += moves

    def step(self) -> None:
        """Starts one bot, or deals with one decision and any forced moves after it. Raises HostFailure."""
        with as_host_failure:
            if self._unstarted:
                self._start(self._unstarted.pop(0))
            elif self._step is None:
                self._set_up()
            elif self._turn < len(self.moves):
                self._recall(self._step, self.moves[self._turn])
            else:
                self._ask(self._step["seat"])

    def play_out(self) -> None:
        """Steps to the end of a match among bots. Once they are to decide, it skips the checks of `step`."""
        while self._step is None or self._turn < len(self.moves):
            self.step()
        with as_host_failure:
            while (seat := self._step["seat"]) is not None:
                self._ask(seat)

    def _start(self, number: int) -> None:
        bot, message = self._bots[number], start_message(self._record, self._deal.components, number)
        bot.start(self._sandbox, self._programs, self._deal.game.slug, message, self._cleanup)
        if bot.fault and not self.moves:
            self.faults[number] = bot.fault

    def _set_up(self) -> None:
        self._engine = self._cleanup.enter_context(self._engines.lent(self._deal.game.slug))
        setup = {name: self._record[name] for name in ("game", "rules", "seed")}
        setup |= {"players": len(self._record["seats"]), "components": self._deal.components.data}
        # Known moves are given one by one, since a seat that has faulted may have made some of them.
        self._tell(setup | {"faulted": [] if self.moves else list(self.faults)})

    def _recall(self, step: Json, known: Json) -> None:
        number = step["seat"]
        if known["seat"] != number or known["move"] not in step["legal"]:
            raise self._diverged()
        bot = self._bots.get(number)
        if bot and not bot.fault and known["by"] == "bot":
            bot.recall(self._turn, self._question_for(number), known["cpu_us"])
        else:
            self._unheard.setdefault(number, []).extend(orjson.loads(self._question)["events"])
        self._turn += 1
        self._tell(known["move"])

    def _ask(self, number: int) -> None:
        bot, turn = self._bots[number], self._turn
        move, cpu_us = (None, 0) if bot.fault else bot.decide(turn, self._question_for(number), self.legal)
        if move is None:
            # A bot that failed while it was being sent the known moves has its fault counted here.
            self.faults.setdefault(number, {**(bot.fault or {}), "turn": turn})
            self._tell(None)
            self.moves[turn]["cpu_us"] = cpu_us  # The passive move that stands in for the bot's.
        else:
            self.moves.append({"seat": number, "move": move, "by": "bot", "cpu_us": cpu_us})
            self._turn += 1
            self._tell(move)

    def _question_for(self, number: int) -> bytes:
        return (
            _after(self._unheard.pop(number), self._question) if number in self._unheard else self._question
        )

    def _tell(self, order: Json | str | None) -> None:
        step, self._question = self._engine.tell(order)
        for made in step["made"]:
            if self._turn == len(self.moves):
                self.moves.append(made | {"by": "passive"} if made["seat"] in self.faults else made)
            elif made["move"] != self.moves[self._turn]["move"]:
                raise self._diverged()
            self._turn += 1
        if step["seat"] is None and self._turn < len(self.moves):
            raise self._diverged()
        self._step = step

    def _diverged(self) -> GameFailure:
        known = self.moves[self._turn]
        return GameFailure(
            f"At turn {self._turn} seat {known['seat']} played {known['move']!r}, and now cannot."
        )

    def hint(self, adviser: Entrant) -> str | None:
        """What a fresh bot would play for the person who must decide, or None if it faults.

        It is told all that the seat has seen, and nothing else. Its seed is not derived from the deal's.
        """
        number = self.waiting_for
        assert number is not None
        start = start_message(self._record, self._deal.components, number) | {"seed": self._turn}
        question = _after(self._unheard.get(number, []), self._question)
        bot = Seat(adviser, self._deal.clock)
        with as_host_failure, ExitStack() as cleanup:
            bot.start(self._sandbox, self._programs, self._deal.game.slug, start, cleanup)
            return None if bot.fault else bot.decide(self._turn, question, self.legal)[0]

    def log_of(self, number: int) -> str:
        return self._bots[number].log.text()

    def memory_kib(self) -> int:
        """What its bots and its engine hold now."""
        engine = self._engine.memory_kib() if self._step else 0
        running = [
            bot for number, bot in self._bots.items() if not bot.fault and number not in self._unstarted
        ]
        return engine + sum(bot.memory_kib() for bot in running)

    def finish(self) -> Json:
        """The record of a game that is over. Each bot's seat has its `log` and `peak_memory_kib`."""
        assert self._step
        entries, scores = self._record["seats"], self._step["scores"]
        ranks = ranks_after_faults(self._step["ranks"], [seat in self.faults for seat in range(len(entries))])
        for number, entry in enumerate(entries):
            entry.update(score=scores[number], rank=ranks[number], fault=self.faults.get(number))
        with as_host_failure:
            for number, bot in self._bots.items():
                bot.finish(end_message(self._record))
                entries[number].update(log=bot.log.text(), peak_memory_kib=bot.peak_kib)
                if bot.params:
                    entries[number]["params"] = bot.params
                if bot.build:
                    entries[number]["build"] = bot.build  # It is for the site, and is in no published record.
                if bot.profile:
                    entries[number]["profile"] = bot.profile  # It is not JSON, so the caller must remove it.
        return self._record

    def close(self) -> None:
        with as_host_failure:
            self._cleanup.close()


def _after(events: list[Json], question: bytes) -> bytes:
    """The question, with earlier events before its own."""
    message = orjson.loads(question)
    return orjson.dumps(message | {"events": events + message["events"]})
