import json

import pytest

from botyard.authoring.pairs import NEW, OLD, Pairs
from tests.local.commands import botyard, output_of
from tests.runner.scripted import KYOTO, source


def compare(*words):
    return json.loads(output_of("compare", KYOTO.slug, *words, "--seed", 1, "--json"))


@pytest.mark.parametrize("opponents", [[2], [2, 3], [2, 3, 4, 5, 6], [OLD, 2]])
def test_both_bots_take_every_seat_against_the_same_opponents(opponents):
    tables = [match.seating for match in Pairs(4, opponents, range(7)).matches_of(9)]
    with_new = [seating for seating in tables if NEW in seating]
    assert [seating.index(NEW) for seating in with_new] == [0, 1, 2, 3]
    assert {tuple(OLD if e == NEW else e for e in seating) for seating in with_new} == set(tables) - set(
        with_new
    )


def test_a_far_better_bot_is_known_after_a_few_deals():
    answer = compare("greedy", "random")
    assert (answer["verdict"], answer["margin"], answer["matches"]) == ("better", 0.05, 5 * answer["deals"])
    assert 0 < answer["interval"][0] < answer["effect"] < answer["interval"][1]
    assert answer["effect"] == pytest.approx(answer["new"]["win_share"] - 0.25)
    assert answer["matches"] <= 50
    assert answer["new"]["lowest_time_left_ms"] > 1000 < answer["old"]["peak_memory_kib"]


def test_a_bot_against_itself_differs_by_exactly_nothing():
    answer = compare("greedy", "greedy", "--players", 2, "--opponents", "random", "--margin", 0.5)
    assert (answer["verdict"], answer["effect"]) == ("no_difference", 0)
    assert -0.5 <= answer["interval"][0] < answer["interval"][1] <= 0.5


def test_it_keeps_to_max_matches_and_then_is_undecided():
    answer = compare("random", "greedy", "--max-matches", 12)
    assert (answer["verdict"], answer["matches"]) == ("undecided", 10)


def test_the_plain_words_give_the_verdict_and_explain_a_fault(tmp_path):
    (tmp_path / "shaky.py").write_text(source(turn="1 / 0"))
    words = output_of("compare", KYOTO.slug, tmp_path / "shaky.py", "random", "--players", 2)
    assert words.startswith("NEW is worse than OLD.\nNEW minus OLD: -50.0 points of win share (")
    assert "ZeroDivisionError" in words


@pytest.mark.parametrize(
    "words", [["--players", 9], ["--margin", 5], ["--margin", "nan"], ["--max-matches", 3]]
)
def test_wrong_usage_exits_with_2(words):
    assert botyard("compare", KYOTO.slug, "greedy", "random", *words).returncode == 2
