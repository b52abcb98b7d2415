"""The worked examples of the rules. Counts are (coal, oil, gas, wood, uranium)."""

import pytest

from engines import GAMES, IllegalMove
from engines.kyoto_protocol.cards import NOTHING
from tests.engines.playouts import decisions

GAME = GAMES["kyoto-protocol"]


def position(players=4, round=1, seat=0, deck=10, offer=(1, 1, 1, 0, 0), turns_left=None, **by_seat):
    """A table with `deck` cards left to draw. `hands`, `up` and `down` list the first few seats."""
    state = GAME.new(players, seed=1)
    state.round, state.seat, state.offer, state.turns_left = round, seat, offer, turns_left
    state.drawn = len(state.decks[round - 1]) - deck
    for place, counts in by_seat.items():
        getattr(state, place)[: len(counts)] = counts
    return state


def after_round(round, players, **by_seat):
    """The table once that round has ended, on a last turn that only takes a card."""
    state = position(players, round, deck=0, turns_left=1, **by_seat)
    state.apply("take coal")
    return state


def penalties(state):
    return [p["shortfall_penalties"] + p["pollution_penalties"] for p in state.view(None)["players"]]


def take(state, rng=None):
    return next(move for move in state.legal() if move.startswith("take"))


def test_1_a_one_fuel_offer_leaves_taking_playing_and_flipping():
    state = position(offer=(0, 0, 3, 0, 0), hands=[(3, 2, 0, 0, 0)], up=[(0, 3, 0, 0, 0)])
    assert state.legal() == (
        "take gas",
        *("play 1 coal", "play 2 coal", "play 3 coal", "play 1 oil", "play 2 oil"),
        *("flip oil", "flip oil oil"),
    )
    state.apply("play 2 oil")
    assert (state.hands[0], state.up[0]) == ((3, 0, 0, 0, 0), (0, 5, 0, 0, 0))


def test_2_flipped_cards_stop_producing_but_still_score():
    state = position(up=[(0, 5, 0, 0, 2)])
    state.apply("flip oil oil")
    assert (state.up[0], state.down[0]) == ((0, 3, 0, 0, 2), (0, 2, 0, 0, 0))
    assert state.view(None)["players"][0]["production"] == 5
    assert sum(state.tally()[0].values()) == 7
    assert state.seat == 1


def test_3_each_card_short_of_the_goal_is_a_penalty():
    assert after_round(2, players=4, up=[(2, 2, 2, 2, 2)]).shortfall[0] == 2


@pytest.mark.parametrize(("round", "fine"), [(1, 0), (2, 2), (3, 4)])
def test_4_the_leader_in_coal_pays_that_rounds_fine(round, fine):
    state = after_round(round, players=4, up=[(5, 0, 0, 0, 0), (4, 0, 0, 0, 0)])
    assert state.pollution == [fine, 0, 0, 0]


def test_5_a_flip_dodges_a_fine():
    up = [(7, 6, 3, 0, 0), (5, 5, 0, 2, 4), (2, 0, 5, 6, 1)]
    state = after_round(2, players=3, up=up, down=[NOTHING, (0, 1, 0, 0, 0)])
    assert (state.shortfall, state.pollution) == ([0, 0, 2], [4, 1, 3])


def test_6_the_score_is_played_cards_less_penalties():
    up = [(4, 4, 4, 4, 4), (5, 5, 5, 5, 5)]
    state = after_round(3, players=4, up=up, down=[(4, 0, 0, 0, 0)], shortfall=[3], pollution=[2])
    assert state.result().scores[0] == 19


def test_7_tied_leaders_each_pay_in_full():
    up = [(7, 6, 3, 0, 0), (5, 6, 0, 2, 4), (2, 0, 5, 6, 1)]
    assert penalties(after_round(2, players=3, up=up)) == [4, 3, 5]


def test_8_one_card_can_lead_and_an_unplayed_fuel_fines_nobody():
    state = after_round(3, players=2, up=[(9, 9, 0, 0, 0), (9, 0, 0, 0, 1)])
    assert (state.shortfall, state.pollution) == ([0, 8], [7, 6])


def test_9_flipped_cards_do_not_count_towards_the_goal():
    state = after_round(1, players=4, up=[(6, 0, 0, 0, 0), (0, 4, 0, 0, 0)], down=[NOTHING, (0, 2, 0, 0, 0)])
    assert penalties(state)[:2] == [0, 2]


