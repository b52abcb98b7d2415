"""Any component set is either refused by name or gives a finite game."""

from copy import deepcopy
from random import Random

import pytest

from engines import ComponentError
from tests.engines.industrial_waste.positions import GAME


def changed(changes):
    data = deepcopy(GAME.components.data)
    for path, value in changes.items():
        *parents, key = path.split(".")
        table = data
        for parent in parents:
            table = table[parent]
        table[key] = value
    return data


def paths(table, prefix=""):
    for key, value in table.items():
        yield from paths(value, f"{prefix}{key}.") if isinstance(value, dict) else [prefix + key]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"cards.accident": 2}, "cards.accident must be a whole number from 0 to 1"),
        ({"cards.orders": 9}, "Did you mean 'order'"),
        ({"column": 4, "cards.innovation": 0, "cards.recycle": 0}, "cards could leave a column unfinished"),
        ({"materials.total": 19}, "materials.total must be a whole number from 20"),
        ({"money.loan": 0}, "money.loan must be"),
        ({"money.per_point": 0}, "money.per_point must be"),
        ({"growth.goal": 14}, "growth.goal must be a whole number from 15"),
        ({"zones.red.up_to": 12}, "zones.red.up_to must be a whole number from 13"),
        ({"innovation.points": [1]}, "innovation.points must list 2 to 7 items"),
    ],
)
def test_a_bad_set_is_refused_with_the_entrys_name(changes, message):
    with pytest.raises(ComponentError, match=message):
        GAME.component_set(changed(changes))


def test_every_entry_is_checked():
    for path in paths(GAME.components.data):
        with pytest.raises(ComponentError, match=path):
            GAME.component_set(changed({path: "many"}))


def odd_sets(rng, count):
    """Accepted sets, each a step on from the last, so that they wander to the limits."""
    changes, every_path = {}, list(paths(GAME.components.data))
    while count:
        path = rng.choice(every_path)
        value = rng.choice([0, 0, 1, 1, 2, 3, 4, 7, 9, 20, 24, 99])
        trial = {**changes, path: [value] * rng.randint(2, 7) if path == "innovation.points" else value}
        try:
            components = GAME.component_set(changed(trial))
        except ComponentError:
            continue
        changes, count = trial, count - 1
        if count % 4 == 0:
            yield components


def test_every_accepted_set_plays_to_the_end():
    rng = Random(1)
    for seed, components in enumerate(odd_sets(rng, 600)):
        players = rng.choice(GAME.players)
        state = GAME.new(players, seed, components=components)
        while state.seat is not None:
            events = state.apply(rng.choice(state.legal()))
            assert all(GAME.narrate(event.reveal()) for event in events)
        view = state.view(0)
        assert GAME.sample(view, rng, components).view(0) == view
        assert state.round <= components["last_round"]
        assert state.supply + sum(state.stock) == components["materials"]["total"]
        assert min(*state.cash, *state.stock, *state.waste, state.supply) >= 0
