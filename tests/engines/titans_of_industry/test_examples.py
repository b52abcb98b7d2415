"""The worked examples: 1 to 13 are the rulebook's, and the rest are edge cases with the house cards."""

import pytest

from tests.engines.titans_of_industry.positions import (
    GAME,
    finish_year,
    goods,
    held,
    of_each,
    play,
    play_until,
    position,
    score,
)


def test_1_producible_is_what_the_staffed_factories_make():
    stacks = [["F09", "F31", "F32"], ["F03", "F10", "F05"], ["F13"]]
    state = position("production", stacks=stacks, workers={"F09": [0], "F03": [1], "F10": [1], "F13": [2]})
    assert state.legal() == ("produce 1 wood", "produce 1 brick", "produce 1 tar", "produce 1 concrete")


def test_2_a_wildcard_makes_its_whole_class_producible_whatever_its_worker_picks():
    workers = {"F04": [0], "F12": [0], "F10": [0], "F23": [1]}
    state = position("production", stacks=[["F04", "F12", "F10"], ["F23"]], workers=workers)
    play(state, "produce 2 wood", "produce 1 wood", "produce 1 tar")
    assert state.legal() == ("produce 2 wood", "produce 2 stone", "produce 2 brick", "produce 2 tar")


def test_3_a_chit_adds_one_good_to_either_line():
    state = position("production", stacks=[["F01+"]], workers={"F01": [1]})
    assert state.legal() == ("produce 2 wood 1 stone", "produce 1 wood 2 stone")


def test_4_a_chit_never_splits_a_wildcard():
    state = position("production", stacks=[["F07+"]], workers={"F07": [1]})
    assert state.legal() == ("produce 2 tar", "produce 2 concrete")


@pytest.mark.parametrize(("currency", "cash", "points"), [("money", 10, 0), ("points", 6, 4)])
def test_5_a_chit_adds_one_to_either_pay(currency, cash, points):
    state = position("sales", stacks=[["B03+"]], workers={"B03": [0]}, goods=[goods(wood=1, brick=1)])
    play(state, f"sell b03 {currency}", "pay 1 wood 1 brick")
    assert (state.cash[0], state.sales[0], held(state, 0)) == (cash, points, {})


def test_6_a_chit_does_not_open_a_currency_that_the_card_lacks():
    state = position("sales", stacks=[["B02+"]], workers={"B02": [0]}, goods=[goods(stone=2)])
    assert state.legal() == ("sell b02 money", "done")
    play(state, "sell b02 money", "pay 2 stone")
    assert state.cash[0] == 6 + 5


def test_7_rent_is_paid_for_each_rival_worker_and_not_for_the_owners():
    state = position("placement", stacks=[["B01"]])
    play(state, "place b01", "place b01", "place wood", "place stone", "place b01")
    assert state.rent == [2, 0, 0]


def test_8_a_boost_and_a_chit_combine():
    state = position("production", stacks=[["F02+"]], workers={"F02": [1]}, spaces={"factory boost": 1})
    play(state, "boost f02")
    assert state.legal() == ("produce 3 stone 1 brick", "produce 2 stone 2 brick", "produce 1 stone 3 brick")


def test_9_a_lone_worker_sells_one_set():
    state = position("sales", stacks=[["B01"]], workers={"B01": [0]}, goods=[goods(wood=5)])
    play(state, "sell b01 money", "pay 1 wood")
    assert (state.legal(), state.cash[0]) == (("done",), 9)


def test_10_each_seat_may_sell_a_set_for_every_worker_there_or_stop_short():
    state = position("sales", stacks=[["B01"]], workers={"B01": [0, 1]}, goods=[goods(wood=5)] * 2)
    play(state, *["sell b01 money", "pay 1 wood"] * 2)
    assert state.legal() == ("done",)
    play(state, "done", "sell b01 money", "pay 1 wood")
    assert state.legal() == ("sell b01 money", "done")
    play(state, "done")
    assert state.cash == [12, 9, 6]


