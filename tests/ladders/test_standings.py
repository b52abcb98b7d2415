import pytest

from arena.ladders.standings import standing_of, standings
from tests.ladders.league import entered


@pytest.fixture
def field(cup):
    """Two leaders too close to call, a lucky newcomer, and the house bots far behind."""
    entered(cup, "Alpha", "beta", "lucky")
    cup.ratings.update(mu=0, sigma=1)
    for name, mu, sigma, matches in ("Alpha", 39, 1, 90), ("beta", 40, 1, 80), ("lucky", 45, 8, 2):
        cup.ratings.filter(submission__bot__name=name).update(mu=mu, sigma=sigma, matches=matches)
    return cup


def names(page):
    return [(row.rank, row.rating.submission.bot.name) for row in page.rows]


def test_bots_are_ranked_by_what_they_have_surely_reached_with_their_plausible_ranks(field):
    page = standings(field, limit=3)
    assert (names(page), page.total) == ([(1, "beta"), (2, "Alpha"), (3, "lucky")], 6)
    assert [row[1:4] for row in page.rows] == [(1, 3, True), (1, 3, True), (1, 3, False)]
    assert standings(field, offset=5).rows[0][:4] == (6, 4, 6, False)
    assert standings(field, offset=99).rows == []


def test_searching_and_sorting_keep_each_bots_rank(field):
    assert names(standings(field, search=" OWNER-", sort="bot")) == [(2, "Alpha"), (1, "beta"), (3, "lucky")]
    assert names(standings(field, search="owner", sort="-matches", limit=1)) == [(3, "lucky")]
    assert names(standings(field, search="alp", sort="no such column")) == [(2, "Alpha")]
    assert standing_of(field, field.entries.get(bot__name="lucky").bot_id).rank == 3
    assert standing_of(field, 0) is None


def test_a_whole_leaderboard_takes_two_queries(field, django_assert_num_queries):
    with django_assert_num_queries(2):
        rows = [row.as_json() | {"trend": row.trend} for row in standings(field).rows]
    expected = {"rank": 1, "bot": "beta", "owner": "owner-beta", "mu": 40, "matches": 80, "trend": [40]}
    assert rows[0].items() >= expected.items()
