import json
import subprocess
import sys
from math import sqrt
from random import Random
from statistics import NormalDist

import pytest

from arena.stats.fitting import fit
from arena.stats.rater import FEWEST_DRAWS, UNKNOWN


def record(*seats, seed="0"):
    return {
        "seed": seed,
        "seats": [
            {"bot": bot, "entrant": entrant, "rank": rank, "fault": None}
            for entrant, (bot, rank) in enumerate(seats)
        ],
    }


def duels(skills, luck, draw_probability, count):
    rng = Random(1)
    margin = NormalDist(0, sqrt(2) * luck).inv_cdf((1 + draw_probability) / 2)
    for seed in range(count):
        one, other = rng.choices(list(skills), k=2)
        lead = rng.gauss(skills[one], luck) - rng.gauss(skills[other], luck)
        yield record((one, 1 + (lead < -margin)), (other, 1 + (lead > margin)), seed=seed)


@pytest.mark.parametrize(("luck", "draw_probability"), [(6, 0.02), (20, 0.1)])
def test_the_fit_finds_the_luck_and_the_ties_that_made_the_matches(luck, draw_probability):
    skills = {"weak": 25 - UNKNOWN.sigma, "fair": 25, "strong": 25 + UNKNOWN.sigma}
    found = fit(list(duels(skills, luck, draw_probability, 20_000)))
    assert found.beta == pytest.approx(luck, rel=0.06)
    assert found.draw_probability == pytest.approx(draw_probability, rel=0.15)
    assert found.skills == pytest.approx(skills, abs=0.7)


@pytest.mark.parametrize(("dealt", "least", "most"), [(0, 0.9, 1.1), (1, 1.3, 1.7)])
def test_a_match_weighs_more_where_luck_cancels_over_a_rotation(dealt, least, most):
    rng, records = Random(1), []
    for seed in range(2000):
        cards = rng.gauss(0, dealt)
        for side in (1, -1):
            won = 0.3 + side * cards + rng.gauss() > 0
            records.append(record(("a", 2 - won), ("b", 1 + won), seed=seed))
    assert least < fit(records).match_weight < most


def test_a_bot_that_always_wins_gives_a_usable_fit():
    found = fit([record(("a", 1), ("b", 2))] * 500)
    assert 1 < found.beta < 5
    assert found.draw_probability == FEWEST_DRAWS


def test_faulted_seats_are_left_out():
    sound = [record(("a", 1), ("b", 2))] * 30 + [record(("a", 2), ("b", 1))] * 10
    faulted = record(("a", 2), ("b", 1))
    faulted["seats"][0]["fault"] = {"kind": "crash"}
    assert fit(sound + [faulted] * 50) == fit(sound)


@pytest.mark.parametrize(
    ("records", "cause"),
    [([], "two different"), ([record(("a", 1), ("a", 2))], "two"), ([record(("a", 1), ("b", 1))], "equally")],
)
def test_matches_that_cannot_be_fitted_say_why(records, cause):
    with pytest.raises(ValueError, match=cause):
        fit(records)


def test_the_command_prints_the_lines_for_a_game_class():
    def run(text):
        command = [sys.executable, "-m", "arena.stats.fitting"]
        return subprocess.run(command, input=text, capture_output=True, text=True)

    records = [record(("a", 1), ("b", 2))] * 9
    lines = run("\n".join(map(json.dumps, records))).stdout.splitlines()
    assert lines[:2] == [f"beta = {fit(records).beta:.1f}", "draw_probability = 0.001"]
    assert "one match record a line" in run("a table").stderr
