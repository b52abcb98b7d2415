"""What every game must do, at every table size."""

import json
import re
from random import Random

import pytest

from engines import GAMES, IllegalMove
from tests.engines.playouts import decisions, every_table, policies, probes

pytestmark = pytest.mark.parametrize(("slug", "players"), every_table())


def viewpoints(players):
    return [None, *range(players)]


def snapshot(state):
    return json.dumps([state.reveal(), state.legal(), state.seat, state.tally()])


def seen(events, seat):
    return [view for event in events if (view := event.view(seat)) is not None]


def finish(state, seed):
    moves = list(decisions(state, seed))
    return moves, snapshot(state)


def test_every_policy_ends_the_game_and_keeps_the_invariants(slug, players):
    for name, policy in policies(slug).items():
        for seed in range(4 if name == "random" else 1):
            state = GAMES[slug].new(players, seed)
            before = state.clone()
            probes(slug).check(state, before)
            for turn, _ in enumerate(decisions(state, seed, policy)):
                assert turn < probes(slug).MOST_DECISIONS, name
                probes(slug).check(state, before)
                before = state.clone()
            probes(slug).check(state, before)
            assert len(state.legal()) == 0


def test_moves_are_distinct_lower_case_phrases_and_each_can_be_made(slug, players):
    state = GAMES[slug].new(players, 11)
    for _ in decisions(state, 11):
        legal = state.legal()
        assert state.seat in range(players)
        assert len(set(legal)) == len(legal) > 0
        assert state.passive() in legal
        for move in legal:
            assert re.fullmatch(r"[a-z][a-z0-9]*( [a-z0-9]+)*", move)
            assert state.clone().apply(move), f"{move} made no event"


def test_the_seed_and_the_moves_replay_exactly(slug, players):
    game = GAMES[slug]
    first, second = (
        game.new(players, 2**127 + 5),
        game.new(players, 2**127 + 5, game.rules, game.components.data),
    )
    rng = Random(1)
    while first.seat is not None:
        move = rng.choice(first.legal())
        assert [e.reveal() for e in first.apply(move)] == [e.reveal() for e in second.apply(move)]
        assert snapshot(first) == snapshot(second)
    assert first.result() == second.result()


def test_different_seeds_give_different_deals(slug, players):
    assert len({snapshot(GAMES[slug].new(players, seed)) for seed in (0, 1, 2**64, 2**64 + 1)}) == 4


def test_a_clone_is_independent_and_has_the_same_future(slug, players):
    state = GAMES[slug].new(players, 3)
    for turn, _ in enumerate(decisions(state, 3)):
        if turn % 23 == 0:
            before, twin = snapshot(state), state.clone()
            assert snapshot(twin) == before
            future = finish(twin, turn)
            assert snapshot(state) == before
            assert finish(state.clone(), turn) == future


def test_an_illegal_move_changes_nothing(slug, players):
    game, rng = GAMES[slug], Random(4)
    vocabulary = sorted(set(decisions(game.new(players, 40), 40)))
    state = game.new(players, 4)

    def refuses_all_but_the_legal():
        before = snapshot(state)
        for move in ["", "resign now", None, 7, ["draw"], *rng.sample(vocabulary, min(6, len(vocabulary)))]:
            if move not in state.legal():
                with pytest.raises(IllegalMove):
                    state.apply(move)
        assert snapshot(state) == before

    for _ in decisions(state, 4):
        refuses_all_but_the_legal()
    refuses_all_but_the_legal()
    assert snapshot(state) == finish(game.new(players, 4), 4)[1]


