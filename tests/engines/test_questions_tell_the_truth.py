"""The figures that a person reads on a move are the ones that the move then brings about."""

import re
from random import Random

from engines import GAMES


def choices_and_results(slug, games):
    """Gives each choice of some random games, with the chooser's own part of the view before and after it."""
    game = GAMES[slug]
    for seed in range(games):
        state, rng = game.new(2, seed=seed), Random(seed)
        while (seat := state.seat) is not None:
            view = state.view(seat)
            for choice in game.ask(view, state.legal()).choices[:20]:
                (trial := state.clone()).apply(choice.move)
                after = trial.view(seat)
                # The close of a round changes the figures again.
                if after["round"] == view["round"] and trial.seat is not None:
                    yield choice, view["players"][seat], after["players"][seat]
            state.apply(rng.choice(state.legal()[:8]))


def check_claims(slug, games, claims):
    met = set()
    for choice, before, after in choices_and_results(slug, games):
        for pattern, actual in claims.items():
            if found := re.search(pattern, f"{choice.words}. {choice.note}"):
                assert int(found[1]) == actual(before, after), choice
                met.add(pattern)
    assert met == set(claims)


def test_industrial_waste_states_each_move_s_cost_and_result():
    claims = {
        r"order for (\d+)M": lambda before, after: after["cash"] - before["cash"],
        r"Uses (\d+) material": lambda before, after: before["stock"] - after["stock"],
        r"Your waste \w+ \w+ (\d+)": lambda before, after: after["waste"],
        r"Grow to (\d+)": lambda before, after: after["growth"],
        r"[HF]ire (\d+)": lambda before, after: abs(after["workers"] - before["workers"]),
        r"[Tt]akes (\d+) loan": lambda before, after: after["loans"] - before["loans"],
        r"loans?: \N{MINUS SIGN}(\d+) point": lambda before, after: 10 * (after["loans"] - before["loans"]),
        r"Pay (\d+)M, \+": lambda before, after: before["cash"] - after["cash"],
    }
    check_claims("industrial-waste", 1, claims)


def test_stinky_business_states_each_move_s_cost_and_result():
    def income(player):
        return sum(board["income"] for board in player["boards"].values())

    claims = {
        r", \$(\d+)\.": lambda before, after: before["money"] - after["money"],
        r"Pays \$(\d+) this round": lambda before, after: income(after) - income(before),
        r"landfill\. \N{MINUS SIGN}(\d+)": lambda before, after: before["points"] - after["points"],
    }
    check_claims("stinky-business", 2, claims)
