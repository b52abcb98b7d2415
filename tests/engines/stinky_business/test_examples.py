"""Worked examples: the rulebook's first, then the edges."""

import pytest

from tests.engines.stinky_business.scenes import (
    GAME,
    all_resign,
    give_board,
    give_row,
    of_type,
    play,
    scene,
    sizes,
)

JUNK_DRAW = ("garbage", "garbage", "garbage", "toxic")


def test_littering_keeps_one_card_and_sector_one_is_refilled_to_thirteen():
    state = scene(drawn=("garbage", "garbage", "plastic 3", "bio 2"))
    give_board(state, 0, "bio", 1)
    assert state.legal() == (
        "place bio 2",
        "hold bio 2",
        "landfill garbage",
        "hold plastic 3",
        "landfill plastic 3",
    )
    events = play(state, "place bio 2", "hold bio 1")
    assert [event["count"] for event in of_type(events, "litter")] == [3, 3]
    assert events[-1] == {"type": "refill", "added": 6, "removed": 0, "golden": "golden glass 7"}
    assert len(state.piles[0]) == 13


@pytest.mark.parametrize(
    ("type", "capacity", "multiplier", "cards", "income"),
    [
        ("bio", 1, 1, ("bio 1",), 1),
        ("bio", 1, 1, ("bio 2",), 2),
        ("paper", 2, 3, ("paper 2", "paper 2"), 12),
        ("aluminium", 1, 2, ("golden aluminium 15",), 30),
    ],
)
def test_a_board_pays_its_values_times_its_multiplier_and_is_emptied(
    type, capacity, multiplier, cards, income
):
    state = scene(phase="declare")
    give_board(state, 0, type, capacity, multiplier, cards)
    all_resign(state)
    assert state.money[0] == 15 + 5 + income
    assert state.discards == list(cards)
    board = state.view(0)["players"][0]["boards"][type]
    assert board == {"capacity": capacity, "multiplier": multiplier, "cards": [], "income": 0}


def test_only_a_sectors_first_plant_pays_to_unlock_it():
    state = scene(4, "buy", money=[20] * 4)
    play(state, "buy first plant iii 1", "done", "buy first plant ii 1", "done")
    play(state, "buy first plant i 1", "done", "buy first plant i 2")
    assert [20 - money for money in state.money] == [3, 8, 17, 12]


def test_a_facility_and_a_multiplier_can_be_bought_in_one_turn():
    state = scene(phase="buy")
    give_board(state, 0, "paper", 1)
    play(state, "buy facility paper", "buy multiplier paper")
    paper = state.boards[0][1]
    assert (state.money[0], paper.capacity, paper.multiplier, paper.cards) == (5, 2, 2, ())


def test_rows_recycle_from_the_top_and_return_what_they_do_not_keep():
    state = scene(3, "declare", piles=[(), (), ("bio 1",) * 12])
    for seat, plants in enumerate((2, 2, 1)):
        give_row(state, seat, "III", seat + 1, plants)
        give_board(state, seat, "bio", 1)
    events = all_resign(state)
    for keeps in (["place bio 1", "hold bio 1"], ["place bio 1"], ["hold bio 1"]):
        events += play(state, *keeps)
        left = len(state.piles[2]) + len(state.drawn)
        assert left == (10, 9, 8)[state.seat]
        events += play(state, "done")
    assert [(event["seat"], event["count"]) for event in of_type(events, "recycle")] == [
        (0, 3),
        (1, 3),
        (2, 2),
    ]
    assert len(state.piles[2]) == 8


def test_an_incinerator_facing_one_card_earns_nothing():
    pile = ("glass 5",) * 2 + ("garbage",) * 7
    state = scene(4, "declare", piles=[(), (), pile], incinerators=(3, 0, 1, 2, None), money=[0] * 4)
    events = all_resign(state)
    assert of_type(events, "inspect")[0]["unburnable"] == ["glass 5"] * 2
    assert [(event["seat"], event["income"]) for event in of_type(events, "burn")] == [
        (3, 2),
        (0, 2),
        (1, 2),
        (2, 0),
    ]
    assert state.money == [7, 7, 5, 7]


@pytest.mark.parametrize(("players", "expected"), [(5, (56, 3, 13, 9)), (2, (62, 0, 13, 9))])
def test_the_piles_after_the_first_littering(players, expected):
    state = GAME.new(players, seed=2)
    events = [event.reveal() for event in state.opening()]
    while state.phase == "litter":
        events += play(state, state.passive())
    assert not of_type(events, "redraw")
    assert sizes(state) == expected


def test_a_draw_of_junk_is_discarded_until_something_better_comes():
    state = scene(drawn=("toxic",), deck=JUNK_DRAW + ("garbage",) * 4 + ("bio 1",) + ("garbage",) * 3)
    events = play(state, "landfill toxic")
    assert (len(of_type(events, "redraw")), len(state.discards)) == (2, 8)
    assert state.drawn == ["bio 1", "garbage", "garbage", "garbage"]


