"""The sequential test, on simulated deals. Its verdict is read after every one, as `compare` reads it."""

from random import Random

import pytest

from arena.stats.sequential import Comparison, Verdict


def tables(rng, new, old, seats=4):
    return sum((rng.random() < new) - (rng.random() < old) for _ in range(seats)) / seats


def run(difference, most_deals, margin=0.05):
    comparison = Comparison(margin)
    while comparison.verdict is Verdict.UNDECIDED and comparison.deals < most_deals:
        comparison.add(difference())
    return comparison


EQUAL_BOTS = {
    "independent luck": lambda rng: tables(rng, 0.25, 0.25),
    "against copies of OLD": lambda rng: tables(rng, 0.25, 0) - 0.25,
    "often a little better, rarely far worse": lambda rng: -0.95 if rng.random() < 0.05 else 0.05,
}


def false_alarms(kind, runs, most_deals):
    rng = Random(kind)
    verdicts = [run(lambda: EQUAL_BOTS[kind](rng), most_deals).verdict for _ in range(runs)]
    return sum(verdict in (Verdict.BETTER, Verdict.WORSE) for verdict in verdicts) / runs


@pytest.mark.parametrize("kind", EQUAL_BOTS)
def test_equal_bots_are_called_different_at_most_one_time_in_twenty(kind):
    assert false_alarms(kind, runs=200, most_deals=120) <= 0.05


@pytest.mark.parametrize(("new", "old", "verdict"), [(0.4, 0.25, "better"), (0.25, 0.4, "worse")])
def test_a_real_difference_is_found_early_and_its_interval_holds_it(new, old, verdict):
    rng = Random(1)
    ended = [run(lambda: tables(rng, new, old), 1000) for _ in range(40)]
    assert {comparison.verdict for comparison in ended} == {verdict}
    assert sorted(comparison.deals for comparison in ended)[20] < 80
    assert sum(c.interval[0] <= new - old <= c.interval[1] for c in ended) >= 38


def test_bots_that_play_alike_have_no_difference_within_the_margin():
    comparison = run(lambda: 0, 1000)
    assert (comparison.verdict, comparison.effect) == ("no_difference", 0)
    assert -0.05 <= comparison.interval[0] < 0 < comparison.interval[1] <= 0.05


def test_before_any_deal_every_effect_is_plausible():
    assert Comparison().interval == pytest.approx((-1, 1), abs=0.002)


if __name__ == "__main__":
    for name in EQUAL_BOTS:
        print(f"{name}: {false_alarms(name, runs=1000, most_deals=2000):.1%}")