@pytest.mark.parametrize("move", ["take coal", "draw"])
def test_10_whoever_empties_the_deck_takes_the_last_turn(move):
    state = position(seat=2, deck=1, hands=[(1, 0, 0, 0, 0)] * 4)
    state.apply(move)
    assert sum(state.offer) == 3
    closing_seats = []
    while state.round == 1:
        closing_seats.append(state.seat)
        assert "draw" not in state.legal()
        state.apply("play 1 coal")
    assert (closing_seats, state.seat) == ([3, 0, 1, 2], 3)


def test_11_the_closing_lap_has_no_refill():
    state = position(seat=2, deck=1)
    state.apply("take gas")
    for _ in range(3):
        state.apply(take(state))
    assert (state.seat, state.legal()) == (2, ("play 1 gas",))


def test_12_flipping_is_compulsory_and_passing_the_last_resort():
    state = position(deck=0, turns_left=1, offer=NOTHING, up=[(2, 0, 0, 1, 0)])
    assert state.legal() == ("flip coal", "flip wood", "flip coal coal", "flip coal wood")
    with pytest.raises(IllegalMove):
        state.apply("pass")

    state = position(deck=0, turns_left=1, offer=NOTHING)
    assert state.legal() == ("pass",)
    state.apply("pass")
    assert (state.round, state.seat) == (2, 1)


def test_13_equal_cards_are_one_move_and_three_of_them_forbid_drawing():
    assert position(offer=(2, 0, 0, 1, 0)).legal() == ("take coal", "take wood", "draw")
    assert position(offer=(3, 0, 0, 0, 0)).legal() == ("take coal",)


def test_14_three_takers_play_a_first_round_of_37_turns():
    state, turns = GAME.new(3, seed=14), 0
    while state.round == 1:
        state.apply(take(state))
        turns += 1
    assert turns == 37
    assert [sum(hand) for hand in state.hands] == [13, 12, 12]
    assert (penalties(state), state.seat) == ([8, 8, 8], 1)


def test_15_two_takers_tie_and_the_later_seat_wins():
    state = GAME.new(2, seed=15)
    rounds = [state.round for _ in decisions(state, 0, take)]
    assert [rounds.count(round) for round in (1, 2, 3)] == [18, 17, 17]
    assert (sum(state.gone), 110 - sum(map(sum, state.hands))) == (3, 58)
    assert state.result() == ([-36, -36], [2, 1])


def test_16_the_tie_break_orders_every_place():
    missed_goal = 18
    down = [(score + missed_goal, 0, 0, 0, 0) for score in (17, 15, 17, 15)]
    assert after_round(3, players=4, down=down).result() == ([17, 15, 17, 15], [2, 4, 1, 3])


def test_17_two_of_every_fuel_allow_twenty_flips():
    flips = [move.split()[1:] for move in position(up=[(2, 3, 2, 9, 2)]).legal() if move.startswith("flip")]
    kinds = [(len(fuels), len(set(fuels))) for fuels in flips]
    assert (len(kinds), kinds.count((1, 1)), kinds.count((2, 1)), kinds.count((2, 2))) == (20, 5, 5, 10)


def test_the_example_on_the_rules_page_scores_12():
    up = [(9, 0, 7, 0, 0), (10, 0, 6, 0, 0)]
    assert after_round(3, players=4, up=up, down=[(2, 0, 0, 0, 0)], shortfall=[1]).result().scores[0] == 12


@pytest.mark.parametrize(
    ("players", "goals"),
    {2: [6, 12, 18], 3: [8, 16, 24], 4: [6, 12, 18], 5: [5, 10, 15], 6: [4, 8, 12], 7: [3, 7, 10]}.items(),
)
def test_the_goals_are_the_rulebooks(players, goals):
    assert [after_round(round, players).shortfall[0] for round in (1, 2, 3)] == goals


def test_the_fines_are_the_rulebooks():
    one_fuel_each = [tuple(int(fuel == seat) for fuel in range(5)) for seat in range(5)]
    fines = [after_round(round, players=5, up=one_fuel_each).pollution for round in (1, 2, 3)]
    assert fines == [[0, 0, 0, 0, 0], [2, 2, 1, 2, 1], [4, 3, 3, 2, 2]]
