"""`Features`: views and moves as arrays."""

import json
import pickle
from pathlib import Path
from random import Random

import numpy
import pytest

from bots.features import CannotEncode, Features
from engines import GAMES
from engines.conformance import Probes
from tests.engines.playouts import decisions, policies, probes_file
from tests.training.component_sets import extreme_components
from tests.training.pinned import SHIPPED, pins_of

TABLES = [(slug, players) for slug in SHIPPED for players in GAMES[slug].players]


def check_view(features, view):
    numbers = features.encode(view)
    assert (numbers.dtype, numbers.shape) == (numpy.float32, (features.size,))
    assert features.decode(numbers) == json.loads(json.dumps(view))
    return numbers


def check_game(features, seed, policy, share):
    """Checks the mask at every decision, and views at that share of them and at the end."""
    state = features.game.new(features.players, seed, components=features.components)
    viewers, rng, (low, high) = [None, *range(features.players)], Random(seed), features.bounds()
    for move in decisions(state, seed, policy):
        view, legal = state.view(state.seat), state.legal()
        actions = numpy.flatnonzero(features.mask(view, legal))
        assert sorted(features.move(view, action) for action in actions) == sorted(legal)
        assert features.move(view, features.action(view, move)) == move
        numbers = features.encode(view)
        assert ((low <= numbers) & (numbers <= high)).all()
        if rng.random() < share:
            check_view(features, view)
            check_view(features, state.view(rng.choice(viewers)))
    for viewer in viewers:
        check_view(features, state.view(viewer))


@pytest.mark.parametrize(("slug", "players"), TABLES)
def test_a_view_is_decoded_whole_and_the_mask_is_exactly_the_legal_moves(slug, players):
    features, sizes = Features(slug, players), GAMES[slug].players
    assert features.actions <= 1500
    assert len(set(features.names)) == features.size
    # The table sizes share out the game's probing policies, which reach its rarer positions.
    probing = list(policies(slug).values())[sizes.index(players) :: len(sizes)]
    for seed, policy in enumerate([policies(slug)["random"], *probing]):
        check_game(features, seed, policy, share=0.1 if seed == 0 else 0.02)


@pytest.mark.parametrize("slug", SHIPPED)
def test_so_it_is_with_components_at_their_limits(slug):
    components = extreme_components(slug)
    for players in (GAMES[slug].players[0], GAMES[slug].players[-1]):
        features = Features(slug, players, components)
        assert features.actions <= 1500
        check_game(features, players, policies(slug)["random"], share=0.1)


@pytest.mark.parametrize("slug", SHIPPED)
def test_what_a_seat_cannot_see_changes_none_of_its_numbers(slug):
    features, state, rng = Features(slug, 4), GAMES[slug].new(4, 3), Random(3)
    scramble, secrets_changed = Probes.of(GAMES[slug], probes_file(slug)).scramble, 0
    for turn, _ in enumerate(decisions(state, 3)):
        if turn % 5 == 0:
            seat, other = rng.randrange(4), state.clone()
            scramble(other, seat, rng)
            secrets_changed += other.reveal() != state.reveal()
            assert (features.encode(other.view(seat)) == features.encode(state.view(seat))).all()
    assert secrets_changed > 10


@pytest.mark.parametrize("slug", SHIPPED)
def test_version_1_never_changes(slug):
    assert pins_of(slug) == json.loads(Path(__file__).with_name("version_1.json").read_text())[slug]


def test_every_seat_comes_first_in_its_own_numbers():
    features, state = Features("kyoto-protocol", 4), GAMES["kyoto-protocol"].new(4, 7)
    state.apply("draw")
    for seat, drawer in enumerate(["you", "you+3", "you+2", "you+1"]):
        named = dict(zip(features.names, features.encode(state.view(seat)), strict=True))
        holders = [name for name, number in named.items() if name.endswith(".hand_size") and number]
        assert holders == [f"players[{drawer}].hand_size"]
        assert named[f"you={seat}"] == named["players[you].hand?"] == 1


def test_a_keep_action_names_the_cards_in_the_order_drawn():
    features, view = Features("titans-of-industry", 4), GAMES["titans-of-industry"].new(4, 7).view(0)
    first, second, third = (card.lower() for card in view["players"][0]["drawn"])
    action = features.action_names.index("keep drawn cards 2 3 1")
    assert features.move(view, action) == f"keep {second} {third} {first}"
    with pytest.raises(ValueError, match="stands for no move in this view"):
        features.move(GAMES["titans-of-industry"].new(4, 7).view(None), action)


def test_features_can_be_sent_to_another_process():
    features = Features("stinky-business", 3, extreme_components("stinky-business"))
    assert pickle.loads(pickle.dumps(features)).names == features.names


def test_a_view_from_another_table_is_refused_by_the_name_of_the_field():
    features = Features("stinky-business", 4)
    with pytest.raises(CannotEncode, match="`players` is not for 4 players"):
        features.encode(features.game.new(3, 1).view(0))
    with pytest.raises(CannotEncode, match="`rounds` is missing"):
        features.encode(GAMES["kyoto-protocol"].new(4, 1).view(0))
    view = features.game.new(4, 1).view(0)
    with pytest.raises(CannotEncode, match=r"`rounds` is not what the component set says.*`components`"):
        features.encode(view | {"rounds": 9})
    with pytest.raises(CannotEncode, match="`drawn` holds 'bio 9', which the encoding does not know"):
        features.encode(view | {"drawn": ["bio 9"]})
    with pytest.raises(CannotEncode, match="has more entries than the encoding knows"):
        features.encode(view | {"weather": "fine"})
    with pytest.raises(CannotEncode, match="'fly' is not among the moves"):
        features.mask(view, ["resign", "fly"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"game": "kyoto"}, "There is no game 'kyoto'"),
        ({"players": 9}, "is for 2 to 7 players, not 9"),
        ({"rules": 99}, "no rules version 99"),
        ({"version": 2}, "no encoding 2 here; the newest is 1"),
        ({"components": {"offer": 3}}, "lacks the entry 'fuels'"),
    ],
)
def test_a_wrong_argument_is_named(arguments, message):
    with pytest.raises((ValueError, LookupError), match=message):
        Features(**{"game": "kyoto-protocol", **arguments})


@pytest.mark.parametrize("action", [-1, 137])
def test_an_action_out_of_range_is_refused(action):
    with pytest.raises(ValueError, match="Give 0 to 136"):
        Features("kyoto-protocol").move({}, action)
