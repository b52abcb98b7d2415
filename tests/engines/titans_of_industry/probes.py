"""What the conformance kit needs to know about Titans of Industry."""

import re
from operator import attrgetter

from engines.titans_of_industry.goods import SHORT
from engines.titans_of_industry.scoring import track_points

MOST_DECISIONS = 2500
HAS_SECRETS = True
SHOWN = frozenset()
MOST_OPTIONS = {"place": 44, "target": 30, "produce": 18, "sell": 15, "buy": 13, "pay set": 12}


def preferring(*starts):
    """Plays at random among the moves that begin with the first pattern to fit any."""

    def policy(state, rng):
        for start in starts:
            if moves := [move for move in state.legal() if re.match(start, move)]:
                return rng.choice(moves)
        return rng.choice(state.legal())

    return policy


def in_debt_then_in_funds(last_word):
    """Runs up loans at the Warehouse, and leaves the money pile to grow for a repayment in 1927."""
    build = preferring("buy b", "pass", "place train", r"place b\d")
    spend = preferring("pass", "buy goods", "place buy goods", r"place b\d", "done")
    collect = preferring("pass", "place money", r"place b\d", "done", last_word)
    return lambda state, rng: {1921: build, 1927: collect}.get(state.year, spend)(state, rng)


POLICIES = {
    "always repay": in_debt_then_in_funds("repay"),
    "never repay": in_debt_then_in_funds("stop"),
    "never buy": preferring("pass"),
    "always pass": preferring("pass", "done", "skip", "stop"),
    "always buy": preferring("buy", "place buy", "sell", "repay"),
    "always train": preferring("place train", "place temp worker", "pass"),
    "always bribe": preferring("buy", "place bribe", "place f"),
    "crowd the Businesses": preferring("buy b", "place (wood|stone)", r"place b\d", "sell"),
}


def check(state, before):
    """The invariants of `state`, and of the step from `before` (which may be the same state)."""
    seats = range(len(state.order))
    assert sorted(state.order) == list(seats)
    assert 1921 <= before.year <= state.year <= 1927
    if state.seat is None:
        assert (state.year, state.phase) == (1927, "over")
    else:
        assert 1 <= len(state.legal()) <= MOST_OPTIONS.get(state.decision, 12)
    check_holdings(state, before, seats)
    check_cards(state, seats)
    check_workers(state, seats)


def check_holdings(state, before, seats):
    assert min(*state.cash, *state.loans, *state.piles.values()) >= 0
    assert not any(goods & SHORT for goods in state.goods)
    assert max(state.piles.values()) <= state.year - 1920
    for seat in seats:
        assert state.upkeep[seat] == sum(stack[-1].upkeep for stack in state.stacks_of(seat))
        assert state.rent[seat] >= before.rent[seat]
        assert state.sales[seat] >= before.sales[seat]
        if (state.stacks_of(seat), state.chits_of(seat)) != (before.stacks_of(seat), before.chits_of(seat)):
            assert sum(track_points(state, seat).values()) > sum(track_points(before, seat).values())
        if state.loans[seat] > before.loans[seat]:
            assert state.cash[seat] <= 2
        assert state.loans[seat] >= before.loans[seat] or before.phase == "repayment"


def check_cards(state, seats):
    stacks = [stack for seat in seats for stack in state.stacks_of(seat)]
    years_begun = 0 if state.phase == "setup" else state.year - 1920
    seen = [*state.market.values(), *state.discarded, *(card for stack in stacks for card in stack)]
    seen += [state.card] if state.decision == "site" else []
    for kind, deck in zip(("factory", "business"), state.decks, strict=True):
        assert len(deck) == len(seats) * (7 - years_begun)
        assert sum(card.kind == kind for card in seen) == len(seats) * years_begun
    assert len({*seen, *state.decks[0], *state.decks[1]}) == 14 * len(seats)

    assert len(state.stacks) == 5 * len(seats)
    for site, stack in enumerate(state.stacks):
        levels = [card.level for card in stack]
        assert levels == sorted(set(levels))
        assert all(state.site_of[card] == site for card in stack)
        assert state.plan[site] == (stack[-1].moves.place if stack else "")
        assert state.chits[site] in ((0, 1) if stack else (0,))
    assert sum(state.chits) <= 2 * years_begun

    strategies = [card for place in (state.strategy_deck, *state.strategies, *state.drawn) for card in place]
    assert len(strategies) == len(set(strategies)) == 21
    if state.phase != "setup":
        assert all(1 <= len(kept) <= 4 for kept in state.strategies)
    if state.decision == "pay strategy":
        assert len(state.strategy_deck) >= 9


def check_workers(state, seats):
    trainees = [*state.training[0], *state.training[1]]
    out = [*trainees, *state.spaces.values(), *(seat for crew in state.workers.values() for seat in crew)]
    for seat in seats:
        assert 4 <= state.hired[seat] <= state.hired[seat] + trainees.count(seat) <= 6
        assert state.reserve[seat] == 6 - state.hired[seat] - trainees.count(seat)
        assert state.hand[seat] >= 0
        assert state.hand[seat] + out.count(seat) == state.hired[seat] + (state.temp_worker == seat)

    assert set(state.workers) <= {stack[-1] for stack in state.stacks if stack}
    shared = [crew for card, crew in state.workers.items() if card.kind == "factory" and len(crew) > 1]
    assert len(shared) == (state.spaces["bribe"] is not None and state.decision != "target")
    assert all(len(crew) == len(set(crew)) == 2 for crew in shared)
    for card, sets_left in state.allowance.items():
        assert state.seat in state.workers[card]
        assert 0 <= sets_left <= len(state.workers[card])


def scramble(state, observer, rng):
    """Deals again all that `observer` cannot see: the decks, others' strategy cards, an undrawn order."""
    state.decks = tuple(
        tuple(sorted(rng.sample(deck, len(deck)), key=attrgetter("level"))) for deck in state.decks
    )
    if state.phase == "setup":
        state.order = tuple(rng.sample(state.order, len(state.order)))
    others = [seat for seat in state.order if seat != observer]
    cards = [*state.strategy_deck]
    cards += [card for seat in others for card in state.strategies[seat] + state.drawn[seat]]
    rng.shuffle(cards)
    for seat in others:
        state.strategies[seat] = tuple(cards.pop() for _ in state.strategies[seat])
        state.drawn[seat] = tuple(cards.pop() for _ in state.drawn[seat])
    state.strategy_deck = tuple(cards)
    state.resume()
