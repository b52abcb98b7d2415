"""The rulings and corners that no worked example reaches."""

import pytest

from tests.engines.industrial_waste.positions import GAME, PLENTY, cards, dealt, play, position, types, values
from tests.engines.industrial_waste.probes import POLICIES
from tests.engines.playouts import decisions

WAIT = "discard bribery"
NINE = "order order order growth growth growth recycle recycle recycle"
BRIBER = {"waste": 9, "growth": 16, "saved": "bribery"}


@pytest.mark.parametrize("players", GAME.players)
def test_set_up_deals_a_column_more_than_there_are_players(players):
    view = GAME.new(players, 1).view(0)
    assert [len(column) for column in view["columns"]] == [3] * (players + 1)
    assert (view["supply"], view["phase"], view["to_move"]) == (50 - 5 * players, "draft", 0)
    assert [player["score"] for player in view["players"]] == [14 + 3 + 7] * players


def test_the_draft_goes_round_from_the_starter_and_discards_the_last_column():
    state, _ = dealt("order order order hiring " + "growth " * 4 + "recycle " * 4, players=3, round=3)
    seats = [event["seat"] for event in play(state, "pick 0", "pick 2")]
    assert (seats, state.seat, state.legal()) == ([2, 0], 1, ("pick 1", "pick 3"))
    play(state, "pick 1")
    assert (state.phase, state.seat, tuple(state.discards)) == ("actions", 2, cards("hiring growth recycle"))


def test_an_empty_deck_is_rebuilt_only_when_a_card_is_needed():
    state, events = dealt(NINE, discards=cards("hiring"))
    assert (types(events), state.deck, state.discards) == (["round_start", "deal"], (), ["hiring"])


def test_a_reshuffle_during_the_deal_leaves_the_accident_out():
    state, events = dealt("order order accident", discards=cards(f"{NINE} hiring hiring hiring") * 2)
    assert types(events) == ["round_start", "deal", "accident", "reshuffle", "deal"]
    assert events[3] == {"type": "reshuffle", "size": 24, "accident": False}
    assert state.accident_aside
    assert "accident" not in state.deck


def test_the_accident_and_the_discards_return_to_the_deck_when_the_round_closes():
    state = position(
        {"hand": "bribery"}, {"hand": ""}, accident_aside=True, deck=cards(PLENTY), discards=cards(NINE)
    )
    events = play(state, WAIT)
    assert types(events)[:4] == ["discard", "costs", "reshuffle", "round_start"]
    drawn = [
        card for event in events if event["type"] == "deal" for card in event["cards"] + event["repeats"]
    ]
    drawn += ["accident"] * types(events).count("accident")
    assert sorted([*drawn, *state.deck]) == sorted(cards(f"{PLENTY} {NINE} bribery accident"))


def test_bribes_are_asked_clockwise_from_the_starter_in_the_middle_of_a_deal():
    state, _ = dealt(f"hiring accident {PLENTY}", BRIBER, {"waste": 13}, BRIBER, round=3)
    assert (state.seat, state.view(2)["columns"]) == (2, [["hiring"], [], [], []])
    assert types(play(state, "decline")) == ["decline", "fine"]
    assert (state.seat, values(state, 2, "growth", "cash", "saved")) == (0, (15, 10, "bribery"))
    assert state.cash[1] == 15
    assert types(play(state, "bribe")) == ["bribe", "fine", "fine", "deal"]
    assert (state.phase, state.seat, state.cash) == ("draft", 2, [9, 5, 10])


def test_a_green_player_is_not_asked_to_bribe():
    state, _ = dealt(f"accident {NINE}", {**BRIBER, "waste": 8})
    assert (state.phase, state.saved[0]) == ("draft", "bribery")


def test_turns_skip_empty_hands_and_resume_after_the_seller():
    state = position({"hand": "materials order"}, {"hand": ""}, {})
    events = play(state, "play materials", "bid 1", "pass", "pass")
    assert [event["seat"] for event in events[1:4]] == [1, 2, 0]
    assert state.seat == 2


