"""Rank any number of bots, or of one bot's settings, with the site's matchmaker and rater.

In bash or zsh, `my-bot@depth={1,2,3}` enters one bot with three values of a parameter.
"""

import argparse
import json
import os
import sys
from collections.abc import Collection
from contextlib import closing
from itertools import islice
from pathlib import Path

from bots.house import house_bots
from botyard.authoring import options
from botyard.authoring.deals import seed_text
from botyard.authoring.entrants import split_params, version_of
from botyard.authoring.interruption import Interruption
from botyard.authoring.league.planning import SETTLED_MATCHES, Planner
from botyard.authoring.league.report import as_json, as_text
from botyard.authoring.league.saving import league_file
from botyard.authoring.league.standings import League, Member
from botyard.authoring.metrics import METRICS, RANK
from botyard.authoring.progress import LiveTable
from botyard.authoring.results import Results
from botyard.errors import UsageError
from engines.english import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    parser.add_argument("bots", metavar="BOT", nargs="+", help="a file, folder, archive or house bot's name")
    parser.add_argument(
        "--matches",
        type=options.whole_number(0),
        metavar="N",
        help=f"how many to play now (default: until each bot has played {SETTLED_MATCHES})",
    )
    options.add_players(parser)
    parser.add_argument(
        "--metric", choices=METRICS, default=RANK.name, help="what to judge by (default: %(default)s)"
    )
    parser.add_argument(
        "--save", type=Path, metavar="FILE", help="keep the matches in this file, and go on from those in it"
    )
    parser.add_argument("--json", action="store_true", help="print the standings as one JSON object")
    options.add_series_options(parser)


def run(args: argparse.Namespace) -> int:
    players, words = options.chosen_players(args), list(dict.fromkeys(args.bots))
    if len(words) < 2:
        raise UsageError("A league needs at least two different bots. A house bot, such as random, will do.")
    if players < 2:
        raise UsageError("A league needs at least two players in a match.")
    if args.save:
        _check_outside_bots(args.save, words, house_bots(args.game))

    with options.series_of(args, words) as series, league_file(args.save) as file:
        names, seed = [os.fsencode(word).decode(errors="replace") for word in words], series.deal.seed
        members = list(map(Member, names, map(version_of, series.entrants)))
        league, results = League(series.deal.game, members, METRICS[args.metric]), Results(names)
        if file:
            file.load(league, series.deal, players)
        saved = results.matches = league.matches  # A fault's match is then numbered as in the file.

        def table() -> str:
            heading = f"{series.deal.game.title}, {counted(league.matches, 'match', 'matches')}"
            if saved:
                heading += f" ({saved} from {args.save})"
            if league.matches > saved:
                heading += f", seed {seed_text(seed)}"
            return as_text(league, heading)

        planner = Planner(league, players)
        planned = islice(planner.matches(seed, until_settled=args.matches is None), args.matches)
        with Interruption(series, planned, args.jobs) as records, closing(LiveTable(table)) as live:
            live.update()
            for record in records:
                if file:
                    file.append(record, members)
                league.add(record)
                planner.note_ratings()
                results.add(record)
                live.update()

    if args.json:
        standings = [as_json(row) for row in league.standings()]
        about = {"matches": league.matches, "played": league.matches - saved, "metric": args.metric}
        print(json.dumps({**about, "seed": seed_text(seed), "standings": standings}))
    else:
        print(table(), *results.faults(), sep="\n\n")
    if args.matches is None and league.matches == saved and not records.happened:
        advice = f"Each bot has played at least {SETTLED_MATCHES} matches. To play more, give --matches."
        print(advice, file=sys.stderr)
    return records.status


def _check_outside_bots(file: Path, words: list[str], house: Collection[str]) -> None:
    folder = Path(os.path.realpath(file)).parent  # Unlike `resolve`, it does not raise for a loop of links.
    for bot, _ in (split_params(word, house) for word in words):
        if bot and bot not in house and folder.is_relative_to(os.path.realpath(bot)):
            raise UsageError(
                f"{file} would be one of the files of the bot {bot!r}, which would then count as a new "
                "version at every run. Save it outside the bot's folder."
            )