@pytest.mark.parametrize(
    ("currencies", "gains"), [("money money", (6, 0)), ("points points", (0, 6)), ("money points", (3, 3))]
)
def test_11_two_own_workers_sell_two_sets_each_in_either_currency(currencies, gains):
    state = position("sales", stacks=[["B04"]], workers={"B04": [0, 0]}, goods=[goods(stone=4, brick=4)])
    for currency in currencies.split():
        play(state, f"sell b04 {currency}", "pay 1 stone 1 brick")
    assert (state.cash[0] - 6, state.sales[0]) == gains
    assert state.legal() == ("done",)


def test_12_the_order_shifts_and_then_two_seats_jump_the_queue():
    red, blue, yellow, green, purple = range(5)
    shifted = position("sales", players=5)
    jumped = position("sales", players=5, spaces={"order 1": purple, "order 2": yellow})
    finish_year(shifted)
    finish_year(jumped)
    assert shifted.order == (blue, yellow, green, purple, red)
    assert jumped.order == (purple, yellow, blue, green, red)


def test_13_four_players_use_28_cards_a_deck_and_turn_up_four_of_each():
    state = GAME.new(4, seed=3)
    assert state.view(None)["decks"] == {"factory": 28, "business": 28, "strategy": 9}
    play_until(state, lambda state: state.phase == "purchases")
    market = [(card.kind, card.level) for card in state.market.values()]
    assert market == [("factory", 1)] * 4 + [("business", 1)] * 4
    seat = state.seat
    play(state, state.legal()[1], "site new")
    assert state.cash[seat] == 5


def test_14_a_seat_borrows_just_what_it_must():
    state = position("purchases", stacks=[["F33"]], cash=[1], year=1923, market=["F34"])
    play(state, "buy f34", "site new")
    assert (state.loans[0], state.cash[0]) == (1, 1)
    assert {"type": "upkeep", "seat": 0, "amount": 8} in finish_year(state)
    assert (state.loans[0], state.cash[0]) == (4, 2)


def test_15_only_a_whole_lap_of_passes_ends_the_purchases():
    state = position("purchases")
    play(state, "pass")
    play(state, state.legal()[1], "site new", "pass")
    play(state, state.legal()[1], "site new", "pass", "pass")
    assert (state.phase, state.seat) == ("purchases", 0)
    assert len(play(state, "pass")[-1]["discarded"]) == 4
    assert state.phase == "placement"


def test_16_a_chit_travels_up_its_stack():
    state = position(
        "purchases", stacks=[["F01+"]], goods=[goods(wood=2, tar=2)], hand=[2, 0, 0], market=["B19"]
    )
    before = score(state, 0)
    play(state, "buy b19", "site f01")
    assert (state.cash[0], score(state, 0) - before, state.view(0)["players"][0]["upkeep"]) == (4, 3, 2)
    assert "place f01" not in state.legal()
    play(state, "place b19", "place b19")
    play(state, "sell b19 money", "pay 1 wood 1 tar", "sell b19 points", "pay 1 wood 1 tar")
    assert (state.cash[0], state.sales[0]) == (4 + 7, 7)


def test_17_a_bribe_uses_two_workers_pays_rent_and_gives_both_the_full_output():
    state = position("placement", stacks=[["F05+"]], hand=[1, 3, 0])
    play(state, "place f05", "place bribe", "target f05")
    assert (state.hand[1], state.rent[0]) == (1, 2)
    play(state, "place train", "produce 3 stone", "produce 3 stone")
    assert held(state, 0) == held(state, 1) == {"stone": 3}


def test_18_producible_cards_cannot_feed_each_other():
    workers = {"F09": [0], "F23": [0], "B24": [0]}
    state = position("production", stacks=[["F09+", "F23", "B24"]], workers=workers, goods=[of_each(9)])
    for _ in range(2):
        assert state.legal() == ("produce nothing",)
        play(state, "produce nothing")
    assert (state.legal(), state.goods[0]) == (("done",), of_each(9))


