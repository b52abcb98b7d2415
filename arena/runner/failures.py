"""The ways a match goes wrong: a bot's fault, the host's failure, and the game's."""

import signal
from enum import StrEnum

from arena.sandbox import SandboxError

FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
"""A confined process can send itself none of these. They come from the OOM killer, or from an operator."""


class FaultKind(StrEnum):
    START = "start"
    CRASH = "crash"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    ILLEGAL_MOVE = "illegal_move"
    OUTPUT = "output"


class Fault(Exception):
    """Costs the bot its match. The message is public, so it never quotes the bot. `detail` is logged."""

    def __init__(self, kind: FaultKind, message: str, detail: str = "") -> None:
        super().__init__(message)
        self.kind = kind
        self.message = message
        self.detail = detail


class HostFailure(Exception):
    """The match has no result and no bot is to blame. It can be played again."""


class GameFailure(HostFailure):
    """The game's own code raised, hung or broke the engine's rules. The host is sound.

    The message's first line says what happened. The seed, the moves and any traceback follow.
    """


class _AsHostFailure:
    """Turns the sandbox's and the system's errors into a HostFailure. A class, since it wraps every move."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, SandboxError | OSError):
            raise HostFailure(f"The host could not run the match: {error}.") from error


as_host_failure = _AsHostFailure()
