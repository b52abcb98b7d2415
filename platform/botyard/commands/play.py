"""Play matches on this machine, with the site's runner and no database.

Each deal is played once from every seat. A shared first place splits the win.
With --from, one match goes on from a turn of a recorded one, and GAME and the bots may be left out.
"""

import argparse
import sys
from collections import defaultdict
from dataclasses import replace
from itertools import islice
from pathlib import Path

import orjson

from arena.runner.profile import Profile
from arena.runner.series import Series
from bots.house import house_bots
from botyard.authoring import options, playing_on, profiles
from botyard.authoring.deals import rotated_matches, seed_text
from botyard.authoring.entrants import names_as_typed, version_of
from botyard.authoring.interruption import Interruption
from botyard.authoring.progress import progress
from botyard.authoring.replay_file import check_place, write_replay
from botyard.authoring.results import Results
from botyard.errors import UsageError
from engines import GAMES
from engines.english import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    game = options.add_game(parser, str)
    bots = parser.add_argument(
        "bots", metavar="BOT", nargs="+", help="a file, folder, archive or house bot's name for each seat"
    )
    # --from needs neither. With nargs="*" instead, no option could stand between the game and the bots.
    game.required = bots.required = False
    parser.add_argument("--matches", type=options.whole_number(1), default=1, metavar="N", help="default: 1")
    parser.add_argument("--json", action="store_true", help="print each match's record, one to a line")
    parser.add_argument(
        "--replay", type=Path, metavar="FILE.html", help="write the first match as a page that works offline"
    )
    profiles.add_option(parser)
    options.add_series_options(parser)
    playing_on.add_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.replay:
        check_place("--replay", args.replay, args.source)
    if args.source is not None:
        sequel = playing_on.PlayingOn(args, [*filter(None, [args.game]), *(args.bots or [])])
        with sequel.series() as series:
            return _play(args, series, [], sequel)

    playing_on.refuse_options(args)
    if not args.bots:
        raise UsageError(f"the following arguments are required: {'BOT' if args.game else 'GAME, BOT'}")
    args.game = options.typed_game(args.game)
    options.check_table_size(GAMES[args.game], len(args.bots))
    with options.series_of(args, args.bots) as series:
        return _play(args, series, names_as_typed(args.bots, series.entrants))


def _play(
    args: argparse.Namespace, series: Series, names: list[str], sequel: playing_on.PlayingOn | None = None
) -> int:
    """`names` are by entrant. Without them, the record's own tell the bots apart."""
    if args.profile:
        house = list(house_bots(series.deal.game.slug))
        series = replace(series, entrants=profiles.profiled(series.entrants, house))
    results = Results([entrant.name for entrant in series.entrants])
    profile_of: defaultdict[str, Profile] = defaultdict(Profile)
    planned = islice(rotated_matches(series.deal.seed, list(map(version_of, series.entrants))), args.matches)
    with Interruption(series, planned, min(args.jobs, args.matches)) as records:
        for number, record in enumerate(progress(records, args.matches)):
            seated = [names[seat["entrant"]] if names else seat["bot"] for seat in record["seats"]]
            for name, seat in zip(seated, record["seats"], strict=True):
                if "profile" in seat:
                    profile_of[name] += seat.pop("profile")
            if sequel:
                record["first_turn"] = args.turn
            results.add(record)
            if args.json:
                sys.stdout.buffer.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
                sys.stdout.flush()
            if args.replay and number == 0:
                write_replay(record, args.replay, seated if names else ())

    if results.matches and not args.json:
        heading = f"{series.deal.game.title}, {counted(results.matches, 'match', 'matches')}"
        parts = [f"{heading}, seed {seed_text(series.deal.seed)}"]
        parts += [sequel.outcome(record) if sequel else results.summary()]
        parts += [results.by_seat()] if results.matches > 1 else []
        print(*parts, *results.faults(), sep="\n\n")
    for name, profile in profile_of.items():
        print(f"\n{profiles.report(name, profile)}", file=sys.stderr if args.json else sys.stdout)
    if results.matches and args.replay:
        print(f"The replay is in {args.replay}.", file=sys.stderr)
    return records.status
