"""Runs a game's own code for a page or an export, so that it can neither hang nor break the web server."""

import os
import pickle
import signal
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn, TypeVar

from arena.matches.games import absence, report, title_of
from arena.submissions.games import GameUnavailable
from engines import GAMES

TIME_LIMIT_SECONDS = 10
REST_SECONDS = 60
"""After a game has hung, this process runs none of its code for so long."""

Value = TypeVar("Value")

_resting_until: dict[str, float] = {}


def run_game_code(game: str, what: str, work: Callable[[], Value]) -> Value:
    """The result of `work`, which must not use the database. `what` names it, as in "the replay of match 7".

    If it raises or hangs, staff are told why and the caller gets GameUnavailable. An outside game runs in a
    forked process, which a time limit can end. Botyard's own games are spared that cost.
    """
    if game not in GAMES:
        raise GameUnavailable(game, absence(game))
    if time.monotonic() >= _resting_until.get(game, 0):
        source = GAMES.source(game)
        value, error = _attempt(work) if source and source.shipped else _attempt_in_a_fork(game, work)
        if not error:
            return value  # type: ignore[return-value]
        report(game, f"It could not make {what}. {error}")
    raise _failed(game, what)


@contextmanager
def reading_files(game: str, what: str) -> Iterator[None]:
    """If one of the game's files cannot be read, tells staff why and raises GameUnavailable."""
    try:
        yield
    except OSError as error:
        report(game, f"It could not make {what}. {error}")
        raise _failed(game, what) from error


def _failed(game: str, what: str) -> GameUnavailable:
    return GameUnavailable(game, f"{title_of(game)} could not make {what}. The site's staff can see why.")


def _attempt(work: Callable[[], Value]) -> tuple[Value | None, str]:
    try:
        return work(), ""
    except Exception as error:
        return None, f"It raised {error!r:.300}\n{traceback.format_exc()}"


def _attempt_in_a_fork(game: str, work: Callable[[], Value]) -> tuple[Value | None, str]:
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as answers:
        with os.fdopen(writing, "wb"):
            if not (child := os.fork()):
                _answer_and_exit(work, writing)
        answer = answers.read()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status == -signal.SIGALRM:
        _resting_until[game] = time.monotonic() + REST_SECONDS
        return None, f"Its code was still running after {TIME_LIMIT_SECONDS} seconds, and was stopped."
    return pickle.loads(answer) if status == 0 else (None, f"Its process ended with status {status}.")


def _answer_and_exit(work: Callable[[], object], pipe: int) -> NoReturn:
    try:
        # Holding the server's sockets, or the pipes of other threads' forks, would keep them from closing.
        os.closerange(3, pipe)
        os.closerange(pipe + 1, os.sysconf("SC_OPEN_MAX"))
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(TIME_LIMIT_SECONDS)
        with os.fdopen(pipe, "wb") as answer:
            pickle.dump(_attempt(work), answer)
        os._exit(0)
    finally:
        os._exit(1)
