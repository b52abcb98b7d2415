"""Checks that the seed and the moves decide everything: in a second game, another process and a clone."""

import os
import random
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType
from typing import Any

import orjson

from engines.conformance.faults import Violation, own_lines
from engines.conformance.playout import Playout, Snapshot
from engines.conformance.trial import Trial
from engines.events import Json

LARGE_SEED = 2**127 + 5
"""A site's seeds have 128 bits."""
HASH_SEEDS = (1, 2, 3)
CHANCE_ADVICE = "Take all chance from engines.chance.shuffled(items, seed, use)."


class _UsedGlobalRandom(BaseException):
    pass


def leaves_global_random_alone(trial: Trial) -> None:
    shared = random.random.__self__  # type: ignore[attr-defined]

    def watch(frame: FrameType, event: str, function: Any) -> None:
        if event == "c_call" and getattr(function, "__self__", None) is shared:
            raise _UsedGlobalRandom

    profiler = sys.getprofile()
    sys.setprofile(watch)
    try:
        for playout in trial.playouts(12):
            playout.finish()
    except _UsedGlobalRandom as use:
        raise Violation(
            f"The random module's own functions do not follow the match's seed. {CHANCE_ADVICE} "
            f"One was called here:\n{own_lines(use).rstrip()}"
        ) from None
    finally:
        sys.setprofile(profiler)


def replays(trial: Trial) -> None:
    game = trial.game
    problem = (
        f"Two games had the same seed and moves, but {{}}. {CHANCE_ADVICE} "
        "Keep all that changes on the state itself, and not in its class, its module or the tables."
    )
    for first in trial.playouts(LARGE_SEED):
        # The second is set up as a stored match is, and is played in step with the first.
        second = trial.new(first.players, first.seed)
        second.state = second.call(
            "state", game.new, first.players, first.seed, game.rules, game.components.data
        )
        heard = 0
        for _ in first.positions():
            for move in first.moves[len(second.moves) :]:
                second.apply(move)
            first.expect(_everything(first, heard), _everything(second, heard), problem)
            heard = len(first.events)


def _everything(playout: Playout, heard: int) -> Snapshot:
    """The snapshot, the events from that index on, and the passive move or the result."""
    code = f"[event.reveal() for event in events[{heard}:]]"
    shown = playout.snapshot() | {code: playout.json([it.reveal() for it in playout.events[heard:]], code)}
    if playout.seat is not None:
        return shown | playout.shown("passive")
    return shown | {"state.result()": playout.json(list(playout.ask("result")), "state.result()")}


def transcript(playout: Playout) -> Iterator[bytes]:
    """Plays at random, and yields all that each position shows, as a line of JSON."""
    heard = 0
    for _ in playout.positions():
        shown = {code: orjson.Fragment(text) for code, text in _everything(playout, heard).items()}
        yield orjson.dumps(shown, option=orjson.OPT_APPEND_NEWLINE)
        heard = len(playout.events)


def replays_in_other_processes(trial: Trial) -> None:
    """Each process orders sets of strings in its own way, and has not played the games before."""
    with ExitStack() as stack:
        others = {seed: stack.enter_context(_other_process(trial, seed)) for seed in HASH_SEEDS}
        for playout in trial.playouts(LARGE_SEED):
            for here in transcript(playout):
                for hash_seed, lines in others.items():
                    trial.waiting = True
                    there = next(lines, b'"It stopped."')
                    trial.waiting = False
                    if there != here:
                        _compare(playout, orjson.loads(here), orjson.loads(there), hash_seed)


@contextmanager
def _other_process(trial: Trial, hash_seed: int) -> Iterator[Iterator[bytes]]:
    command = [sys.executable, "-P", "-m", "engines.conformance.other_process", trial.name]
    environment = {"PYTHONHASHSEED": str(hash_seed), "PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(
        [*command, *map(str, trial.sizes)],
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
    ) as process:
        try:
            assert process.stdout
            yield iter(process.stdout)
        finally:
            process.kill()


def _compare(playout: Playout, here: Json, there: Json | str, hash_seed: int) -> None:
    """The order of a dict's keys may differ, since it means nothing in JSON."""
    if isinstance(there, str):
        playout.fail(f"A process with PYTHONHASHSEED={hash_seed} could not play this game. {there}")
    for code in (code for code in here if here[code] != there[code]):
        playout.expect(
            {code: orjson.dumps(here[code], option=orjson.OPT_SORT_KEYS)},
            {code: orjson.dumps(there[code], option=orjson.OPT_SORT_KEYS)},
            f"This process and one with PYTHONHASHSEED={hash_seed} played the same game, but {{}}. "
            "The order of a set and the value of hash() differ between processes, so sort a set "
            f"before you use it. {CHANCE_ADVICE} Run the Python below a few times to compare.",
        )


def clones(trial: Trial) -> None:
    shares = "clone() must copy every list, dict and set that a move changes."
    for playout in trial.playouts(3):
        stride = trial.stride(playout, 23)
        for turn in playout.positions():
            if turn % stride:
                continue
            before, twin = playout.snapshot(), playout.clone()
            playout.expect(
                before, twin.snapshot(), "Of a state and its clone, {}.", after="state = state.clone()\n"
            )
            future = twin.finish(seed=turn)
            playout.expect(
                before,
                playout.snapshot(),
                f"Moves on a clone changed the original. {shares} Before and after them, {{}}.",
                after=f"twin = state.clone()\nfor move in {future!r}:\n    twin.apply(move)\n",
            )

            # Hidden cards and chance to come show only in how the game goes on.
            uncloned = trial.new(playout.players, playout.seed)
            for move in playout.moves:
                uncloned.apply(move)
            for other, what in (
                (uncloned, "a game that was never cloned"),
                (playout.clone(), "a later clone"),
            ):
                problem = f"A clone and {what} were played alike, but went on differently. {shares}"
                if other.finish(seed=turn) != future:
                    twin.fail(problem, "state.reveal()")
                twin.expect(twin.snapshot(), other.snapshot(), problem + " At the end, {}.")
