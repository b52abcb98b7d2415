"""Interrupts a call into a game that does not return."""

import faulthandler
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

CALL_SECONDS = 5.0
TICKS = 10


class Hang(BaseException):
    """A call took too long. It is no Exception, so that a game's `except Exception` does not swallow it."""


@contextmanager
def watchdog(current_call: Callable[[], object], *, may_exit: bool = False) -> Iterator[None]:
    """Raises Hang once `current_call` has given the same object for CALL_SECONDS. None means no call.

    A loop inside a built-in function, or under a bare `except`, cannot be interrupted. With `may_exit`, the
    process then prints its stack and exits with status 1, after three times as long. Only the main thread
    can use this.
    """
    last: object = None
    ticks = 0

    def postpone_exit() -> None:
        if may_exit:
            faulthandler.dump_traceback_later(3 * CALL_SECONDS, exit=True, file=2)

    def tick(number: int, frame: FrameType | None) -> None:
        # Counting ticks, and not reading a clock, means that time spent suspended is not held against a game.
        nonlocal last, ticks
        call = current_call()
        last, ticks = call, ticks + 1 if call is last and call is not None else 0
        if ticks >= TICKS:
            raise Hang(f"it had not finished after {CALL_SECONDS:g} seconds")
        if ticks == 0:
            postpone_exit()

    previous = signal.signal(signal.SIGALRM, tick)
    signal.setitimer(signal.ITIMER_REAL, CALL_SECONDS / TICKS, CALL_SECONDS / TICKS)
    postpone_exit()
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
        if may_exit:
            faulthandler.cancel_dump_traceback_later()
