"""A knockout's pages say why one of two entrants with equal points is ahead."""

import pytest

from arena.stats.points import POINT, Tally, tie_break
from arena.tournaments.scheduling import advance_tournaments
from tests.cast import finish_next
from tests.tournaments.event import field, hold, play_out

pytestmark = pytest.mark.usefixtures("house_bots")


def seat_order_decides(match):
    """Each entrant has each seat once, so all end level on points. Later uploads score more."""
    seats = [
        {"score": 10 + seat.submission_id, "rank": seat.number + 1, "fault": None, "log": ""}
        for seat in match.seats.all()
    ]
    return {"seats": seats, "moves": []}


def test_the_bracket_and_the_tables_page_name_the_step_that_decided(client):
    first, second = field(2)
    url = hold([first, second], "knockout").get_absolute_url()
    advance_tournaments()
    assert "Tie-break:" not in client.get(url).text
    while finish_next(seat_order_decides):
        advance_tournaments()
    said = f"Tie-break: b2 is ahead of b1 on a higher mean score, {10 + second.pk} against {10 + first.pk}."
    for path in (url, f"{url}rounds/1/tables/1/"):
        assert said in client.get(path).text


def test_a_tie_for_the_best_of_the_rest_is_explained_and_a_win_on_points_is_not(client):
    tournament = hold(field(6), "knockout", seats=3)
    play_out(tournament)
    url = tournament.get_absolute_url()
    assert "is ahead of" not in (page := client.get(url).text)
    assert page.count("Tie-break: b4 is the best of the rest, ahead of b3 on a higher mean score") == 2


@pytest.mark.parametrize(
    ("ahead", "behind", "said"),
    [
        (Tally(wins=2 * POINT, faults=3), Tally(wins=POINT), "more wins, 2 against 1"),
        (Tally(score=1, matches=1), Tally(score=9, matches=1, faults=1), "fewer faults, 0 against 1"),
        (Tally(score=1001, matches=1000), Tally(score=1, matches=1), "a higher mean score, 1.001 against 1"),
    ],
)
def test_the_reason_follows_the_order_of_merit(ahead, behind, said):
    assert ahead.merit() < behind.merit()
    assert tie_break(ahead, behind) == said
