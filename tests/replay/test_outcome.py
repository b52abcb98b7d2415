"""The closing caption names the tie-break or the fault that decided the result."""

import re
from random import Random

import pytest

from arena.replay import frames
from arena.replay.outcome import outcome
from engines import GAMES, State
from engines.game import TieBreaker, ranks_by
from tests.replay.records import play

TIMEOUT = {"kind": "timeout"}


class Ended(State):
    seat = legal = view = None

    def __init__(self, scores, *steps):
        self.scores, self.steps = scores, steps

    def tally(self):
        return [{"Points": score} for score in self.scores]

    def tie_breakers(self):
        return self.steps


def said(state, *faulted):
    return " ".join(
        outcome(state, [TIMEOUT if seat in faulted else None for seat in range(len(state.tally()))])
    )


def first_tie(slug):
    """The end of the first game of random moves in which exactly two seats have the best score."""
    for seed in range(500):
        state, rng = GAMES[slug].new(4, seed), Random(seed)
        while state.seat is not None:
            state.apply(rng.choice(state.legal()))
        scores = state.result().scores
        if scores.count(max(scores)) == 2:
            return state
    raise AssertionError("No game ended in a tie.")


@pytest.mark.parametrize(
    ("slug", "ending"),
    [
        ("kyoto-protocol", r"The tie with \{\d\} goes to the later seat\."),
        ("industrial-waste", r"The tie with \{\d\} goes to the most cash: \d+ million against \d+ million\."),
        (
            "titans-of-industry",
            r"goes to the most money left after the exchange for points: \$\dK against \$\dK\.",
        ),
        ("stinky-business", r"^\{\d\} and \{\d\} share the win with \S+ points\."),
    ],
)
def test_each_game_says_how_it_settled_a_real_tie(slug, ending):
    state = first_tie(slug)
    assert said(state).startswith(f"{{{state.result().ranks.index(1)}}} ")
    assert re.search(f"{ending}$", said(state))


def test_the_step_that_parted_the_winner_from_the_runner_up_is_named():
    state = Ended(
        [9, 9, 9, 1], TieBreaker("the most gold", [1, 4, 4, 8]), TieBreaker("the most ships", [9, 2, 3, 0])
    )
    assert (
        said(state) == "{2} wins with 9 points. The tie with {0} and {1} goes to the most ships: 3 against 2."
    )


def test_a_clear_win_needs_no_reason():
    assert (
        said(Ended([-1, -5], TieBreaker("the most gold", [1, 2]))) == "{0} wins with \N{MINUS SIGN}1 point."
    )


@pytest.mark.parametrize("steps", [(), (TieBreaker("the most gold", [1, 2]),)])
def test_a_game_that_ranks_in_its_own_way_is_not_given_a_reason_that_is_untrue(steps):
    state = Ended([5, 5], *steps)
    state._ranks = lambda scores: ranks_by([2, 1])
    assert said(state) == "{0} wins with 5 points. The tie with {1} is settled by the game's own tie-break."


@pytest.mark.parametrize(
    ("scores", "faulted", "expected"),
    [
        (
            [5, 8, 1],
            [1],
            "A fault decided the result. {1} ran out of time, and ranks last despite its 8 points.",
        ),
        (
            [5, 5, 1],
            [1],
            "A fault decided the result. {1} ran out of time, and ranks last despite its 5 points.",
        ),
        ([5, 2], [1], "A fault decided the result. {1} ran out of time, and ranks last."),
        ([5, 2, 1], [1], "{1} ran out of time, and ranks last."),
    ],
)
def test_a_fault_is_named_and_said_to_decide_only_when_it_did(scores, faulted, expected):
    assert said(Ended(scores), *faulted) == f"{{0}} wins with 5 points. {expected}"


def test_nobody_wins_if_all_fault():
    assert said(Ended([5, 2]), 0, 1) == "Every bot faulted, so nobody wins."


def test_the_outcome_names_the_winner_of_the_record_in_every_viewpoint():
    record = play("kyoto-protocol", 2, bot="greedy", fault=(0, 10))
    for viewpoint in ("all", "public", "0"):
        winner, reason, _ = frames(record, viewpoint)["outcome"]
        assert winner.replace("\N{MINUS SIGN}", "-").startswith(
            f"{{1}} wins with {record['seats'][1]['score']} point"
        )
        assert reason == "A fault decided the result."
