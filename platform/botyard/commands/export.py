"""Print finished matches as JSON Lines (records, or training rows), or save them as arrays.

They come from this machine's site, from another with --site, or from files that `play --json` wrote.
"""

import argparse
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from arena.export.lines import Shape, full_name, lines_of
from arena.export.selection import Selection, moment
from arena.refusals import Refused
from botyard.authoring import options
from botyard.authoring.records import checked, read_records
from botyard.errors import CommandError, UsageError
from engines import GAMES, Json, UnknownGame
from engines.english import counted
from engines.loading import import_time_limit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="records; - is standard input")
    parser.add_argument("--site", metavar="URL", help="read a site's API, resuming if the connection drops")
    options.add_token(parser)
    parser.add_argument("--rows", action="store_true", help="a training row for each move")
    parser.add_argument("--state", action="store_true", help="as --rows, with the full state in each")
    parser.add_argument("--final", action="store_true", help="as --state, and the final state and scores")
    arrays = parser.add_argument_group("arrays")
    arrays.add_argument("--arrays", type=Path, metavar="FILE.npz", help="save the rows as numpy arrays")
    number = options.whole_number(1, 999)
    arrays.add_argument("--players", type=number, metavar="N", help="only matches with so many players")
    arrays.add_argument("--encoding", type=number, metavar="VERSION", help="of the features (default: 1)")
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
    with_state = args.state or args.final
    shape: Shape = "rows" if args.rows or with_state else "records"
    if args.files and (args.site or args.ladder or args.since or args.until or args.after or args.purpose):
        raise UsageError("Files can be filtered by --game and --bot only, and go without --site.")
    if args.arrays:
        if shape == "rows":
            raise UsageError("--arrays prints no rows, so it goes without --rows, --state and --final.")
        count = _save_arrays(args, wanted)
    elif args.players or args.encoding:
        raise UsageError("--players and --encoding go with --arrays.")
    elif args.files or args.site:
        numbered = _from_elsewhere(args, wanted, will_replay=shape == "rows")
        count = _print(lines_of(record, shape, with_state, number, args.final) for number, record in numbered)
    else:
        with _this_site():
            from arena.export.stored import stored_lines

            count = _print(stored_lines(wanted, shape, with_state, args.final))
    print(f"Exported {counted(count, 'match', 'matches')}.", file=sys.stderr)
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
        names |= {name.partition("@")[0] for name in names}  # A plain name stands for all a bot's settings.
        if wanted.game in (None, record["game"]) and (not wanted.bot or wanted.bot.lower() in names):
            yield number, record


def _from_elsewhere(
    args: argparse.Namespace, wanted: Selection, will_replay: bool
) -> Iterator[tuple[int, Json]]:
    if args.files:
        return _from_files(args.files, wanted)
    from botyard.authoring.download import site_records
    from botyard.authoring.site import Site

    # Only records are fetched. Rows are made here, to save the site the work.
    records = site_records(Site.to_read(args.site, args.token), wanted)
    return enumerate(map(_checked, records) if will_replay else records, 1)


def _checked(record: Json) -> Json:
    return checked(record, f"Match {record['id']}")


@contextmanager
def _this_site() -> Iterator[None]:
    from botyard.hosting.database import database

    with database():
        try:
            yield
        except Refused as refusal:
            raise UsageError(str(refusal)) from None


def _save_arrays(args: argparse.Namespace, wanted: Selection) -> int:
    from arena.export.arrays import write_arrays

    def save(numbered: Iterable[tuple[int, Json]]) -> int:
        chosen = (pair for pair in numbered if args.players in (None, len(pair[1]["seats"])))
        try:
            return write_arrays(chosen, args.arrays, args.encoding or 1)
        except OSError as error:
            raise CommandError(f"{args.arrays} cannot be written: {error.strerror}.") from None
        except (Refused, ValueError) as error:  # The game lacks that encoding, or a view does not fit it.
            raise CommandError(str(error)) from None

    # Without this, `export --arrays records.jsonl` would take the records for the file to write.
    if args.arrays.suffix != ".npz":
        raise UsageError(f"--arrays takes the file to write, whose name ends in .npz, not {args.arrays}.")
    if args.files or args.site:
        return save(_from_elsewhere(args, wanted, will_replay=True))
    with _this_site():
        from arena.export.stored import stored_records

        return save(enumerate(map(_checked, stored_records(wanted)), 1))


def _print(matches: Iterable[bytes]) -> int:
    count = 0
    for lines in matches:
        sys.stdout.buffer.write(lines)
        count += 1
    return count
