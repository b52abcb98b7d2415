"""Feed a local bot the exact inputs of one seat in a match, and report where its moves differ.

The inputs stay the recorded ones whatever the bot plays, so every turn can be compared.
"""

import argparse
import json
import sys
from itertools import islice
from pathlib import Path

from arena.intake import IntakeError
from arena.intake.params import checked_params
from arena.runner.debugging import rehearse_unclocked
from arena.runner.log import by_turn
from arena.runner.reproduction import Rehearsal, as_lines, inputs_of, rehearse
from arena.sandbox import Sandbox
from botyard.authoring import options
from botyard.authoring.entrants import TypedBot, find_bot
from botyard.authoring.records import read_records
from botyard.errors import CommandError, UsageError
from engines import GAMES, Json
from engines.english import counted

MOST_LISTED = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    number = options.whole_number(0)
    parser.add_argument("source", metavar="MATCH", help="a match's address on a site, or a file of records")
    parser.add_argument("bot", metavar="BOT", help="a file, folder, archive or house bot's name")
    parser.add_argument(
        "--seat", type=number, metavar="N", help="from 0 (default: the seat with the bot's name)"
    )
    parser.add_argument("--turn", type=number, metavar="T", help="stop at this turn, and show its log")
    parser.add_argument(
        "--match", type=options.whole_number(1), default=1, metavar="K", help="which record of a file, from 1"
    )
    parser.add_argument(
        "--game", type=options.game_slug, metavar="FOLDER", help="the match's game, if it is not installed"
    )
    options.add_token(parser)
    parser.add_argument("--no-sandbox", action="store_true", help="run unconfined: only for bots you wrote")
    parser.add_argument(
        "--debug",
        action="store_true",
        help="run unconfined and unclocked; in Python, breakpoint() then works",
    )
    parser.add_argument(
        "--wait", action="store_true", help="as --debug, and wait for you to attach a debugger"
    )
    parser.add_argument(
        "--inputs", type=Path, metavar="FILE", help="also save the inputs, to pipe in yourself"
    )


def run(args: argparse.Namespace) -> int:
    record = _record(args.source, args.match, args.token)
    bot = find_bot(GAMES[record["game"]], args.bot)
    entrant, seat = bot.entrant, _seat(record, args.seat, bot.name)
    _set_params(record["seats"][seat], bot)
    inputs = inputs_of(record, seat, args.turn)
    if args.inputs:
        try:
            args.inputs.write_bytes(as_lines(inputs))
        except OSError as error:
            raise UsageError(f"{args.inputs} cannot be written: {error.strerror}.") from None

    debug = args.debug or args.wait
    with options.this_host(confined=not (debug or args.no_sandbox)) as host, Sandbox(*host) as sandbox:
        if debug:
            rehearsal = rehearse_unclocked(sandbox, entrant, inputs, _wait if args.wait else lambda pid: None)
        else:
            rehearsal = rehearse(sandbox, entrant, inputs)
    print(*_report(record, seat, rehearsal, show_last_log=args.turn is not None), sep="\n")
    return 0


def _record(source: str, which: int, token: str | None) -> Json:
    if "://" in source:
        from botyard.authoring.download import fetch_record

        return fetch_record(source, token)
    record = next(islice(read_records(Path(source)), which - 1, None), None)
    if record is None:
        raise CommandError(f"{source} holds no record number {which}.")
    return record


def _seat(record: Json, chosen: int | None, name: str) -> int:
    names = [str(seat.get("bot")) for seat in record["seats"]]
    plain = [other.partition("@")[0] for other in names]
    for candidates, wanted in ((names, name), (plain, name.partition("@")[0])):
        if chosen is None and candidates.count(wanted) == 1:
            return candidates.index(wanted)
    if chosen is None or chosen >= len(names):
        seats = ", ".join(f"{number} is {bot!r}" for number, bot in enumerate(names))
        raise UsageError(f"Say which seat to take, with --seat: {seats}.")
    return chosen


def _set_params(seat: Json, bot: TypedBot) -> None:
    """The match's parameters replace the bot's defaults, and those that were typed replace both."""
    try:
        recorded = checked_params(seat.get("params", {}))
    except IntakeError as error:
        raise CommandError(f"The record's parameters are not valid. {error}") from None
    seat["params"] = {**bot.bundle.params, **recorded, **bot.typed}
    if kept := [
        name for name in recorded if name not in bot.typed and recorded[name] != bot.defaults.get(name)
    ]:
        values = ",".join(f"{name}={json.dumps(recorded[name])}" for name in kept)
        print(f"It plays with {values}, as in the match.", file=sys.stderr)


def _wait(pid: int) -> None:
    print(f"The bot is process {pid}. Attach your debugger, then press Enter.", file=sys.stderr)
    sys.stdin.readline()


def _report(record: Json, seat: int, rehearsal: Rehearsal, show_last_log: bool) -> list[str]:
    recorded = {turn: move for turn in rehearsal.moves if (move := record["moves"][turn])["by"] == "bot"}
    differing = [turn for turn, move in recorded.items() if move["move"] != rehearsal.moves[turn]]
    compared = counted(len(recorded), "move")
    lines = [f"Seat {seat}: {len(differing)} of {compared} differ from the match."]
    if not differing:
        lines = [f"Seat {seat}: no difference from the match in {compared}."]
    for turn in differing[:MOST_LISTED]:
        lines.append(
            f"  Turn {turn}: it plays {rehearsal.moves[turn]!r}; the match had {recorded[turn]['move']!r}."
        )
    if len(differing) > MOST_LISTED:
        lines.append(f"  And {len(differing) - MOST_LISTED} more.")

    if then := record["seats"][seat]["fault"]:
        lines.append(f"In the match: {_fault(then)}")
        if then["turn"] in rehearsal.moves:
            lines.append(f"Now it plays {rehearsal.moves[then['turn']]!r} there.")
    if rehearsal.fault:
        lines.append(f"Now: {_fault(rehearsal.fault)}")

    last = rehearsal.fault["turn"] if rehearsal.fault else max(rehearsal.moves, default=None)
    label = "start" if last is None else f"turn {last}"
    if (rehearsal.fault or show_last_log) and (text := by_turn(rehearsal.log).get(label)):
        lines += [f"Its log for {label}:", *(f"  {line}" for line in text.split("\n"))]
    return lines


def _fault(fault: Json) -> str:
    when = "at start-up" if fault["turn"] is None else f"at turn {fault['turn']}"
    return f"{fault['kind']} {when}. {fault['message']}"
