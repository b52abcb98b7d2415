"""A component set may change the rulebook's numbers."""

import re
from dataclasses import asdict
from random import Random

import pytest

from engines import ComponentError
from engines.titans_of_industry.tables import Numbers
from tests.engines.playouts import decisions
from tests.engines.titans_of_industry.positions import GAME, finish_year, goods, play, position, with_numbers


def test_the_shipped_file_and_the_rules_page_give_the_defaults():
    cards, comments = (GAME.folder / "components.toml").read_text().split("# [numbers]\n")
    listed = GAME.read_components(f"{cards}[numbers]\n{re.sub('(?m)^# ', '', comments)}".encode())
    assert listed["numbers"].keys() == asdict(Numbers()).keys()
    assert listed.tables.numbers == GAME.components.tables.numbers == Numbers()
    page = (GAME.folder / "rules.md").read_text()
    for name, value in listed["numbers"].items():
        assert f"| `{name}` | {value} |" in page


def test_seats_start_with_the_cash_and_workers_given_and_train_up_to_the_limit():
    components = with_numbers({"starting_cash": 20, "starting_workers": 2, "most_workers": 3})
    state = GAME.new(3, 1, components=components)
    assert (state.cash, state.hand) == ([20] * 3, [2] * 3)
    while state.phase != "placement":
        state.apply(state.passive())
    play(state, *["place train"] * 3)
    assert "place train" not in state.legal()


def test_services_and_hires_cost_the_prices_given():
    numbers = {"goods_price": 1, "strategy_prices": [10, 0, 0], "hiring_fee": 20}
    spaces = {"buy goods": 0, "buy strategy": 0}
    state = position("sales", numbers=numbers, spaces=spaces, cash=[40], training=((), (0,)))
    play(state, "buy goods", "take wood", "take wood", "buy strategy")
    assert state.cash[0] == 29
    finish_year(state)
    assert state.cash[0] == 9


def test_loans_and_the_final_exchange_follow_the_terms_given():
    numbers = {"loan": 2, "repayment": 1, "loan_penalty": 7, "goods_per_point": 2, "cash_per_point": 4}
    holdings = {"stacks": [["F36"]], "cash": [0, 8], "goods": [goods(wood=6)]}
    state = position("sales", year=1927, numbers=numbers, **holdings)
    play(state, "done", "done", "done")
    assert (state.loans[0], state.cash[0]) == (3, 1)
    play(state, "repay")
    first, second, _ = state.tally()
    assert (state.seat, first["Loans"], first["Leftover goods"], second["Cash"]) == (None, -14, 3, 2)


@pytest.mark.parametrize(
    ("numbers", "message"),
    [
        ({"loan": 0}, "numbers.loan must be a whole number from 1 to 99, not 0."),
        ({"starting_cahs": 9}, "Did you mean 'starting_cash'?"),
        ({"most_workers": 3}, "numbers has starting_workers 4, which is more than most_workers 3."),
        ({"strategy_prices": [1, 2]}, "numbers.strategy_prices must list 3 items, not 2."),
    ],
)
def test_an_unplayable_number_is_named(numbers, message):
    with pytest.raises(ComponentError, match=re.escape(message)):
        GAME.component_set(with_numbers(numbers))


@pytest.mark.parametrize("workers", [(1, 1), (1, 6), (6, 6)])
def test_the_extremes_can_be_played_and_sampled(workers):
    numbers = {"starting_cash": 0, "loan": 99, "repayment": 0, "goods_per_point": 1, "cash_per_point": 1}
    numbers["starting_workers"], numbers["most_workers"] = workers
    components = GAME.component_set(with_numbers(numbers))
    state = GAME.new(4, 1, components=components)
    for turn, _ in enumerate(decisions(state, 1)):
        if turn % 10 == 0:
            assert GAME.sample(state.view(state.seat), Random(1), components).legal() == state.legal()
    assert state.phase == "over"
