"""The engine's process: plays matches, one after another, as told on standard input.

For each it reads the set-up, and then for every question it asks either a legal move or null (that seat has
faulted). After each it writes a line for the runner and, unless the game is over, a line for the bot to move.
If the game's code fails, the line for the runner has `failure`, and the process ends.
"""

import os
import signal
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path

import orjson

from engines import GAMES, Json, Result, State, UnknownGame
from engines.parts import encoded
from engines.referee import Referee

MOST_MOVES = 100_000
"""A match that is longer counts as one that never ends."""


class BrokenRule(Exception):
    """The game did something that no engine may do. The message needs no traceback."""


class Interrupted(BaseException):
    """The runner stopped a game that hung. Its traceback shows where."""


def main() -> None:
    sys.stdout = sys.stderr  # A game's print() must not get into the lines for the runner.
    signal.signal(signal.SIGUSR1, _interrupt)
    for line in sys.stdin.buffer:
        made: list[Json] = []
        try:
            _play(orjson.loads(line), made)
        except BaseException as error:
            failure = orjson.dumps({"made": made, "seat": None, **_described(error)}, default=repr)
            os.write(1, failure + b"\n")
            return


def _interrupt(*_: object) -> None:
    raise Interrupted


def _play(setup: Json, made: list[Json]) -> None:
    """`made` holds the moves that the runner has not been told of yet."""
    game, players = GAMES.require(setup["game"]), setup["players"]
    state = game.new(players, int(setup["seed"], 16), setup["rules"], setup["components"])
    referee = Referee(state, players)
    faulted = set(setup["faulted"])

    while (seat := state.seat) is not None:
        legal = _legal_moves(state, players, referee.turn)
        if seat in faulted or len(legal) == 1:
            move, by = (state.passive(), "passive") if seat in faulted else (legal[0], "forced")
            made.append({"seat": seat, "move": move, "by": by, "cpu_us": 0})
            referee.play(move)
            continue

        question = referee.ask(encoded)
        step = {"made": made, "seat": seat, "legal": question["legal"]}
        os.write(1, b"%b\n%b\n" % (orjson.dumps(step), _as_json(question)))
        made.clear()
        del question  # It is quicker to free now, while it is in the processor's cache.
        reply = orjson.loads(sys.stdin.buffer.readline())
        if reply is None:
            faulted.add(seat)
        else:
            referee.play(reply)

    os.write(1, b"%b\n" % orjson.dumps({"made": made, "seat": None, **_result(state, players)._asdict()}))


def _legal_moves(state: State, players: int, turn: int) -> Sequence[str]:
    if turn >= MOST_MOVES:
        raise BrokenRule(f"It was not over after {MOST_MOVES:,} moves. A game must end under any play.")
    if type(state.seat) is not int or not 0 <= state.seat < players:
        raise BrokenRule(f"`seat` is {state.seat!r:.60}. It must be 0 to {players - 1}, or None at the end.")
    if not (legal := state.legal()):
        raise BrokenRule(f"Seat {state.seat} has no legal move. Set `seat` to None once the game is over.")
    try:
        moves = "".join(legal)  # One pass in C, since this runs at every move.
    except TypeError:
        wrong = next(move for move in legal if not isinstance(move, str))
        raise BrokenRule(f"A move must be a string, not {wrong!r:.60}.") from None
    if "\n" in moves or "\0" in moves:  # A site stores a match's moves as lines of text.
        wrong = next(move for move in legal if "\n" in move or "\0" in move)
        raise BrokenRule(f"A move must be one line of text, not {wrong!r:.60}.")
    return legal


def _as_json(question: Json) -> bytes:
    try:
        return orjson.dumps(question)
    except orjson.JSONEncodeError as error:
        raise BrokenRule(f"A view or an event is not JSON: {error}. `check-game` shows where.") from None


def _result(state: State, players: int) -> Result:
    scores, ranks = result = state.result()
    if not len(scores) == len(ranks) == players:
        raise BrokenRule(f"The result must have a score and a rank for each of {players} seats: {result}.")
    if not all(type(score) is int and abs(score) < 2**31 for score in scores):
        raise BrokenRule(f"Scores must be whole numbers that fit in 32 bits, not {scores!r:.200}.")
    if not all(type(rank) is int and 1 <= rank <= players for rank in ranks):
        raise BrokenRule(f"Ranks must be whole numbers from 1 to {players}, not {ranks!r:.200}.")
    return result


def _described(error: BaseException) -> Json:
    if isinstance(error, UnknownGame):
        limit = (
            "In the sandbox it can read only its own folder, and import only the standard library and numpy."
        )
        return {"failure": f"{error} {limit}", "traceback": ""}
    if isinstance(error, BrokenRule):
        return {"failure": str(error), "traceback": ""}
    report = traceback.TracebackException.from_exception(error)
    ours = Path(__file__).parent
    theirs = [frame for frame in report.stack if Path(frame.filename).parent != ours]
    report.stack = traceback.StackSummary.from_list((theirs or report.stack)[-20:])
    summary = f"{type(error).__name__}: {error}".rstrip(": ").partition("\n")[0]
    text = {"failure": f"It raised {summary:.300}", "traceback": "".join(report.format())[-8000:]}
    return {name: it.encode(errors="replace").decode() for name, it in text.items()}
