import json
from copy import deepcopy
from random import Random

from arena.replay.deltas import decoded, difference, encoded


def anything(rng, depth=3):
    kind = rng.randrange(4) if depth else 0
    if kind == 0:
        return rng.choice([None, 2, 3, -1, "", "coal", True])
    if kind == 1:
        return {key: anything(rng, depth - 1) for key in rng.choice(["", "a", "ab", "ab", "ab", "ba"])}
    return [anything(rng, depth - 1) for _ in range(rng.randrange(4))]


def many():
    rng = Random(4)
    return [anything(rng, rng.randrange(4)) for _ in range(3000)]


def test_any_run_of_values_comes_back_exactly_with_its_keys_in_order():
    values = many()
    untouched = deepcopy(values)
    assert json.dumps(list(decoded(encoded(values)))) == json.dumps(untouched)


def test_a_card_leaving_a_long_deck_costs_a_few_bytes():
    deck = list(range(100))
    assert difference({"deck": deck, "cash": 1}, {"deck": deck[:-1], "cash": 1}) == {"deck": [99, 1, []]}
