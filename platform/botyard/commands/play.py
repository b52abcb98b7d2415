"""Play matches on this machine, with the site's runner and no database.

Each deal is played once from every seat. A shared first place splits the win.
"""

import argparse
import sys
from itertools import islice
from pathlib import Path

import orjson

from botyard.authoring import options
from botyard.authoring.deals import rotated_matches, seed_text
from botyard.authoring.entrants import names_as_typed, version_of
from botyard.authoring.interruption import Interruption
from botyard.authoring.progress import progress
from botyard.authoring.results import Results
from botyard.errors import CommandError, UsageError
from engines import GAMES, Json
from engines.english import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    parser.add_argument(
        "bots", metavar="BOT", nargs="+", help="a file, folder, archive or house bot's name for each seat"
    )
    parser.add_argument("--matches", type=options.whole_number(1), default=1, metavar="N", help="default: 1")
    parser.add_argument("--json", action="store_true", help="print each match's record, one to a line")
    parser.add_argument(
        "--replay", type=Path, metavar="FILE.html", help="write the first match as a page that works offline"
    )
    options.add_series_options(parser)


def run(args: argparse.Namespace) -> int:
    options.check_table_size(GAMES[args.game], len(args.bots))
    if args.replay and (args.replay.is_dir() or not args.replay.parent.is_dir()):
        raise UsageError(f"--replay needs a file's name in a folder that exists, not {args.replay}.")

    with options.series_of(args, args.bots) as series:
        results = Results([entrant.name for entrant in series.entrants])
        planned = islice(
            rotated_matches(series.deal.seed, list(map(version_of, series.entrants))), args.matches
        )
        with Interruption(series.play(planned, min(args.jobs, args.matches))) as records:
            for number, record in enumerate(progress(records, args.matches)):
                results.add(record)
                if args.json:
                    sys.stdout.buffer.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
                    sys.stdout.flush()
                if args.replay and number == 0:
                    names = names_as_typed(args.bots, series.entrants)
                    _write_replay(record, [names[seat["entrant"]] for seat in record["seats"]], args.replay)

    if results.matches and not args.json:
        heading = f"{series.deal.game.title}, {counted(results.matches, 'match', 'matches')}"
        parts = [f"{heading}, seed {seed_text(series.deal.seed)}", results.summary()]
        parts += [results.by_seat()] if results.matches > 1 else []
        print(*parts, *results.faults(), sep="\n\n")
    if results.matches and args.replay:
        print(f"The replay is in {args.replay}.", file=sys.stderr)
    return records.status


def _write_replay(record: Json, names: list[str], path: Path) -> None:
    from arena.replay import offline_page

    try:
        page = offline_page(record, names)
    except OSError as error:
        raise CommandError(f"The game's board cannot be read. {error}") from None
    try:
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise CommandError(f"{path} cannot be written: {error.strerror}.") from None
