"""What the conformance kit needs to know about Industrial Waste."""

from collections import Counter

MOST_DECISIONS = 2160
HAS_SECRETS = False
SHOWN = frozenset({"deal"})

BOX = Counter(
    order=9, materials=8, growth=8, innovation=7, recycle=7,
    advisor=4, hiring=4, tourism=3, bribery=2, accident=1,
)  # fmt: skip
MOST_MOVES = {"accident": 2, "draft": 5, "actions": 20, "auction": 51}


def modestly(state, rng, moves):
    """At random, but among the lowest bids."""
    return rng.choice(moves[:3] if state.phase == "auction" else moves)


def never(verb):
    return lambda state, rng: modestly(
        state, rng, [move for move in state.legal() if not move.startswith(verb)]
    )


def always(*verbs):
    def policy(state, rng):
        for verb in verbs:
            if moves := [move for move in state.legal() if move.startswith(verb)]:
                return moves[-1]
        return modestly(state, rng, state.legal())

    return policy


POLICIES = {
    "never grow": never("play growth"),
    "never buy": never("bid"),
    "always pass": always("pass", "decline", "save", "discard"),
    "always bid the most": always("bid"),
    "pollute and bribe": always("play order", "play tourism", "play growth", "discard recycle", "save"),
}


def check(state, before):
    """The invariants of `state`, and of the step from `before` (which may be the same state)."""
    check_cards(state)
    check_flow(state)
    assert state.supply + sum(state.stock) == 50
    assert state.supply >= (state.lot if state.phase == "auction" else 0)

    accident_may_have_struck = state.round > before.round or before.phase == "accident" or state.seat is None
    for seat in range(state.players):
        assert 14 <= state.growth[seat] <= 20
        assert 1 <= state.workers[seat] <= 5
        assert 0 <= state.waste[seat] <= 16
        assert min(state.stock[seat], state.cash[seat], state.loans[seat]) >= 0
        assert all(
            1 <= now <= then <= 5 for now, then in zip(state.tracks[seat], before.tracks[seat], strict=True)
        )
        if state.growth[seat] < before.growth[seat]:
            assert accident_may_have_struck
            assert state.waste[seat] > 8
        if state.loans[seat] < before.loans[seat]:
            assert (before.seat, before.loans[seat] - state.loans[seat]) == (seat, 1)
            assert "repay" in before.legal()
            assert state.hands[seat].cards.count("advisor") < before.hands[seat].cards.count("advisor")


def check_cards(state):
    columns, hands = state.columns, [hand.cards for hand in state.hands]
    cards = [*state.deck, *state.discards, *filter(None, state.saved)]
    cards += [card for place in (*columns, *hands) for card in place]
    assert Counter(cards + ["accident"] * state.accident_aside) == BOX
    assert ("accident" in state.deck) != state.accident_aside
    assert all(len(set(column)) == len(column) <= 3 for column in columns)
    for hand in hands:
        assert len(hand) <= 4
        assert all(hand.count(card) <= 2 for card in hand)
        assert not hand or state.phase not in ("accident", "over")


def check_flow(state):
    view = state.view(None)
    assert 1 <= state.round <= 40
    assert view["starter"] == (state.round - 1) % state.players
    assert (state.seat is None) == (state.phase == "over")
    assert (view["auction"] is not None) == (state.phase == "auction")
    if state.seat is not None:
        assert 1 <= len(state.legal()) <= MOST_MOVES[state.phase]
    if (auction := view["auction"]) and auction["high_bid"]:
        assert state.cash[auction["high_bidder"]] >= auction["high_bid"]


def scramble(state, observer, rng):
    """Changes all that nobody can see: the order of the deck, and the shuffles to come."""
    state.deck, state.seed = rng.sample(state.deck, len(state.deck)), rng.getrandbits(64)
