"""Check that a game keeps the rules that bots, ladders and replays rely on.

It plays seeded games at every table size, and then a match in the sandbox with the game's house bots.
It stops at the first fault, says which seed and moves show it, and exits with status 1.
"""

import argparse
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

from arena import replay
from botyard.authoring.trial_match import FailedMatch, play_house_bots
from botyard.errors import CommandError, UsageError
from engines import Game, UnknownGame
from engines.conformance import CHECKS, Fault, NotChecked, ProbesError, Trial
from engines.conformance.watchdog import watchdog
from engines.english import counted, listed
from engines.rulebook import rules_markdown
from engines.sources import BrokenGame


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help="a game's folder, or its slug")
    parser.add_argument("--probes", type=Path, metavar="FILE", help="default: probes.py in the game's folder")
    parser.add_argument("--no-sandbox", action="store_true", help="play the last match unconfined")


def run(args: argparse.Namespace) -> int:
    try:
        with watchdog(lambda: args.game, may_exit=True):
            trial = Trial(args.game, args.probes, may_exit=True)
    except (BrokenGame, ProbesError) as error:
        raise CommandError(str(error)) from None
    except UnknownGame as error:
        raise UsageError(str(error)) from None
    _read_board_and_rules(trial.game)

    steps: dict[str, Callable[[], None]] = {it.rule: partial(trial.run, it) for it in CHECKS.values()}
    where = "through the runner, unconfined" if args.no_sandbox else "in the sandbox"
    steps[f"Its house bots play a match {where}"] = partial(
        play_house_bots, args.game, confined=not args.no_sandbox
    )
    probes = f"the probes in {trial.probes.file}" if trial.probes.file else "no probes"
    print(f"Checking {trial.game.title} for {listed(map(str, trial.sizes))} players, with {probes}.\n")

    skipped = 0
    for number, (rule, step) in enumerate(steps.items(), 1):
        print(f"  {rule} ... ", end="", flush=True)
        try:
            with redirect_stdout(sys.stderr):  # The game may print.
                step()
        except NotChecked as reason:
            skipped += 1
            print(f"not checked\n      {reason}")
        except (Fault, FailedMatch) as fault:
            left = f" {counted(len(steps) - number, 'check')} did not run." * (number < len(steps))
            print(f"FAULT\n\n{fault}\n\nFix this, then check again.{left}")
            return 1
        except CommandError:
            print("could not run")
            raise
        else:
            print("ok")

    but = f", and {skipped} could not be made" if skipped else ""
    print(f"\nNo fault in {trial.games:,} games: {counted(len(steps) - skipped, 'check')} passed{but}.")
    older = ", rules versions before the newest" * (trial.game.rules > 1)
    print(f"It did not check how the board looks{older}, or that the rules are the ones you meant.")
    return 0


def _read_board_and_rules(game: Game[Any]) -> None:
    try:
        replay.script(game.slug)
        replay.stylesheet(game.slug)
        rules_markdown(game)
    except OSError as error:
        raise CommandError(str(error)) from None