def test_19_each_line_stays_one_good_however_it_is_boosted():
    state = position("production", stacks=[["F36+"]], workers={"F36": [0]}, spaces={"factory boost": 0})
    play(state, "boost f36")
    assert len(state.legal()) == 18
    for move in state.legal():
        assert sum(map(int, move.split()[1::2])) == 5
        assert ("steel" in move) != ("glass" in move)


def test_20_a_boost_covers_all_of_one_seats_sets_and_nobody_elses():
    stock = [goods(stone=7), goods(stone=2)]
    state = position("placement", stacks=[[], [], ["B02+"]], hand=[3, 1, 0], goods=stock)
    play(state, "place b02", "place b02", "place b02", "place business boost", "boost b02")
    play(state, *["sell b02 money", "pay 2 stone"] * 3, "done", "sell b02 money", "pay 2 stone")
    assert (state.rent[2], state.cash[:2], held(state, 0)) == (6, [6 + 18, 6 + 5], {"stone": 1})


def test_21_a_wildcard_line_cannot_be_paid_in_mixed_goods():
    state = position("sales", stacks=[["B08"]], workers={"B08": [0]}, goods=[goods(wood=1, stone=1)])
    assert state.legal() == ("done",)


def test_22_a_trainee_is_away_for_two_years_and_returns_with_a_hire():
    state = position("placement", hand=[1, 0, 0])
    play(state, "place train")
    finish_year(state)
    assert (state.year, state.hand[0], state.cash[0]) == (1922, 3, 6)
    finish_year(state)
    assert (state.year, state.hand[0], state.cash[0]) == (1923, 5, 4)


def test_23_order_2_is_exactly_second():
    state = position("sales", players=4, spaces={"order 2": 1})
    finish_year(state)
    assert state.order == (2, 1, 3, 0)


def test_24_a_pile_grows_until_it_is_taken():
    state = position("sales")
    play_until(state, lambda state: (state.year, state.phase) == (1923, "placement"))
    seat = state.seat
    play(state, "place wood")
    finish_year(state)
    assert (held(state, seat), [*state.piles.values()]) == ({"wood": 3}, [1, 4, 4, 4])


def test_25_the_second_strategy_card_bought_costs_more():
    state = position(
        "sales",
        strategies=[["S01", "S02"]],
        spaces={"buy strategy": 0},
        cash=[3],
        goods=[goods(wood=1, tar=1)],
    )
    play(state, "buy strategy", "pay 1 wood 1 tar")
    play(state, state.legal()[0])
    assert (state.loans[0], state.cash[0], held(state, 0), len(state.strategies[0])) == (1, 2, {}, 3)


def test_26_workers_with_no_place_to_go_stay_home():
    state, events = position("placement", players=6, hired=[6] * 6, hand=[6] * 6), []
    while state.phase == "placement":
        events += play(state, state.legal()[0])
    assert sum(event["type"] == "place_space" for event in events) == 13
    assert sum(event["workers"] for event in events if event["type"] == "stay_home") == 23


@pytest.mark.parametrize(("moves", "total"), [(["repay", "stop"], 130), (["repay", "repay"], 118)])
def test_27_repaying_can_cost_more_than_it_saves(moves, total):
    holdings = {"sales": [100], "cash": [13], "loans": [3], "goods": [goods(tar=3, concrete=2, wood=3)]}
    state = position("sales", year=1927, strategies=[["S13", "S18"]], **holdings)
    play(state, "done", "done", "done", *moves)
    assert state.result().scores[0] == total


def test_28_a_tie_goes_to_the_money_left_after_conversion():
    state = position("sales", year=1927, strategies=[["S01"], ["S02"], ["S03"]], sales=[12, 10], cash=[4, 10])
    finish_year(state)
    assert state.result() == ([12, 12, 1], [1, 2, 3])
