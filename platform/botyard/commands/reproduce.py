"""Feed a local bot the exact inputs of one seat in a match, and report where its moves differ.

The inputs stay the recorded ones whatever the bot plays, so every turn can be compared.
"""

import argparse
import json
import sys
from pathlib import Path

from arena.runner.debugging import rehearse_unclocked
from arena.runner.log import by_turn
from arena.runner.reproduction import Rehearsal, as_lines, inputs_of, rehearse
from arena.sandbox import Sandbox
from botyard.authoring import options, profiles
from botyard.authoring.entrants import TypedBot, find_bot
from botyard.authoring.records import find_record, params_of
from botyard.authoring.replay_file import check_place
from botyard.errors import UsageError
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
        "--all", action="store_true", help=f"list every difference, not the first {MOST_LISTED}"
    )
    profiles.add_option(parser)
    options.add_match_options(parser)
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
    debug = args.debug or args.wait
    if debug and args.profile:
        raise UsageError("--profile goes without --debug and --wait.")
    if args.inputs:
        check_place("--inputs", args.inputs, args.source)
    record = find_record(args.source, args.match, args.token)
    bot = find_bot(GAMES[record["game"]], args.bot)
    entrant, seat = bot.entrant, _seat(record, args.seat, bot.name)
    _set_params(record["seats"][seat], bot)
    inputs = inputs_of(record, seat, args.turn)
    if args.inputs:
        try:
            args.inputs.write_bytes(as_lines(inputs))
        except OSError as error:
            raise UsageError(f"{args.inputs} cannot be written: {error.strerror}.") from None

    if args.profile:
        [entrant] = profiles.profiled([entrant])
    with options.this_host(confined=not (debug or args.no_sandbox)) as host, Sandbox(*host) as sandbox:
        if debug:
            rehearsal = rehearse_unclocked(sandbox, entrant, inputs, _wait if args.wait else lambda pid: None)
        else:
            rehearsal = rehearse(sandbox, entrant, inputs)
    print(*_report(record, seat, rehearsal, args.all, show_last_log=args.turn is not None), sep="\n")
    if rehearsal.profile:
        print(f"\n{profiles.report(bot.name, rehearsal.profile)}")
    return 0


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
    recorded = params_of(seat)
    seat["params"] = {**bot.bundle.params, **recorded, **bot.typed}
    if kept := [
        name for name in recorded if name not in bot.typed and recorded[name] != bot.defaults.get(name)
    ]:
        values = ",".join(f"{name}={json.dumps(recorded[name])}" for name in kept)
        print(f"It plays with {values}, as in the match.", file=sys.stderr)


def _wait(pid: int) -> None:
    print(f"The bot is process {pid}. Attach your debugger, then press Enter.", file=sys.stderr)
    sys.stdin.readline()


def _report(record: Json, seat: int, rehearsal: Rehearsal, list_all: bool, show_last_log: bool) -> list[str]:
    # In a match that was played on from another, other bots may have made the moves before `first_turn`.
    turns = [turn for turn in rehearsal.moves if turn >= record.get("first_turn", 0)]
    recorded = {turn: move for turn in turns if (move := record["moves"][turn])["by"] == "bot"}
    differing = [turn for turn, move in recorded.items() if move["move"] != rehearsal.moves[turn]]
    compared = counted(len(recorded), "move")
    lines = [f"Seat {seat}: {len(differing)} of {compared} differ from the match."]
    if not differing:
        lines = [f"Seat {seat}: no difference from the match in {compared}."]
    listed = differing if list_all else differing[:MOST_LISTED]
    for turn in listed:
        lines.append(
            f"  Turn {turn}: it plays {rehearsal.moves[turn]!r}; the match had {recorded[turn]['move']!r}."
        )
    if len(differing) > len(listed):
        lines.append(f"  And {len(differing) - len(listed)} more. --all lists them.")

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
