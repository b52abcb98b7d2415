"""The interface that the games share: what it refuses, and what a game may import."""

import ast
import pickle
import sys
from copy import deepcopy
from random import Random

import numpy
import pytest

from engines import GAMES, ComponentError, IllegalMove
from engines.chance import bot_seed, shuffled
from engines.events import Event, kind
from engines.referee import Referee
from tests.engines.playouts import decisions, passively

each_game = pytest.mark.parametrize("slug", GAMES)


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module


@each_game
def test_a_game_imports_only_the_standard_library_the_interface_and_itself(slug):
    folder = GAMES[slug].folder
    other_games = {GAMES[other].folder.name for other in GAMES} - {folder.name}
    interface = ("__init__", "chance", "components", "english", "events", "game", "phrases", "registry")
    for path in [*folder.rglob("*.py"), *(folder.parent / f"{name}.py" for name in interface)]:
        for module in imports(path):
            package, *inside = module.split(".")
            assert package in sys.stdlib_module_names or package == "engines", f"{path} imports {module}"
            assert not other_games.intersection(inside), f"{path} imports {module}"


@each_game
def test_a_wrong_number_of_players_is_told_the_range(slug):
    game = GAMES[slug]
    fewest, most = game.players[0], game.players[-1]
    for players in (-1, 0, fewest - 1, most + 1):
        with pytest.raises(
            ValueError, match=f"{game.title} is for {fewest} to {most} players, not {players}"
        ):
            game.new(players, seed=1)


@each_game
def test_a_seed_must_be_an_integer_of_some_kind(slug):
    for seed in ("7", 7.0, None, True, b"7"):
        with pytest.raises(TypeError, match=f"The seed must be an integer, not {seed!r}"):
            GAMES[slug].new(4, seed)
    assert GAMES[slug].new(4, numpy.int64(7)).reveal() == GAMES[slug].new(4, 7).reveal()


@each_game
def test_there_is_no_view_for_a_seat_that_is_not_at_the_table(slug):
    state = GAMES[slug].new(3, seed=1)
    for seat in (-1, 3, "0"):
        with pytest.raises(ValueError, match=f"no seat {seat!r} here. Give 0 to 2, or None"):
            state.view(seat)


@each_game
@pytest.mark.parametrize("copy", [deepcopy, lambda state: pickle.loads(pickle.dumps(state))])
def test_a_deep_or_pickled_copy_is_independent_and_plays_on_alike(slug, copy):
    state = GAMES[slug].new(4, seed=1)
    for _ in range(40):
        state.apply(state.legal()[-1])
    before, twin = state.reveal(), copy(state)
    moves = list(decisions(twin, 1))
    assert state.reveal() == before
    assert (list(decisions(state, 1)), state.reveal()) == (moves, twin.reveal())


@each_game
def test_an_unknown_rules_version_is_told_the_newest(slug):
    game = GAMES[slug]
    view = game.new(4, seed=1).view(0)
    for rules in (0, game.rules + 1):
        message = f"no rules version {rules} here; the newest is {game.rules}"
        with pytest.raises(ValueError, match=message):
            game.new(4, seed=1, rules=rules)
        with pytest.raises(ValueError, match=message):
            game.sample(view, Random(1), rules=rules)


@each_game
def test_an_empty_component_set_is_refused_and_not_taken_for_the_default(slug):
    with pytest.raises(ComponentError, match="lacks the entry"):
        GAMES[slug].new(4, seed=1, components={})


@each_game
def test_an_illegal_move_is_told_the_legal_ones_or_that_the_game_is_over(slug):
    state = GAMES[slug].new(4, seed=1)
    with pytest.raises(IllegalMove, match=f"'resign' is not a legal move.*{state.legal()[0]}"):
        state.apply("resign")
    *_, last = decisions(state, 1, passively)
    with pytest.raises(IllegalMove, match="The game is over"):
        state.apply(last)


@each_game
def test_a_game_describes_itself(slug):
    game = GAMES[slug]
    assert game.slug == slug
    assert all([game.title, game.credit, game.aim])


def test_an_unknown_game_is_a_missing_key():
    assert "chess" not in GAMES
    assert GAMES.get("kyoto_protocol") is None


@each_game
def test_the_referee_tells_a_seat_each_event_once_and_in_order(slug):
    referee, rng = Referee(GAMES[slug].new(4, seed=2), 4), Random(2)
    happened, told = list(referee.state.opening()), [[], [], [], []]
    while (seat := referee.state.seat) is not None:
        if rng.random() < 0.3:
            told[seat] += referee.ask()["events"]
            assert told[seat] == [view for event in happened if (view := event.view(seat))]
        happened += referee.play(rng.choice(referee.state.legal()))
    with pytest.raises(ValueError, match="game is over"):
        referee.ask()


@pytest.mark.parametrize(("owned", "owner"), [(True, 1), (False, None)])
def test_an_event_of_a_kind_is_like_one_written_out(owned, owner):
    quick = kind("draw", "seat", "shown", secret="cards", owned=owned)(1, {"coal": (2,)}, ["oil"])
    plain = Event("draw", {"seat": 1, "shown": {"coal": (2,)}}, owner, {"cards": ["oil"]})
    for event in (quick, plain):
        event.reveal()["cards"].clear()
        event.view(0)["shown"].clear()
        assert (event.type, event.owner, event.secret) == ("draw", owner, {"cards": ["oil"]})
        assert event.public == {"seat": 1, "shown": {"coal": (2,)}}
    assert all(quick.view(seat) == plain.view(seat) for seat in (None, 0, 1))
    assert quick.reveal() == plain.reveal()


def test_every_order_of_a_shuffle_is_about_as_likely():
    orders = ["".join(shuffled("abc", seed, "deck")) for seed in range(3000)]
    assert [orders.count(order) for order in set(orders)] == pytest.approx([500] * 6, abs=70)


def test_bot_seeds_differ_by_deal_and_seat_and_fit_31_bits():
    seeds = {bot_seed(deal, seat) for deal in (0, 1, 2**127) for seat in range(7)}
    assert len(seeds) == 21
    assert all(0 <= seed < 2**31 for seed in seeds)
