"""What every game's house bots must do. An illegal move fails a test by raising IllegalMove."""

from dataclasses import replace
from functools import cache

import pytest

from bots.house import house_bots
from engines import GAMES
from tests.bots.table import chooser, play, win_shares

pytestmark = pytest.mark.parametrize("slug", GAMES)


@cache
def mixed_match(slug, players):
    return play(slug, ["expert", "greedy", *["random"] * (players - 2)], matches=1, seed=1)[0]


def test_every_game_has_its_three_house_bots(slug):
    assert set(house_bots(slug)) == {"random", "greedy", "expert"}


@pytest.mark.parametrize("table", [min, max])
def test_they_play_legally_and_in_time_at_the_smallest_and_the_largest_table(slug, table):
    match = mixed_match(slug, table(GAMES[slug].players))
    assert all(used < given for used, given in zip(match.cpu_ms, match.clock_ms, strict=True))


def test_expert_repeats_its_moves_whatever_the_clock_says(slug):
    def hurried(turn):
        return chooser(slug, "expert")(replace(turn, time_ms=1))

    players = max(GAMES[slug].players)
    [again] = play(slug, [hurried, "greedy", *["random"] * (players - 2)], matches=1, seed=1)
    assert again.moves == mixed_match(slug, players).moves


def test_greedy_clearly_beats_random(slug):
    assert win_shares(play(slug, ["greedy", "random", "random", "random"], matches=16))[0] >= 0.7