def test_hidden_cards_change_no_byte_of_another_seats_view_or_events(slug, players):
    """A twin differs in all that one seat cannot see. Both then move, and must look alike to that seat."""
    probe, rng = probes(slug), Random(5)
    twins_differed = secrets_differed = 0
    for seed in (5, 6):
        state = GAMES[slug].new(players, seed)
        for move in decisions(state, seed):
            for observer in (None, rng.randrange(players)):
                twin = state.clone()
                probe.scramble(twin, observer, rng)
                twins_differed += twin.reveal() != state.reveal()
                assert json.dumps(twin.view(observer)) == json.dumps(state.view(observer))
                if observer == state.seat:
                    assert (twin.legal(), twin.passive()) == (state.legal(), state.passive())

                # A move may name a hidden card, so the twin may have to make its counterpart.
                original = state.clone()
                events = original.apply(move)
                for counterpart in [move] if move in twin.legal() else twin.legal():
                    moved = twin.clone()
                    twin_events = moved.apply(counterpart)
                    shown = any(event.type in probe.SHOWN for event in (*events, *twin_events))
                    if not shown and moved.view(observer) == original.view(observer):
                        assert json.dumps(seen(twin_events, observer)) == json.dumps(seen(events, observer))
                        secrets_differed += [e.reveal() for e in events] != [e.reveal() for e in twin_events]
    assert twins_differed > 20, "scramble changed too little for this test to mean anything"
    assert secrets_differed or not probe.HAS_SECRETS, "no private event was compared"


@pytest.mark.parametrize("remembering", [False, True])
def test_a_sampled_state_gives_the_same_view_and_legal_moves(slug, players, remembering):
    game, rng = GAMES[slug], Random(6)
    state = game.new(players, 6)
    history = list(state.opening())
    for turn in range(probes(slug).MOST_DECISIONS + 1):
        for seat in {state.seat, rng.choice(viewpoints(players))}:
            view = json.loads(json.dumps(state.view(seat)))
            guess = game.sample(view, rng, events=seen(history, seat) if remembering else ())
            assert guess.view(seat) == view == state.view(seat)
            assert guess.seat == state.seat
            probes(slug).check(guess, guess)
            if seat == state.seat:
                assert guess.legal() == state.legal()
            if turn % 29 == 0:
                finish(guess, turn)
                probes(slug).check(guess, guess)
        if state.seat is None:
            break
        history += state.apply(rng.choice(state.legal()))


def test_samples_follow_their_generator_and_nothing_else(slug, players):
    game = GAMES[slug]
    state = game.new(players, 7)
    view = state.view(state.seat)
    first, again, other = (finish(game.sample(view, Random(seed)), 0) for seed in (1, 1, 2))
    assert first == again != other


def test_views_and_events_are_plain_json_that_shares_nothing_with_the_state(slug, players):
    def ruin(value):
        if isinstance(value, dict | list):
            for item in list(value.values() if isinstance(value, dict) else value):
                ruin(item)
            value.clear()

    state, rng = GAMES[slug].new(players, 8), Random(8)
    told = [(event, event.reveal()) for event in state.opening()]
    while state.seat is not None:
        before = snapshot(state)
        for seat, view in ((state.seat, state.view(state.seat)), (None, state.reveal())):
            assert json.loads(json.dumps(view)) == view
            assert (view["you"], view["to_move"]) == (seat, state.seat)
            ruin(view)
        assert snapshot(state) == before
        told += [(event, event.reveal()) for event in state.apply(rng.choice(state.legal()))]
    assert all(event.reveal() == json.loads(json.dumps(then)) for event, then in told)


def test_every_event_makes_a_sentence_from_every_viewpoint(slug, players):
    game, rng = GAMES[slug], Random(9)
    state = game.new(players, 9)
    events = list(state.opening())
    while state.seat is not None:
        assert state.stage()
        events += state.apply(rng.choice(state.legal()))
    for view in [e.reveal() for e in events] + [
        v for seat in viewpoints(players) for v in seen(events, seat)
    ]:
        sentence = game.narrate(view).format(*["Someone"] * players)
        assert re.fullmatch(r"[A-Z0-9][^\[\]{}_]*[.!]", sentence), sentence
        assert "None" not in sentence


def test_the_result_ranks_by_score_and_only_exists_at_the_end(slug, players):
    state = GAMES[slug].new(players, 10)
    with pytest.raises(ValueError, match="not over"):
        state.result()
    sources = list(state.tally()[0])
    finish(state, 10)
    scores, ranks = state.result()
    assert all(list(points) == sources for points in state.tally())
    assert all(type(score) is int for score in scores)
    assert ranks == [1 + sum(other < rank for other in ranks) for rank in ranks]
    assert all(ranks[a] < ranks[b] for a in range(players) for b in range(players) if scores[a] > scores[b])
