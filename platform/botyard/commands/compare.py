"""Find out whether a new version of a bot is better than the old one.

Both play the same deals, in every seat, against the same opponents, until the answer is known.
"""

import argparse
import json
from contextlib import closing
from statistics import fmean

from arena.stats.sequential import MARGIN, Comparison, Verdict
from botyard.authoring import options
from botyard.authoring.deals import seed_text
from botyard.authoring.pairs import NEW, OLD, Pairs
from botyard.authoring.progress import progress
from botyard.authoring.results import Results, Totals
from botyard.errors import UsageError
from engines import GAMES, Json

SENTENCES = {
    "better": "NEW is better than OLD.",
    "worse": "NEW is worse than OLD.",
    "no_difference": "There is no difference that matters: any is smaller than {margin:g} points.",
    "undecided": "Undecided after {matches} matches. Allow more with --max-matches.",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    parser.add_argument("new", metavar="NEW", help="a file, folder, archive or house bot's name")
    parser.add_argument("old", metavar="OLD", help="likewise")
    parser.add_argument(
        "--opponents", metavar="BOT", nargs="+", default=[], help="who fills the other seats (default: OLD)"
    )
    parser.add_argument("--players", type=int, metavar="N", help="players in a match (default: the ladder's)")
    parser.add_argument(
        "--max-matches",
        type=options.whole_number(1),
        default=10_000,
        metavar="N",
        help="default: %(default)s",
    )
    parser.add_argument(
        "--margin",
        type=float,
        default=MARGIN,
        metavar="SHARE",
        help="a difference in win share too small to matter (default: %(default)s)",
    )
    parser.add_argument("--json", action="store_true", help="print the answer as one JSON object")
    options.add_series_options(parser)


def run(args: argparse.Namespace) -> int:
    game = GAMES[args.game]
    players = game.usual_players if args.players is None else args.players
    options.check_table_size(game, players)
    if not 0 < args.margin < 1:
        raise UsageError(
            f"--margin is a share between 0 and 1, such as 0.05 for 5 points, not {args.margin:g}."
        )
    pairs = Pairs(players, range(2, 2 + len(args.opponents)) or [OLD])
    if args.max_matches < (least := len(pairs.matches_of(0))):
        raise UsageError(f"--max-matches must allow one deal, which takes {least} matches.")

    comparison, shares = Comparison(args.margin), []
    with options.series_of(args, [args.new, args.old, *args.opponents]) as series:
        new, old, *others = (entrant.name for entrant in series.entrants)
        results = Results([f"NEW ({new})", f"OLD ({old})", *others])
        planned = pairs.matches(series.deal.seed, args.max_matches)
        with closing(series.play(planned, args.jobs)) as records, progress(records, args.max_matches) as bar:
            deal = []
            for record in bar:
                results.add(record)
                deal.append(record)
                if pair := pairs.win_shares(deal):
                    deal.clear()
                    shares.append(pair)
                    comparison.add(pair[NEW] - pair[OLD])
                    bar.set_postfix_str(_effect(comparison.effect, *comparison.interval), refresh=False)
                    if comparison.verdict is not Verdict.UNDECIDED:
                        break

    new_share, old_share = map(fmean, zip(*shares, strict=True))
    answer = {
        "verdict": comparison.verdict.value,
        "matches": results.matches,
        "deals": comparison.deals,
        "effect": comparison.effect,
        "interval": comparison.interval,
        "margin": comparison.margin,
        "pairing_gain": _pairing_gain(comparison, results.matches, new_share, old_share),
        "seed": seed_text(series.deal.seed),
        "new": _about(results.totals[NEW], new_share),
        "old": _about(results.totals[OLD], old_share),
    }
    print(json.dumps(answer) if args.json else "\n\n".join([_in_words(answer), *results.faults()]))
    return 0


def _about(totals: Totals, win_share: float) -> Json:
    return {
        "bot": totals.name,
        "win_share": win_share,
        "faults": totals.faults,
        "lowest_time_left_ms": totals.lowest_ms,
        "peak_memory_kib": totals.peak_kib,
    }


def _pairing_gain(comparison: Comparison, matches: int, new: float, old: float) -> float | None:
    """Estimates how many times more matches the same certainty would take if no deal were shared."""
    paired = comparison.variance * matches / comparison.deals
    return 2 * (new * (1 - new) + old * (1 - old)) / paired if paired > 1e-9 else None


def _effect(effect: float, low: float, high: float) -> str:
    return f"{effect * 100:+.1f} points of win share ({low * 100:+.1f} to {high * 100:+.1f})"


def _in_words(answer: Json) -> str:
    lines = [
        SENTENCES[answer["verdict"]].format(margin=answer["margin"] * 100, matches=answer["matches"]),
        f"NEW minus OLD: {_effect(answer['effect'], *answer['interval'])}, with 95% confidence.",
        f"From {answer['matches']} matches on {answer['deals']} deals, seed {answer['seed']}.",
        "",
    ]
    for bot in (answer["new"], answer["old"]):
        lines.append(
            f"{bot['bot']} won {bot['win_share']:.1%}. Faults: {bot['faults']}. Least time left: "
            f"{bot['lowest_time_left_ms']} ms. Peak memory: {bot['peak_memory_kib'] / 1024:.0f} MiB."
        )
    if answer["new"]["win_share"] == answer["old"]["win_share"] in (0, 1):
        lines += ["", "The opponents were too strong or too weak to tell them apart. Try other --opponents."]
    return "\n".join(lines)
