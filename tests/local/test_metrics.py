"""The metrics of `compare` and `league`, and how often each sees a difference that is not there."""

import json
from random import Random

import pytest

from arena.stats.least_squares import PlayedDeal, fit_skills
from arena.stats.ranking import for_repeated_looks, too_close_to_call
from arena.stats.rater import Skill
from arena.stats.sequential import Comparison, Verdict
from botyard.authoring.comparing import DealResult, MetricTest, deal_result
from botyard.authoring.metrics import METRICS, RANK, SCORE
from tests.benchmarks.metrics import PAIRS, false_alarms, played_deals
from tests.runner.scripted import KYOTO


def record(*seats):
    return {"seats": [{"score": score, "rank": rank, "fault": fault} for score, rank, fault in seats]}


def test_a_tie_counts_as_half_a_place():
    assert RANK.values(record((9, 1, None), (9, 1, None), (2, 3, None))) == [1.5, 1.5, 0]


def test_a_score_counts_against_the_others_and_a_fault_comes_last():
    assert SCORE.values(record((9, 1, None), (5, 2, None), (1, 3, None))) == [6, 0, -6]
    assert SCORE.values(record((5, 1, None), (50, 2, {"kind": "crash"}))) == [1, -1]


def test_where_the_lowest_score_wins_it_counts_as_the_best():
    assert SCORE.values(record((70, 1, None), (75, 2, None))) == [5, -5]


def test_the_first_deals_set_the_bound_on_scores_and_do_not_count():
    test = MetricTest(SCORE, 4, None)
    for difference, widest_gap in [(-9, 20), (-9, 12), (500, 900)]:
        test.add(DealResult(difference, 5, widest_gap))
    assert (test.comparison.deals, test.comparison.effect, test.comparison.margin) == (1, 20, 1)


@pytest.fixture(scope="module")
def deals():
    return played_deals(KYOTO.slug, 20)


@pytest.mark.parametrize("metric", METRICS.values(), ids=METRICS)
def test_real_deals_with_no_mean_difference_are_called_different_at_most_one_time_in_twenty(deals, metric):
    pool = [deal_result(PAIRS, records, metric) for records in deals]
    assert len({deal.difference for deal in pool}) > 2
    assert false_alarms(metric, pool, runs=60, looks=60) <= 0.05


def test_the_estimate_of_the_deals_needed_is_near_the_deals_taken():
    rng, ratios = Random(1), []
    for _ in range(15):
        comparison, estimates = Comparison(1, bound=20), []
        while comparison.verdict is Verdict.UNDECIDED:
            comparison.add(rng.gauss(1.5, 3))
            estimates.append(comparison.deals_expected)
        ratios.append(estimates[len(estimates) // 2] / comparison.deals)
    assert 0.5 < sorted(ratios)[7] < 2


def simulated_deal(rng, skills):
    lineup = rng.sample(range(len(skills)), 3)
    return PlayedDeal(lineup, [[rng.gauss(skills[bot], 5) for bot in lineup]])


def test_least_squares_finds_the_skills_and_its_sigmas_are_their_errors():
    rng, skills, errors = Random(1), [-3, -1, 0, 0, 4], []
    for _ in range(60):
        first, *_, last = fit_skills([simulated_deal(rng, skills) for _ in range(40)], 5)
        errors.append((last.mu - first.mu - 7) ** 2 / (first.sigma**2 + last.sigma**2))
    assert 0.5 < sum(errors) / len(errors) < 1.3


def test_bots_that_no_chain_of_deals_connects_are_too_close_to_call():
    rng = Random(1)
    deals = [PlayedDeal(pair, [[rng.gauss(9, 1), 0]]) for pair in ([0, 1], [2, 3]) * 20]
    skills = fit_skills(deals, 5)
    assert all(too_close_to_call(skills[0], other) for other in skills[2:])
    assert not too_close_to_call(*fit_skills(deals[::2], 5)[:2])


def test_a_watched_table_calls_equal_bots_different_at_most_one_time_in_twenty():
    def ever_called(rng, widen):
        total = 0
        for matches in range(1, 400):
            total += rng.gauss(0, 1)
            gap = widen(Skill(total / matches, matches**-0.5), matches)
            if not too_close_to_call(gap, Skill(0, 0)):
                return True
        return False

    rng = Random(1)
    assert sum(ever_called(rng, for_repeated_looks) for _ in range(200)) <= 10
    assert sum(ever_called(rng, lambda skill, _: skill) for _ in range(200)) > 40, "two sigmas would not do"


def test_compare_gives_the_effect_in_the_metric_s_own_unit(command):
    words = ("greedy", "random", "--players=2", "--seed=1", "--jobs=1", "--max-matches=18", "--json")
    answer = json.loads(command("compare", KYOTO.slug, *words, "--metric=score")[1])
    assert answer["metric"] == "score"
    assert answer["interval"][0] < answer["effect"] <= answer["interval"][1]
    assert answer["effect"] > 5
