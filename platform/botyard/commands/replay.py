"""Write a recorded match as a page that works offline, or list a file's matches to find one."""

import argparse
import sys
from pathlib import Path
from typing import NamedTuple

from arena.runner.record import win_shares
from botyard.authoring import options
from botyard.authoring.entrants import name_of
from botyard.authoring.records import all_records, find_record
from botyard.authoring.replay_file import check_place, write_replay
from botyard.errors import CommandError, UsageError
from engines import Json


class Loss(NamedTuple):
    """Sorts from the narrowest loss to the worst."""

    faulted: bool
    rank: int
    points_behind: int


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="MATCH", help="a match's address on a site, or a file of records")
    parser.add_argument("--output", type=Path, metavar="FILE.html", help="the page to write")
    parser.add_argument("--list", action="store_true", help="list the matches, with their numbers")
    parser.add_argument(
        "--lost",
        metavar="BOT",
        help="list the matches that it did not win, worst first; --output takes the worst",
    )
    options.add_match_options(parser)


def run(args: argparse.Namespace) -> int:
    if not (args.output or args.list or args.lost):
        raise UsageError("Give --output FILE.html to write a replay, or --list to see the matches.")
    if args.match and (args.list or args.lost):
        raise UsageError("--list and --lost look at every match, so they go without --match.")
    if args.output:
        check_place("--output", args.output, args.source)

    found: tuple[int, Json] | None
    if args.list or args.lost:
        found = _list_losses(args) if args.lost else _list_all(args)
    else:
        found = args.match or 1, find_record(args.source, args.match, args.token)
    if args.output:
        if found is None:
            raise CommandError(f"There is no match to show, so {args.output} was not written.")
        write_replay(found[1], args.output)
        which = "" if "://" in args.source else f" of match {found[0]}"
        print(f"The replay{which} is in {args.output}.", file=sys.stderr)
    return 0


def _list_all(args: argparse.Namespace) -> tuple[int, Json] | None:
    """Returns the first match and its number."""
    first = None
    for number, record in enumerate(all_records(args.source, args.token), 1):
        first = first or (number, record)
        print(_line(number, record))
    return first


def _list_losses(args: argparse.Namespace) -> tuple[int, Json] | None:
    """Returns the worst loss and its number. No other record is kept, since a file may be large."""
    bot, at, settings = (path := Path(args.lost)).name.partition("@")
    wanted = {args.lost, name_of(path.parent / bot) + at + settings}
    losses: list[tuple[Loss, str]] = []
    worst: tuple[Loss, int, Json] | None = None
    others: set[str] = set()
    played = 0
    for number, record in enumerate(all_records(args.source, args.token), 1):
        names = [str(seat.get("bot")) for seat in record["seats"]]
        others.update(names)
        seats = [seat for seat, name in enumerate(names) if wanted & {name, name.partition("@")[0]}]
        played += bool(seats)
        if seats and not any(win_shares(record)[seat] for seat in seats):
            loss = max(_loss(record, seat) for seat in seats)
            losses.append((loss, _line(number, record)))
            worst = worst if worst and worst[0] >= loss else (loss, number, record)
    if not played:
        known = ", ".join(sorted(others)) or "none"
        raise UsageError(f"{args.lost} has no seat in {args.source}. Its bots are: {known}.")
    for _, line in sorted(losses, key=lambda entry: entry[0], reverse=True):
        print(line)
    print(f"{args.lost} lost {len(losses)} of {played}.", file=sys.stderr)
    return worst[1:] if worst else None


def _loss(record: Json, number: int) -> Loss:
    seat, best = record["seats"][number], max(seat["score"] for seat in record["seats"])
    return Loss(bool(seat["fault"]), seat["rank"], best - seat["score"])


def _line(number: int, record: Json) -> str:
    """The bots from first to last, each with its score."""
    places = [
        f"{seat.get('bot')} {seat['score']}" + (f" ({seat['fault']['kind']})" if seat["fault"] else "")
        for seat in sorted(record["seats"], key=lambda seat: seat["rank"])
    ]
    return f"Match {number}: {', '.join(places)}"
