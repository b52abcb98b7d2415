"""Rulings and secrets that no worked example shows."""

import re

import pytest

from engines import ComponentError
from tests.engines.stinky_business.scenes import GAME, all_resign, give_board, give_row, of_type, play, scene


def test_set_up_follows_the_table_size():
    view = GAME.new(3, seed=1).view(None)
    assert [(player["money"], player["markers"]) for player in view["players"]] == [(15, 8), (16, 8), (17, 8)]
    assert [token["supply"] for token in view["tokens"].values()] == [6, 5, 4, 3, 2]
    assert [(s["size"], s["locked"]) for s in view["sectors"].values()] == [
        (0, True),
        (12, True),
        (12, False),
    ]


def test_the_discards_are_shuffled_only_when_a_card_is_needed_golden_ones_too():
    state = scene(drawn=("toxic",), deck=("bio 1",) * 4, discards=("golden glass 7",))
    assert not of_type(play(state, "landfill toxic"), "reshuffle")
    assert of_type(play(state, "hold bio 1"), "reshuffle") == [{"type": "reshuffle", "count": 1}]
    assert state.piles[0].count("golden glass 7") == 2


def test_a_recyclable_card_among_the_discards_is_enough_for_a_redraw():
    state = scene(drawn=("toxic",), deck=("garbage",) * 4, surplus=("bio 2",))
    play(state, "landfill toxic")
    assert "bio 2" in state.drawn


def test_littering_allows_the_landfill_once_board_and_hand_are_full():
    state = scene(drawn=("bio 2",), hands=[("glass 5", "glass 5"), ()])
    give_board(state, 0, "bio", 1, cards=("bio 1",))
    assert state.legal() == ("landfill bio 2",)


def test_recycling_allows_the_landfill_for_any_card_and_equal_cards_give_one_move():
    state = scene(phase="recycle", drawn=("bio 2", "bio 2"), hands=[("bio 1",), ()])
    give_board(state, 0, "bio", 1)
    assert state.legal() == ("place bio 2", "hold bio 2", "landfill bio 2", "load bio 1", "done")


def test_a_seat_is_asked_to_load_even_if_its_cards_fit_nowhere():
    state = scene(phase="declare", hands=[(), ("glass 5",)])
    all_resign(state)
    assert (state.phase, state.seat, state.legal()) == ("load", 1, ("done",))


def test_multipliers_need_an_open_board_and_stop_at_four():
    state = scene(phase="buy", money=[99, 0])
    assert "buy multiplier bio" not in state.legal()
    play(state, "buy facility bio", *["buy multiplier bio"] * 3)
    assert state.legal() == ("done",)


def test_nothing_is_sold_without_a_marker_or_a_token_in_the_supply():
    state = scene(phase="buy", money=[99, 0], markers=[0, 12], supply=(0, 1, 0, 0, 0))
    give_row(state, 0, "III", 1, 1)
    assert state.legal() == ("buy facility paper", "done")


def test_unlocking_sector_two_raises_the_rate_and_sector_one_raises_it_again():
    state = scene(phase="buy", money=[99, 99])
    events = play(state, "buy first plant ii 4", "done", "buy first plant i 3")
    assert [(event["sector"], event["rate"]) for event in of_type(events, "unlock")] == [("II", 3), ("I", 5)]


def test_the_piles_move_along_when_a_round_ends():
    state = scene(phase="declare", piles=[("bio 2",), ("paper 2",), ("toxic",)])
    all_resign(state)
    assert (state.piles, state.discards) == ([[], ["bio 2"], ["paper 2"]], ["toxic"])


def test_a_rival_sees_where_a_card_went_but_not_the_cards_held_or_littered():
    state = scene(drawn=("glass 5", "bio 2", "garbage", "garbage"))
    hold, litter, _ = state.apply("hold glass 5")
    assert (hold.view(1), litter.view(1)) == (
        {"type": "hold", "seat": 0},
        {"type": "litter", "seat": 0, "count": 3},
    )
    assert [state.view(seat)["players"][0]["points"] for seat in (0, 1)] == [1, 3]
    assert (state.view(0)["drawn"], state.view(1)["players"][0]["hand"]) == (None, None)


def test_nobody_sees_the_surplus_that_five_seats_leave():
    state = scene(5, drawn=("bio 2",) * 4)
    play(state, "hold bio 2", *["hold bio 1"] * 4)
    assert (state.view(0)["discard_size"], state.view(0)["discards"]) == (3, {})
    assert sum(state.reveal()["discards"].values()) == 3


def test_hands_are_shown_at_the_end():
    state = scene(phase="load", round=10, hands=[(), ("glass 5",)])
    play(state, "done")
    assert state.view(None)["players"][1]["hand"] == ["glass 5"]


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        (
            "rounds = 10",
            "rounds = 9",
            "game.rounds is 9, but must equal the number of golden cards, which is 10.",
        ),
        ('"bio",       value = 2', '"bio", value = 1', "deck.cards[2] lists bio 1 a second time."),
        ("golden = false, count = 5", "golden = true, count = 5", "deck.cards[12].golden must be false"),
        (
            "[3, 6], [4, 6]",
            "[3, 2], [4, 6]",
            "sectors.I.rows[2][2] must be a whole number from 3 to 12, not 2.",
        ),
        ("unlock = 0", "unlock = 1", "sectors.III.unlock must be 0, not 1."),
    ],
)
def test_a_set_that_contradicts_itself_is_refused_by_name(right, wrong, message):
    text = (GAME.folder / "components.toml").read_text()
    with pytest.raises(ComponentError, match=re.escape(message)):
        GAME.read_components(text.replace(right, wrong).encode())
