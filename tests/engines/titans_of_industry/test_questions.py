"""What a person is promised by a choice is what the move then does."""

import re
from random import Random

from tests.engines.titans_of_industry.positions import GAME, goods, play, position


def asked(state):
    return GAME.ask(state.view(state.seat), state.legal())


def offered(state):
    return {choice.move: choice for choice in asked(state).choices}


def number(pattern, text):
    return int(found[1]) if (found := re.search(pattern, text)) else 0


def total(events, kind, field):
    return sum(event[field] for event in events if event["type"] == kind)


def test_the_rent_loans_pay_and_upkeep_that_a_choice_names_are_what_follows():
    seen = set()
    for seed in range(6):
        rng, state = Random(seed), GAME.new(3 + seed % 4, seed=seed)
        while state.seat is not None:
            seat, choices = state.seat, asked(state).choices
            on_cards = [choice for choice in choices if "card" in "".join(choice.things)]
            choice = rng.choice(on_cards if on_cards and rng.random() < 0.6 else choices)
            text, verb = f"{choice.words}. {choice.note}", choice.move.split()[0]
            events = play(state, choice.move)
            if state.decision in ("site", "pay set"):
                if verb == "buy":
                    choice = rng.choice(asked(state).choices)
                events += play(state, choice.move if verb == "buy" else state.passive())
            if verb == "buy":
                promised, done = number(r"takes (\d+) loan", text), total(events, "loan", "loans")
            elif verb == "sell":
                promised, done = number(r"(\d+)", text), total(events, "sale", "amount")
            elif verb in ("place", "target"):
                promised, done = number(r"(\d+) points? in rent", text), events[0].get("rent", 0)
            else:
                continue
            assert promised == done, text
            seen.add((verb, min(done, 2)))
            if choice.move.startswith("site"):
                assert number(r"\$(\d+)K", choice.note) == state.upkeep[seat]
    assert seen >= {("buy", 0), ("buy", 1), ("sell", 2), ("place", 0), ("place", 1), ("place", 2)}


def test_a_space_that_can_give_nothing_says_so():
    def useless(**fields):
        choices = offered(position("placement", **fields)).values()
        return {choice.move.removeprefix("place ") for choice in choices if choice.note.startswith("No gain")}

    assert useless(stacks=[["F01", "B01"]], year=1925) == set()
    assert useless(stacks=[["F01+", "B01"]], year=1926) == {"factory upgrade", "train"}
    assert useless(stacks=[["F01", "B01"]], year=1927) == {"train", "temp worker", "order 1", "order 2"}


def selling(card, **held):
    """Seat 0 works at its own Business, and holds Road Contract: 11 points for 1 tar and 1 concrete."""
    return position(
        "sales", stacks=[[card]], workers={card: [0]}, strategies=[["S18"]], goods=[goods(**held)]
    )


def test_a_sale_that_can_be_paid_in_only_one_way_names_the_goods_and_the_strategy_points_lost():
    assert offered(selling("B08", wood=2, stone=1))["sell b08 points"].note == "You hand in 2 wood"
    note = offered(selling("B32", tar=1, concrete=1, glass=1))["sell b32 money"].note
    assert note == "You hand in 1 tar and 1 glass. Your strategy cards lose 11 points"


def test_a_choice_of_goods_says_what_it_leaves_and_which_would_cost_strategy_points():
    state = selling("B07", tar=2, concrete=1)
    assert offered(state)["sell b07 money"].note == "You choose 1 intermediate good"
    play(state, "sell b07 money")
    assert {move: choice.note for move, choice in offered(state).items()} == {
        "pay 1 tar": "Leaves you 1 tar",
        "pay 1 concrete": "Leaves you no concrete. Your strategy cards lose 11 points",
    }


def test_goods_that_are_made_say_what_the_seat_will_then_have():
    state = position(
        "production", stacks=[["F07"]], workers={"F07": [0]}, strategies=[["S18"]], goods=[goods(tar=1)]
    )
    assert {move: choice.note for move, choice in offered(state).items()} == {
        "produce 1 tar": "You will have 2 tar",
        "produce 1 concrete": "You will have 1 concrete. Your strategy cards gain 11 points",
    }


def test_a_boost_shows_the_raised_pay_and_a_business_that_cannot_be_supplied_is_named():
    state = position(
        "sales",
        stacks=[["B08+", "B23"]],
        workers={"B08": [0], "B23": [0]},
        spaces={"business boost": 0},
        goods=[goods(wood=2, stone=2)],
    )
    assert [choice.note for choice in asked(state).choices] == [
        "It then pays 6 points for 2 basic goods of one kind",
        "It then pays $7K or 7 points for 3 basic goods of one kind. You lack those goods",
    ]
    play(state, "boost b08")
    assert offered(state)["sell b08 points"].words == "Sell for 6 points"
    assert asked(state).prompt.startswith("You lack the goods for B23. Sell goods")


def test_loans_are_mentioned_only_to_a_seat_that_has_some_or_is_short():
    def prompt(cash, loans):
        return asked(position("purchases", stacks=[["B01"]], cash=[cash], loans=[loans])).prompt

    assert "loan" not in prompt(cash=2, loans=0)
    assert "If you are short, you take loans" in prompt(cash=1, loans=0)
    assert "You have $9K and 2 loans" in prompt(cash=9, loans=2)
