"""Importing the games when one of the site's processes starts."""

import signal
import sys
from typing import NoReturn

from engines import GAMES

IMPORT_SECONDS = 15


def load_games() -> dict[str, str]:
    """Imports every game, leaving out any that takes too long, and returns `GAMES.problems()`.

    Call it from the main thread, before anything else lists the games.
    """
    handler = signal.signal(signal.SIGALRM, _interrupt)
    signal.setitimer(signal.ITIMER_REAL, IMPORT_SECONDS, IMPORT_SECONDS)
    try:
        return GAMES.problems()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)


def load_games_and_warn() -> None:
    for problem in load_games().values():
        print(f"Error: a game is left out. {problem}", file=sys.stderr, flush=True)


def _interrupt(*_: object) -> NoReturn:
    raise TimeoutError(f"it was still being imported after {IMPORT_SECONDS} seconds")
