"""A game from outside has an encoding once it declares its moves."""

import json

import pytest

from bots.features import CannotEncode, Features
from engines import GAMES
from engines.conformance.probes import POLICIES
from engines.encoding import Encoding
from engines.encoding.inference import inferred_fields
from tests.outside_games.conftest import SOURCE
from tests.training.test_features import check_game, check_view


def test_the_game_that_new_game_writes_is_encoded_whole(orchard):
    assert orchard.action_names[:2] == ("a1", "b1")
    assert "favourites[you]=apple" in orchard.names  # It has seen that this list goes by seat.
    for seed, policy in enumerate(POLICIES.values(), 1000):
        check_game(orchard, seed, policy, share=1)


def test_the_fields_that_are_worked_out_never_change(orchard):
    fields = [row.split(" | ")[:3] for row in orchard.describe().replace("`", "").splitlines()[2:]]
    assert [f"{path[2:]} {start}+{size}" for path, start, size in fields] == [
        *("you 0+3", "to_move 3+3", "baskets 6+12", "baskets[] 6+4", "baskets[].* 6+1", "cart 18+25"),
        *("favourites 43+12", "favourites[] 43+4"),
        *("trees 55+144", "trees.*? 55+1", "trees.*.crop 56+1", "trees.*.fruit 57+4"),
    ]


def test_the_fields_of_a_larger_game_are_worked_out_too():
    game, features = GAMES["industrial-waste"], Features("industrial-waste", 3)
    moves = features.action_names
    encoding = Encoding(3, inferred_fields(game.new, 3, game.players, moves), moves)
    state = game.new(3, 12345)
    while state.seat is not None:
        numbers = [0] * encoding.size
        encoding.write(view := state.view(state.seat), numbers)
        assert encoding.read(numbers) == json.loads(json.dumps(view))
        state.apply(state.legal()[len(view["discards"]) % len(state.legal())])


def stones(tmp_path, method=""):
    (folder := tmp_path / "stones").mkdir()
    (folder / "game.py").write_text(SOURCE.replace("    def _new(", f"{method}\n    def _new("))
    return folder


def test_a_game_that_does_not_declare_its_moves_is_told_how_to(tmp_path):
    with pytest.raises(CannotEncode, match=r"Last Stone does not declare its moves.*_all_moves\(self"):
        Features(stones(tmp_path))


def test_a_move_that_was_not_declared_is_named(tmp_path):
    features = Features(stones(tmp_path, "    def _all_moves(self, *_): return ['1', '2']"))
    state = features.game.new(2, 1)
    check_view(features, state.view(0))
    with pytest.raises(CannotEncode, match="'3' is not among the moves that the game declares"):
        features.mask(state.view(0), state.legal())
