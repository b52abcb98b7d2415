"""One seat in a match: its bot, its bank of time, its log, and its fault if it makes one."""

from contextlib import ExitStack

import orjson

from arena.runner.advice import advise
from arena.runner.builds import Build
from arena.runner.clock import Clock
from arena.runner.conversation import Allowance, Conversation
from arena.runner.evidence import Ending, Evidence, last_words, read_files
from arena.runner.failures import Fault, FaultKind
from arena.runner.log import Log, by_turn
from arena.runner.profile import Profile, ProfiledLog
from arena.runner.programs import Entrant, Programs
from arena.runner.reader import is_move_for, is_ready
from arena.runner.toolchains import Installed
from arena.sandbox import Confinement, Sandbox
from engines import Json

LEAST_IDLE_US = 1_000_000
"""However short the clock, a bot may be idle this long: threads hand over, and runtimes pause."""
AFTER_THE_END = Allowance(cpu_us=200_000, idle_us=200_000)


class Seat:
    _bot: Installed
    _confined: bool
    _conversation: Conversation

    def __init__(self, entrant: Entrant, clock: Clock) -> None:
        self.entrant = entrant
        self.profile = Profile() if entrant.profiled else None
        self.log = ProfiledLog(self.profile) if self.profile else Log()
        self.fault: Json | None = None
        self.peak_kib = 0
        self.params: Json = {}
        self.build: Build | None = None
        self._warning_at_fault = ""
        self._clock = clock
        self._cpu_us = clock.bank_ms * 1000
        self._idle_us = max(clock.bank_ms * 1000, LEAST_IDLE_US)

    def start(
        self, sandbox: Sandbox, programs: Programs, game: str, message: Json, cleanup: ExitStack
    ) -> None:
        self._confined = sandbox.confinement is not Confinement.NONE
        self._bot = programs.installed(self.entrant)
        self.params = {**self._bot.params, **message.get("params", {}), **self.entrant.params}
        try:
            copy_until = None if self._confined else cleanup
            program = programs.prepare(self.entrant, game, self._clock.memory_mib, copy_until, self._bot)
        except Fault as fault:
            self._record(fault, None)
            self._advise(Ending.NOT_BUILT, None, fault.detail)
            return
        self.build, self._warning_at_fault = program.build, program.warning_at_fault
        self.log.write("compiler", program.warnings.encode())
        warnings = self.log.text()
        process = cleanup.enter_context(sandbox.start(program.spec))
        self._conversation = Conversation(process, self.log, program.memory_signs, self._confined)
        start_us = self._clock.start_ms * 1000
        allowance = Allowance(start_us, max(start_us, LEAST_IDLE_US))
        try:
            self._conversation.ask(_line({**message, "params": self.params}), is_ready, allowance)
        except Fault as fault:
            status = self._stop()
            if fault.kind not in (FaultKind.CRASH, FaultKind.TIMEOUT):
                self._record(fault, None)
                return
            printed = last_words(by_turn(self.log.text().removeprefix(warnings)).get("start", ""))
            self._record(
                Fault(FaultKind.START, f"The bot did not start. {fault.message}", fault.detail), None
            )
            if fault.kind is FaultKind.CRASH:
                self._advise(Ending.EXITED_AT_START, status, printed)
            else:
                waited = self._conversation.used.idle_us >= allowance.idle_us
                self._advise(Ending.WAITED_AT_START if waited else Ending.COMPUTED_AT_START, None, printed)

    def decide(self, turn: int, question: bytes, legal: list[str]) -> tuple[str | None, int]:
        """The bot's move, or None if it faulted, and the CPU time it took."""
        increment_us = self._clock.increment_ms * 1000
        allowance = Allowance(self._cpu_us + increment_us, self._idle_us + increment_us)
        message = _with_time(question, allowance.cpu_us)
        self.log.begin(f"turn {turn}")
        try:
            move = self._conversation.ask(message, is_move_for(turn), allowance)["move"]
            if move not in legal:
                detail = f"It played {_quoted(move)}. The legal moves were: {', '.join(legal)}."
                raise Fault(FaultKind.ILLEGAL_MOVE, "The bot chose a move that was not legal.", detail)
        except Fault as fault:
            status = self._stop()
            printed = last_words(by_turn(self.log.text()).get(f"turn {turn}", ""))
            self._record(fault, turn)
            if fault.kind is FaultKind.CRASH:
                self._advise(Ending.EXITED_LATER, status, printed)
            move = None
        used = self._conversation.used
        self._cpu_us, self._idle_us = allowance.cpu_us - used.cpu_us, allowance.idle_us - used.idle_us
        return move, used.cpu_us

    def recall(self, turn: int, question: bytes, cpu_us: int) -> None:
        """Sends a turn that was played before. The reply is ignored, and `cpu_us` is charged as it was then.

        The bot is allowed more time than it is told, so that a slower host does not make it fault.
        """
        left_us = self._cpu_us + self._clock.increment_ms * 1000
        self._cpu_us = left_us - cpu_us
        allowance = Allowance(2 * left_us + LEAST_IDLE_US, self._idle_us)
        self.log.begin(f"turn {turn}")
        try:
            self._conversation.ask(_with_time(question, left_us), is_move_for(turn), allowance)
        except Fault as fault:
            self._stop()
            self._record(fault, turn)

    def memory_kib(self) -> int:
        return self._conversation.memory_kib()

    def set_clock(self, time_ms: int) -> None:
        """Makes the next decision's `time_ms` this, as it was in a match that is being reproduced."""
        self._cpu_us = (time_ms - self._clock.increment_ms) * 1000

    def finish(self, message: Json | None) -> None:
        """Sends the `end` message, if there is one. Nothing that happens from here on is a fault."""
        if self.fault is None:
            if message:
                self.log.begin("end")
                self._conversation.say_last(_line(message), AFTER_THE_END)
            self._stop()

    def _stop(self) -> int:
        """Returns the exit status."""
        ended = self._conversation.end()
        self.peak_kib = ended.peak_kib
        return ended.code

    def _advise(self, ending: Ending, status: int | None, output: str) -> None:
        bot = self._bot
        evidence = Evidence(ending, status, output, bot.language, bot.entry, read_files(bot), self._confined)
        for line in advise(evidence):
            self.log.note(line)

    def _record(self, fault: Fault, turn: int | None) -> None:
        self.fault = {"kind": fault.kind.value, "turn": turn, "message": fault.message}
        self.log.note(f"{fault.message} {fault.detail.strip()}".strip())
        self.log.write("compiler", self._warning_at_fault.encode())


def _with_time(question: bytes, cpu_us: int) -> bytes:
    return b'%b,"time_ms":%d}\n' % (question[:-1], cpu_us // 1000)


def _line(message: Json) -> bytes:
    return orjson.dumps(message, option=orjson.OPT_APPEND_NEWLINE)


def _quoted(move: object) -> str:
    return f"{move!r:.200}" if isinstance(move, str) else "something that is not a string"