def test_a_draw_of_junk_stands_when_both_piles_hold_only_junk():
    state = scene(drawn=("toxic",), deck=JUNK_DRAW + ("garbage",) * 4, discards=("toxic",))
    play(state, "landfill toxic")
    assert state.legal() == ("landfill garbage", "landfill toxic")


def test_with_no_cards_left_a_seat_is_skipped_and_sector_one_stays_short():
    state = scene(phase="declare", round=2, deck=("bio 1", "bio 2"))
    all_resign(state)
    assert (state.seat, state.drawn) == (0, ["bio 1", "bio 2"])
    events = play(state, "hold bio 2")
    assert of_type(events, "draw") == [{"type": "draw", "seat": 1, "count": 0, "cards": []}]
    assert (state.phase, state.piles[0]) == ("declare", ["bio 1", "golden glass 7"])


def test_loading_from_a_full_hand_changes_where_a_drawn_card_may_go():
    state = scene(drawn=("paper 3", "garbage", "garbage", "garbage"), hands=[("glass 5", "paper 2"), ()])
    give_board(state, 0, "paper", 1)
    assert state.legal() == ("landfill garbage", "place paper 3", "load paper 2")
    play(state, "load paper 2")
    assert state.legal() == ("landfill garbage", "hold paper 3")


def test_the_opening_turn_has_twenty_options_and_one_limited_purchase():
    state = scene(phase="buy")
    kinds = [move.removeprefix("buy ").split()[0] for move in state.legal()]
    assert kinds == ["facility"] * 5 + ["first"] * 9 + ["incinerator"] * 5 + ["done"]
    play(state, "buy first plant ii 1")
    assert (state.money[0], state.legal()) == (7, ("buy second plant ii 1", "done"))
    play(state, "buy second plant ii 1")
    assert (state.money[0], state.markers[0], state.legal()) == (2, 10, ("done",))


def test_a_board_with_no_space_left_takes_neither_token():
    state = scene(phase="buy", money=[99, 0])
    give_board(state, 0, "plastic", 2, 3)
    give_board(state, 0, "aluminium", 1, 2)
    tokens = [move for move in state.legal() if move.startswith(("buy facility", "buy multiplier"))]
    assert tokens == ["buy facility bio", "buy facility paper", "buy facility glass"]


def test_sector_one_alone_sets_the_highest_rate():
    pile = ("golden aluminium 12", "golden glass 7", "toxic", "garbage", "garbage", "bio 1", "bio 1")
    state = scene(phase="declare", piles=[(), (), pile], unlocked=(True, False, True))
    state.incinerators = (0, None, 1, None, 0)
    burns = of_type(all_resign(state), "burn")
    assert [(event["seat"], event["income"]) for event in burns] == [(0, 5), (1, 5), (0, 0)]


def test_a_short_pile_gives_what_it_has_and_leaves_nothing_for_those_below():
    state = scene(
        phase="declare", piles=[(), (), ("toxic", "toxic")], incinerators=(1, None, None, None, None)
    )
    give_row(state, 0, "III", 3, 2)
    give_row(state, 1, "III", 4, 2)
    all_resign(state)
    assert state.drawn == ["toxic", "toxic"]
    events = play(state, "landfill toxic", "landfill toxic")
    assert of_type(events, "recycle")[0]["count"] == of_type(events, "burn")[0]["income"] == 0
    assert state.round == 2


def test_a_card_can_wait_in_hand_for_a_higher_multiplier():
    state = scene(phase="load", hands=[("glass 5",), ()], money=[16, 0])
    give_board(state, 0, "glass", 1)
    play(state, "done", "landfill bio 1", "landfill bio 1", "resign", "invest")
    play(state, "buy multiplier glass", "buy multiplier glass", "done", "load glass 5")
    assert state.money[0] == 15


def test_resigning_pays_and_investing_without_money_does_not():
    state = scene(4, "declare", round=6, money=[2] * 4)
    events = play(state, "resign", "invest", "resign", "resign")
    assert [event["seat"] for event in events] == [1, 2, 3, 0]
    assert (state.seat, state.legal()) == (2, ("done",))
    play(state, "done")
    assert (state.round, state.money) == (7, [7, 7, 2, 7])


def test_every_source_of_points_counts_and_a_tie_is_shared():
    state = scene(3, "load", round=10, money=[34, 60, 59], hands=[("golden glass 7",), (), ()])
    for sector, row, plants in (("I", 1, 2), ("III", 1, 2), ("III", 2, 2), ("II", 1, 1)):
        give_row(state, 0, sector, row, plants)
    for type in ("bio", "paper", "plastic", "aluminium"):
        give_board(state, 0, type, 1)
    state.incinerators = (0, None, None, None, None)
    state.landfills[0] = ("toxic", "toxic", "garbage", "garbage", "garbage", "paper 2")
    play(state, "done")
    assert list(state.tally()[0].values()) == [6, 5, 6, 1, 2, -5, -3]
    assert state.result() == ([12, 12, 11], [1, 1, 3])
