"""Find out whether a new version of a bot is better than the old one.

Both play the same deals, in every seat, against the same opponents, until the answer is known.
"""

import argparse
import json
import sys
from dataclasses import replace
from math import inf
from statistics import fmean

from arena.stats.sequential import Comparison, Verdict
from botyard.authoring import options
from botyard.authoring.comparing import PILOT_MATCHES, MetricTest, deal_result
from botyard.authoring.deals import seed_text
from botyard.authoring.entrants import version_of
from botyard.authoring.interruption import Interruption
from botyard.authoring.metrics import METRICS, WIN, Metric
from botyard.authoring.pairs import NEW, OLD, Pairs
from botyard.authoring.progress import progress
from botyard.authoring.results import Results, Totals
from botyard.errors import CommandError, UsageError
from engines import Json

SENTENCES = {
    "better": "NEW is better than OLD.",
    "worse": "NEW is worse than OLD.",
    "no_difference": "There is no difference that matters: any is smaller than {margin:.3g} {unit}.",
    "undecided": "Undecided after {matches} matches.",
}
DEALS_BEFORE_AN_ESTIMATE = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_game(parser)
    parser.add_argument("new", metavar="NEW", help="a file, folder, archive or house bot's name")
    parser.add_argument("old", metavar="OLD", help="likewise")
    parser.add_argument(
        "--opponents", metavar="BOT", nargs="+", default=[], help="who fills the other seats (default: OLD)"
    )
    options.add_players(parser)
    parser.add_argument(
        "--metric", choices=METRICS, default=WIN.name, help="what to judge by (default: %(default)s)"
    )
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
        metavar="X",
        help="a difference too small to matter (default: 5%% of the metric's range, so 0.05 of win share)",
    )
    parser.add_argument("--json", action="store_true", help="print the answer as one JSON object")
    options.add_series_options(parser)


def run(args: argparse.Namespace) -> int:
    players, metric = options.chosen_players(args), METRICS[args.metric]
    _check_margin(args.margin, metric, players)
    test, shares = MetricTest(metric, players, args.margin), []
    with options.series_of(args, [args.new, args.old, *args.opponents]) as series:
        versions = list(map(version_of, series.entrants))
        pairs = Pairs(players, range(2, len(versions)) or [OLD], versions)
        if args.max_matches < (least := len(pairs.matches_of(series.deal.seed))):
            raise UsageError(f"--max-matches must allow one deal, which takes {least} matches.")
        new, old, *others = (entrant.name for entrant in series.entrants)
        results = Results([f"NEW ({new})", f"OLD ({old})", *others])
        planned = pairs.matches(series.deal.seed, args.max_matches)
        with Interruption(series, planned, args.jobs) as records, progress(records, None) as bar:
            deal = []
            for record in bar:
                results.add(record)
                deal.append(record)
                if not pairs.is_whole(deal):
                    continue
                shares.append(pairs.means(deal, WIN.values))
                test.add(deal_result(pairs, deal, metric))
                deal.clear()
                if test.verdict is not Verdict.UNDECIDED:
                    break
                if so_far := test.comparison:
                    bar.set_postfix_str(_effect(metric, so_far.effect, *so_far.interval), refresh=False)
                    bar.total = _matches_expected(so_far, results.matches, len(shares), args.max_matches)

    if not shares or (records.happened and not test.comparison):
        print("Too few matches have finished to give a result.", file=sys.stderr)
        return records.status
    if not test.comparison:
        raise CommandError(
            f"There is no answer yet: the first {PILOT_MATCHES} matches only measure how scores spread."
        )
    comparison, (new_share, old_share) = test.comparison, map(fmean, zip(*shares, strict=True))
    # If the two are one version, OLD's matches are NEW's, and were played only once.
    old_totals = replace(results.totals[NEW if versions[NEW] == versions[OLD] else OLD], name=f"OLD ({old})")
    answer = {
        "verdict": comparison.verdict.value,
        "metric": metric.name,
        "matches": results.matches,
        "deals": len(shares),
        "effect": comparison.effect,
        "interval": comparison.interval,
        "margin": comparison.margin,
        "pairing_gain": _pairing_gain(comparison, results.matches, new_share, old_share)
        if metric is WIN
        else None,
        "seed": seed_text(series.deal.seed),
        "new": _about(results.totals[NEW], new_share),
        "old": _about(old_totals, old_share),
    }
    words = _in_words(answer, metric, records.happened)
    print(json.dumps(answer) if args.json else "\n\n".join([words, *results.faults()]))
    return records.status


def _check_margin(margin: float | None, metric: Metric, players: int) -> None:
    most = metric.bound(players) if metric.bound else inf
    if margin is None or 0 < margin < most:
        return
    if metric is WIN:
        raise UsageError(f"--margin is a share between 0 and 1, such as 0.05 for 5 points, not {margin:g}.")
    below = f" and below {most:g}" if metric.bound else ""
    raise UsageError(f"--margin is in {metric.unit}, above 0{below}, not {margin:g}.")


def _matches_expected(comparison: Comparison, matches: int, deals: int, most: int) -> int | None:
    """The total for the progress bar, which shows no time left while this is None."""
    if comparison.deals < DEALS_BEFORE_AN_ESTIMATE:
        return None
    return min(most, matches + (comparison.deals_expected - comparison.deals) * matches // deals)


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


def _effect(metric: Metric, effect: float, low: float, high: float) -> str:
    return f"{metric.shown(effect)} {metric.unit} ({metric.shown(low)} to {metric.shown(high)})"


def _in_words(answer: Json, metric: Metric, interrupted: bool) -> str:
    margin = answer["margin"] * metric.shown_times
    verdict = SENTENCES[answer["verdict"]].format(margin=margin, unit=metric.unit, matches=answer["matches"])
    if answer["verdict"] == Verdict.UNDECIDED and not interrupted:
        verdict += " Allow more with --max-matches."
    lines = [
        verdict,
        f"NEW minus OLD: {_effect(metric, answer['effect'], *answer['interval'])}, with 95% confidence.",
        f"From {answer['matches']} matches on {answer['deals']} deals, seed {answer['seed']}.",
        "",
    ]
    for bot in (answer["new"], answer["old"]):
        lines.append(
            f"{bot['bot']} won {bot['win_share']:.1%}. Faults: {bot['faults']}. Least time left: "
            f"{bot['lowest_time_left_ms']} ms. Peak memory: {bot['peak_memory_kib'] / 1024:.0f} MiB."
        )
    if metric is WIN and answer["new"]["win_share"] == answer["old"]["win_share"] in (0, 1):
        lines += ["", "The opponents were too strong or too weak to tell them apart. Try other --opponents."]
    return "\n".join(lines)
