"""The rules and rulings that no worked example shows."""

from itertools import product
from random import Random

import pytest

from engines.titans_of_industry.goods import GOODS, count_goods, counts
from engines.titans_of_industry.scoring import best_hand_ins
from tests.engines.playouts import decisions, passively
from tests.engines.titans_of_industry.positions import (
    CARDS,
    GAME,
    TABLES,
    finish_year,
    goods,
    held,
    of_each,
    play,
    play_until,
    position,
    score,
)


@pytest.mark.parametrize("players", GAME.players)
def test_each_level_comes_out_in_its_years(players):
    state = GAME.new(players, seed=2)
    events = play_until(state, lambda state: state.seat is None)
    markets = [event["market"] for event in events if event["type"] == "year_start"]
    assert [{CARDS[id].level for id in market} for market in markets] == [{1}, {1}, {1}, {2}, {2}, {3}, {3}]
    assert max(CARDS[id].players for market in markets for id in market) == players


def test_the_opening_keep_is_in_seat_order_with_the_player_order_unknown():
    state = GAME.new(4, seed=5)
    for seat in range(4):
        assert (state.seat, len(state.legal()), state.view(seat)["order"]) == (seat, 6, [])
        move = state.legal()[4]
        play(state, move)
        assert [*state.strategies[seat], *state.strategy_deck[-2:]] == [
            TABLES.strategies[id] for id in move.upper().split()[1:]
        ]
    assert state.view(0)["order"][0] == state.seat


def test_every_seat_may_be_drawn_first():
    assert {GAME.new(6, seed).order[0] for seed in range(40)} == set(range(6))


def test_a_card_needs_a_free_site_or_a_lower_card_to_cover():
    state = position(
        "purchases", stacks=[["F19", "F20", "B19", "F31", "F01 B31"]], market=["F02", "F21", "B32"]
    )
    assert state.legal() == ("pass", "buy b32")
    play(state, "buy b32")
    assert state.legal() == ("site f19", "site f20", "site b19")


@pytest.mark.parametrize(
    ("workers", "hand", "open"),
    [({"F01": [1]}, 2, True), ({"F01": [1]}, 1, False), ({"F01": [0]}, 2, False), ({"B01": [1]}, 2, False)],
)
def test_a_bribe_needs_a_second_worker_and_a_rivals_factory_crew(workers, hand, open):
    state = position("placement", stacks=[["F01", "B01"]], workers=workers, hand=[hand])
    assert ("place bribe" in state.legal()) == open
    assert ("place f01" in state.legal()) == ("F01" not in workers)
    assert "place b01" in state.legal()


def test_a_seat_may_take_only_one_order_space():
    for taken, other in (("order 1", "place order 2"), ("order 2", "place order 1")):
        assert other not in position("placement", spaces={taken: 0}).legal()
        assert other in position("placement", spaces={taken: 1}).legal()


def test_two_workers_may_train_at_once_but_not_three():
    state = position("placement", hand=[3, 0, 0], cash=[3])
    play(state, "place train", "place train")
    assert "place train" not in state.legal()
    finish_year(state)
    finish_year(state)
    assert (state.hired[0], state.hand[0], state.loans[0], state.cash[0]) == (6, 6, 1, 2)


def test_a_worker_sent_to_train_in_1926_brings_no_hire_and_no_fee():
    state = position("placement", year=1926, hand=[1, 0, 0])
    play(state, "place train")
    play_until(state, lambda state: state.seat is None)
    assert (state.hired[0], state.cash[0]) == (4, 6)


def test_the_temp_worker_serves_for_the_next_year_only():
    state = position("sales", spaces={"temp worker": 1})
    finish_year(state)
    assert (state.hand, state.temp_worker) == ([4, 5, 4], 1)
    finish_year(state)
    assert (state.hand, state.temp_worker) == ([4, 4, 4], None)


def test_factories_work_in_board_order_and_a_boost_helps_only_the_one_named():
    state = position("placement", stacks=[["F04"], ["F05"]], hand=[3, 0, 0])
    play(state, "place f05", "place f04", "place factory boost")
    assert state.legal() == ("boost f04", "boost f05")
    play(state, "boost f05", "produce 2 wood", "produce 3 stone")
    assert state.rent == [0, 1, 0]


def test_bought_goods_can_be_sold_at_once_and_the_warehouse_serves_once():
    state = position("sales", stacks=[["B33"]], workers={"B33": [0]}, spaces={"buy goods": 0}, cash=[0])
    play(state, "buy goods", "take steel", "take glass", "sell b33 points", "pay 1 steel 1 glass")
    assert (state.sales[0], state.loans[0], state.cash[0], state.legal()) == (12, 1, 0, ("done",))


def test_a_business_takes_only_producible_goods():
    workers = {"B24": [0], "F19": [1]}
    state = position("sales", stacks=[["B24", "F19", "F05"]], workers=workers, goods=[goods(tar=2, stone=2)])
    play(state, "sell b24 points")
    assert state.legal() == ("pay 2 tar",)


@pytest.mark.parametrize(("cards", "price", "ways"), [(1, 2, 3), (2, 4, 6), (3, 7, 12)])
def test_strategy_cards_cost_more_each_time(cards, price, ways):
    ids = ["S01", "S02", "S03"][:cards]
    state = position("sales", strategies=[ids], spaces={"buy strategy": 0}, cash=[9], goods=[of_each(1)])
    play(state, "buy strategy")
    assert (state.cash[0], len(state.legal())) == (9 - price, ways)
    play(state, state.legal()[0])
    play(state, state.legal()[0])
    assert (len(held(state, 0)), state.legal()) == (7 - cards, ("done",))


