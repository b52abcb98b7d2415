"""The table that measures the house bots counts fairly."""

from engines import Result
from tests.bots.table import Match, play, seat_shares, win_shares


def test_a_shared_first_place_splits_the_win():
    matches = [
        Match([0, 1, 2], [], Result([9, 9, 1], [1, 1, 3]), [], []),
        Match([2, 0, 1], [], Result([1, 9, 5], [3, 1, 2]), [], []),
    ]
    assert win_shares(matches) == [0.75, 0.25, 0]
    assert seat_shares(matches) == [0.25, 0.75, 0]


def test_each_deal_is_rotated_through_the_seats():
    openings = []

    def spy(turn):
        if len(turn.history) == len(turn.events):
            openings.append((turn.seat, turn.history[0]["offer"]))
        return turn.legal[0]

    play("kyoto-protocol", [spy, "random", "random"], matches=6)
    seats, offers = zip(*openings, strict=True)
    assert seats == (0, 1, 2, 0, 1, 2)
    assert offers[0] == offers[1] == offers[2] != offers[3] == offers[4] == offers[5]


def test_a_decision_with_one_option_is_not_asked_and_earns_no_time():
    options = []

    def spy(turn):
        options.append(len(turn.legal))
        return turn.legal[-1]  # plays and flips at once, so it often has nothing but a take

    [match] = play("kyoto-protocol", [spy] * 7, matches=1)
    assert min(options) > 1
    assert len(options) < len(match.moves)
    assert sum(match.clock_ms) == 7 * 2000 + 50 * len(options)
