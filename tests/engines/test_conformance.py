"""Our games pass the conformance kit, and keep a house style that it does not ask of anyone else's."""

import json
import re
from random import Random

import pytest

from engines import GAMES, IllegalMove
from engines.conformance import CHECKS, Trial
from tests.engines.playouts import decisions, every_table, probes_file

at_every_table = pytest.mark.parametrize(("slug", "players"), every_table())


def snapshot(state):
    return json.dumps([state.reveal(), state.legal(), state.seat, state.tally()])


def finish(state, seed):
    moves = list(decisions(state, seed))
    return moves, snapshot(state)


@pytest.mark.parametrize("sizes", ["extremes", pytest.param("between", marks=pytest.mark.long)])
@pytest.mark.parametrize("name", [name for name in CHECKS if name != "leaks"])
@pytest.mark.parametrize("slug", GAMES)
def test_the_game_passes_the_check_at_every_table_size(slug, name, sizes):
    fewest, *between, most = GAMES[slug].players
    Trial(slug, probes_file(slug), between if sizes == "between" else [fewest, most]).run(CHECKS[name])


@at_every_table
def test_hidden_cards_change_no_byte_of_another_seats_view_or_events(slug, players):
    trial = Trial(slug, probes_file(slug), sizes=[players])
    trial.run(CHECKS["leaks"])
    assert trial.counts["twins that differ"] > 20, "scramble changed too little for this to mean anything"


@at_every_table
def test_moves_are_lower_case_phrases_and_each_makes_an_event(slug, players):
    state = GAMES[slug].new(players, 11)
    for _ in decisions(state, 11):
        for move in state.legal():
            assert re.fullmatch(r"[a-z][a-z0-9]*( [a-z0-9]+)*", move)
            assert state.clone().apply(move), f"{move} made no event"


@at_every_table
def test_different_seeds_give_different_deals(slug, players):
    assert len({snapshot(GAMES[slug].new(players, seed)) for seed in (0, 1, 2**64, 2**64 + 1)}) == 4


@at_every_table
def test_a_move_that_is_not_even_text_is_illegal_and_changes_nothing(slug, players):
    state = GAMES[slug].new(players, 4)

    def refuses():
        before = snapshot(state)
        for move in (None, 7, ["draw"]):
            with pytest.raises(IllegalMove):
                state.apply(move)
        assert snapshot(state) == before

    for _ in decisions(state, 4):
        refuses()
    refuses()
    assert snapshot(state) == finish(GAMES[slug].new(players, 4), 4)[1]


@at_every_table
def test_samples_follow_their_generator_and_nothing_else(slug, players):
    game = GAMES[slug]
    state = game.new(players, 7)
    view = state.view(state.seat)
    first, again, other = (finish(game.sample(view, Random(seed)), 0) for seed in (1, 1, 2))
    assert first == again != other


@at_every_table
def test_views_hold_lists_and_never_tuples(slug, players):
    state, rng = GAMES[slug].new(players, 8), Random(8)

    def views_survive_json():
        for view in (state.view(state.seat), state.view(rng.choice([None, *range(players)])), state.reveal()):
            assert json.loads(json.dumps(view)) == view

    for _ in decisions(state, 8):
        views_survive_json()
    views_survive_json()


@at_every_table
def test_every_event_makes_a_whole_sentence_from_every_viewpoint(slug, players):
    game, rng = GAMES[slug], Random(9)
    state = game.new(players, 9)
    events = list(state.opening())
    while state.seat is not None:
        assert state.stage()
        events += state.apply(rng.choice(state.legal()))
    for event in events:
        for view in filter(None, [event.reveal(), *map(event.view, [None, *range(players)])]):
            sentence = game.narrate(view).format(*["Someone"] * players)
            assert re.fullmatch(r"[A-Z0-9][^\[\]{}_]*[.!]", sentence), sentence
            assert "None" not in sentence


@at_every_table
def test_the_higher_score_ranks_higher_and_the_sources_of_points_never_change(slug, players):
    state = GAMES[slug].new(players, 10)
    with pytest.raises(ValueError, match="not over"):
        state.result()
    sources = list(state.tally()[0])
    finish(state, 10)
    scores, ranks = state.result()
    assert all(list(points) == sources for points in state.tally())
    assert all(ranks[a] < ranks[b] for a in range(players) for b in range(players) if scores[a] > scores[b])
