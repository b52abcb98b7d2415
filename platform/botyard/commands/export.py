"""Print finished matches as JSON Lines: records, or training rows.

They come from this machine's site, from another with --site, or from files that `play --json` wrote.
"""

import argparse
import sys
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path

from arena.export.lines import Shape, full_name, lines_of
from arena.export.selection import Selection, moment
from botyard.authoring import options
from botyard.authoring.records import checked, read_records
from botyard.errors import UsageError
from engines import GAMES, Json, UnknownGame
from engines.english import counted
from engines.loading import import_time_limit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="records; - is standard input")
    parser.add_argument("--site", metavar="URL", help="read a site's API, resuming if the connection drops")
    parser.add_argument("--rows", action="store_true", help="a training row for each move")
    parser.add_argument("--state", action="store_true", help="as --rows, with the full state in each")
    only = parser.add_argument_group("filters")
    only.add_argument("--game", type=_text, metavar="GAME", help="a name, or the path of a game's folder")
    only.add_argument("--ladder", type=_text, metavar="SLUG")
    only.add_argument("--bot", type=_text, help="a name, owner/name or id: the matches that it sat in")
    only.add_argument("--purpose", type=_text, help="such as ladder; live matches are taken only with live")
    only.add_argument("--since", type=_moment, metavar="DATE", help="finished then or later; UTC by default")
    only.add_argument("--until", type=_moment, metavar="DATE", help="finished before then")
    only.add_argument(
        "--after",
        type=options.whole_number(0, 2**53),
        default=0,
        metavar="ID",
        help="resume after this match",
    )


def _text(text: str) -> str:
    if not text or not text.isprintable():
        raise argparse.ArgumentTypeError(f"give a name in plain characters, not {text!r}")
    return text


def _moment(text: str) -> datetime:
    try:
        return moment(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def run(args: argparse.Namespace) -> int:
    wanted = Selection(_slug(args), args.ladder, args.bot, args.since, args.until, args.after, args.purpose)
    shape: Shape = "rows" if args.rows or args.state else "records"
    if args.files and (args.site or args.ladder or args.since or args.until or args.after or args.purpose):
        raise UsageError("Files can be filtered by --game and --bot only, and go without --site.")
    if args.files:
        numbered = _from_files(args.files, wanted)
        _print(lines_of(record, shape, args.state, number) for number, record in numbered)
    elif args.site:
        from botyard.authoring.download import site_records
        from botyard.authoring.site import Site

        records = site_records(Site(args.site), wanted)
        if shape == "rows":  # Rows are made here, to save the site the work.
            records = (checked(record, f"Match {record['id']}") for record in records)
        _print(lines_of(record, shape, args.state) for record in records)
    else:
        _print_stored(wanted, shape, args.state)
    return 0


def _slug(args: argparse.Namespace) -> str | None:
    try:
        with import_time_limit():
            return GAMES.find(args.game).slug if args.game else None
    except UnknownGame as error:
        if not args.files and "/" not in args.game:
            return str(args.game)  # A site may hold matches of a game that this machine lacks.
        raise UsageError(str(error)) from None


def _from_files(paths: list[Path], wanted: Selection) -> Iterator[tuple[int, Json]]:
    for number, record in enumerate((record for path in paths for record in read_records(path)), 1):
        names = {name.lower() for seat in record["seats"] for name in (str(seat.get("bot")), full_name(seat))}
        if wanted.game in (None, record["game"]) and (not wanted.bot or wanted.bot.lower() in names):
            yield number, record


def _print_stored(wanted: Selection, shape: Shape, with_state: bool) -> None:
    from botyard.hosting.database import database

    with database():
        from arena.export.stored import stored_lines
        from arena.refusals import Refused

        try:
            matches = stored_lines(wanted, shape, with_state)
        except Refused as refusal:
            raise UsageError(str(refusal)) from None
        _print(matches)


def _print(matches: Iterable[bytes]) -> None:
    count = 0
    for lines in matches:
        sys.stdout.buffer.write(lines)
        count += 1
    print(f"Exported {counted(count, 'match', 'matches')}.", file=sys.stderr)