def test_a_bid_must_beat_the_standing_one_even_for_the_seller():
    state = position({"hand": "materials"}, players=3)
    play(state, "play materials")
    assert state.legal() == ("pass", *(f"bid {amount}" for amount in range(1, 51)))
    play(state, "bid 7", "pass")
    assert state.legal()[:2] == ("pass", "bid 8")
    assert state.view(0)["auction"] == {
        "seller": 0, "lot": 5, "bidders": [1, 2, 0], "bids": [7, 0], "high_bid": 7, "high_bidder": 1,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("card", "move", "name", "before", "after"),
    [
        ("growth", "play growth with advisor", "growth", 14, 16),
        ("growth", "play growth with advisor", "growth", 19, 20),
        ("hiring", "hire", "workers", 2, 3),
        ("hiring", "hire with advisor", "workers", 2, 4),
        ("hiring", "hire with advisor", "workers", 4, 5),
        ("hiring", "fire", "workers", 5, 4),
        ("hiring", "fire with advisor", "workers", 5, 3),
        ("hiring", "fire with advisor", "workers", 2, 1),
        ("recycle", "play recycle", "waste", 5, 2),
        ("recycle", "play recycle with advisor", "waste", 5, 0),
        ("recycle", "play recycle", "waste", 0, 0),
        ("tourism", "play tourism", "waste", 0, 0),
    ],
)
def test_markers_move_as_far_as_the_edge_of_the_board(card, move, name, before, after):
    state = position({"hand": f"advisor {card}", name: before})
    play(state, move)
    assert values(state, 0, name) == after


def test_a_card_that_would_move_nothing_can_only_be_discarded():
    state = position({"hand": "growth innovation", "growth": 20, "tracks": (1, 1, 1)})
    assert state.legal() == ("discard growth", "discard innovation")
    assert position({"hand": "hiring", "workers": 5}).legal() == ("fire", "discard hiring", "save")
    assert position({"hand": "hiring", "workers": 1}).legal() == ("hire", "discard hiring", "save")


def test_an_advisor_pairs_with_neither_an_advisor_nor_bribery():
    assert position({"hand": "advisor advisor bribery"}).legal() == ("discard advisor", "discard bribery")


@pytest.mark.parametrize(("short", "lack"), [({"workers": 4}, "workers"), ({"stock": 4}, "materials")])
def test_the_view_says_what_blocks_an_order(short, lack):
    state = position({"hand": "order", **short})
    assert (values(state, 0, "lacks"), state.legal()) == ([lack], ("discard order", "save"))


def test_running_costs_force_a_loan_only_when_cash_falls_short():
    state = position({"hand": "bribery", "cash": 2, "workers": 3}, {"hand": "", "cash": 5})
    play(state, WAIT)
    assert (state.cash, state.loans) == ([9, 0], [1, 0])


def test_the_last_round_is_played_out_and_falling_back_does_not_reopen_the_game():
    state = position({"hand": "growth", "growth": 19, "waste": 13}, {"hand": "growth"}, accident_aside=True)
    assert types(play(state, "play growth")) == ["grow", "last_round"]
    assert types(play(state, "play growth")) == ["grow", "costs", "accident", "fine"]
    assert (state.seat, state.growth, state.view(0)["last_round"]) == (None, [18, 15], True)


def test_the_tie_break_reads_cash_without_deducting_loans():
    state = position(
        {"hand": "bribery", "growth": 20, "cash": 5}, {"hand": "", "growth": 20, "cash": 25, "loans": 1}
    )
    play(state, WAIT)
    assert state.result() == ([23, 23], [2, 1])


def test_a_table_that_never_grows_stops_after_round_40():
    state = GAME.new(3, 1)
    list(decisions(state, 1, POLICIES["never grow"]))
    assert (state.round, state.growth) == (40, [14, 14, 14])


@pytest.mark.parametrize(
    ("hand", "move"),
    [("materials order", "discard order"), ("materials", "save"), ("materials materials", "play materials")],
)
def test_the_passive_move_plays_a_card_only_if_it_must(hand, move):
    assert position({"hand": hand}).passive() == move


def test_the_tally_gives_each_source_of_points():
    state = position({"growth": 19, "tracks": (2, 3, 1), "cash": 13, "loans": 1})
    assert state.tally()[0] == {"Growth": 19, "Innovation": 31, "Cash": 6, "Loans": -10}


def test_the_opening_tells_the_first_deal_however_far_the_game_has_gone():
    state = GAME.new(4, 2)
    rows = [card for row in zip(*state.view(None)["columns"], strict=True) for card in row]
    list(decisions(state, 2))
    assert [card for event in state.opening() for card in event.reveal().get("cards", [])] == rows
