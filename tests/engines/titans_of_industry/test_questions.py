"""What a person is promised by a choice is what the move then does."""

import re
from random import Random

from tests.engines.titans_of_industry.positions import GAME, play, position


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
                promised, done = number(r"(\d+) in rent", text), events[0].get("rent", 0)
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