def test_no_strategy_card_is_sold_without_the_goods_or_after_the_third():
    space = {"buy strategy": 0}
    assert position("sales", spaces=space, goods=[goods(tar=5)]).legal() == ("done",)
    four = [["S01", "S02", "S03", "S04"]]
    assert position("sales", spaces=space, goods=[of_each(9)], strategies=four).legal() == ("done",)


def test_an_upgrade_goes_on_an_own_chitless_top_card_of_its_kind():
    stacks = [["F01+", "B01 F19", "F02 B19"], ["F03"]]
    state = position("advances", stacks=stacks, spaces={"factory upgrade": 0, "business upgrade": 0})
    before = score(state, 0)
    assert state.legal() == ("upgrade f19", "skip")
    play(state, "upgrade f19")
    assert state.legal() == ("upgrade b19", "skip")
    play(state, "skip")
    assert (score(state, 0), state.cash[0]) == (before + 1, 6)


def test_upkeep_is_due_in_three_years_and_only_on_top_cards():
    state = position("sales", stacks=[["F04 F19"]], cash=[20])
    cash = []
    while state.seat is not None:
        finish_year(state)
        cash.append(state.cash[0])
    assert cash == [20, 20, 18, 18, 16, 16, 14]


@pytest.mark.parametrize(
    ("number", "points"),
    list(enumerate([4, 3, 6, 6, 6, 3, 6, 0, 9, 4, 6, 4, 16, 14, 0, 12, 20, 0, 12, 10, 20], start=1)),
)
def test_every_strategy_card_scores_what_it_says(number, points):
    card = f"S{number:02}"
    mine = ["F01 B19 F31+", "F08 F19+", "B03 B32"]
    rivals = ["B01+", "B02+", "B04", "B05"]
    stock = goods(wood=3, stone=3, brick=3, tar=1, steel=1, glass=2)
    state = position("sales", stacks=[mine, rivals], strategies=[[card]], hired=[5], cash=[8], goods=[stock])
    assert state.tally()[0]["Strategy cards"] == points


def test_a_per_card_is_capped_and_nobody_has_the_most_of_nothing():
    stacks = [["F19+", "F20+", "F21+", "F22+", "F23+"]]
    state = position("sales", stacks=stacks, strategies=[["S04"], ["S15"]])
    assert [points["Strategy cards"] for points in state.tally()[:2]] == [12, 0]


def test_hand_ins_score_as_well_as_any_mix_could():
    trades, rng = [card for card in TABLES.strategies.values() if card.kind == "trade"], Random(1)
    for _ in range(60):
        cards, stock = tuple(rng.sample(trades, 4)), tuple(rng.randrange(4) for _ in range(7))
        totals = []
        for times in product(range(3), repeat=4):
            mix = list(zip(times, cards, strict=True))
            left = [
                have - sum(n * counts(card.goods)[good] for n, card in mix) for good, have in enumerate(stock)
            ]
            if min(left) >= 0:
                totals.append(sum(n * card.vp for n, card in mix) + sum(left) // 3)
        assert best_hand_ins(cards, count_goods(zip(GOODS, stock, strict=True)), 3).total == max(totals)


def test_the_last_tie_break_counts_covered_cards_and_a_full_tie_is_shared():
    stacks, strategies = [["F19"], ["F01 F21"], ["F20"]], [["S17"], ["S18"], ["S19"]]
    state = position("sales", year=1927, stacks=stacks, strategies=strategies)
    finish_year(state)
    assert state.result() == ([3, 3, 3], [2, 1, 2])


def test_strategy_cards_stay_secret_through_the_repayments_and_are_then_shown():
    state = position("sales", year=1927, loans=[0, 1])
    play(state, "done", "done", "done")
    assert (state.seat, state.legal()) == (1, ("repay", "stop"))
    assert [player["total"] is None for player in state.view(1)["players"]] == [True, False, True]
    events = play(state, "stop")
    totals = [player["total"] for player in state.view(None)["players"]]
    assert totals == [event["total"] for event in events if "total" in event] == state.result().scores


def test_a_passive_seat_pays_no_rent_while_a_space_is_open():
    state = position("placement", stacks=[[], ["F01", "B01"]])
    for _ in decisions(state, 0, passively):
        if state.phase != "placement":
            break
    assert (state.rent, state.hand) == ([0, 0, 0], [0, 0, 0])


def test_a_market_of_mixed_levels_offers_each_card_the_sites_that_are_left_for_it():
    stacks = [["F01", "F19", "B19", "F31", "B31"]]
    state = position("purchases", stacks=stacks, market=["F20", "F21", "B32", "B33"])
    play(state, "buy b32", "site f19", "pass", "pass", "buy f20")
    assert state.legal() == ("site f01",)
    play(state, "site f01", "pass", "pass")
    assert state.legal() == ("pass", "buy b33")
    play(state, "buy b33")
    assert state.legal() == ("site f20", "site b19")


def test_the_last_moves_events_are_a_whole_sequence_that_ends_with_the_scoring():
    state = position("sales", year=1927)
    play(state, "done", "done")
    events = state.apply("done")
    types = ["done", *["upkeep"] * 3, "game_end", *["strategy_score", "final_score"] * 3]
    assert [event.type for event in events] == types
    assert (len(events), events[-1].type, events[:1]) == (len(types), "final_score", [events[0]])
