from random import Random

import orjson
import pytest

from engines import GAMES
from engines.parts import encoded, shared
from engines.stinky_business import views


@pytest.mark.parametrize("slug", ["stinky-business", "titans-of-industry"])
def test_a_view_of_remembered_parts_is_the_same_bytes_as_a_fresh_one(slug):
    for players in GAMES[slug].players:
        state, rng = GAMES[slug].new(players, seed=players), Random(players)
        while True:
            for seat in (state.seat, rng.randrange(players)):
                assert orjson.dumps(state.view_in_parts(seat, encoded)) == orjson.dumps(state.view(seat))
                assert state.view_in_parts(seat, shared) == state.view(seat)
            if state.seat is None:
                break
            state.apply(rng.choice(state.legal()))
    assert encoded.cache_info().hits > encoded.cache_info().misses


def test_another_component_set_is_not_sent_the_parts_of_the_first():
    game = GAMES["stinky-business"]
    changed = orjson.loads(orjson.dumps(game.components.data))
    changed["scoring"]["toxic"] -= 1
    states = [game.new(4, seed=1, components=components) for components in (None, changed)]
    usual, other = [orjson.dumps(state.view_in_parts(0, encoded)) for state in states]
    assert usual != other == orjson.dumps(states[1].view(0))


def test_a_variant_that_changes_only_the_view_has_its_own_view_sent():
    state = GAMES["stinky-business"].new(4, seed=1)

    class Secretive(type(state)):
        __slots__ = ()

        def view(self, seat):
            return views.view(self, seat) | {"players": None}

    state.__class__ = Secretive
    assert state.view_in_parts(0, encoded)["players"] is None
