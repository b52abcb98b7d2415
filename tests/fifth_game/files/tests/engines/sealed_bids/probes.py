"""What the conformance kit needs to know about Sealed Bids."""

MOST_DECISIONS = 24
HAS_SECRETS = False
SHOWN = frozenset({"award"})
POLICIES = {"always the most": lambda state, rng: state.legal()[-1]}


def check(state, before):
    assert sorted(state.deck + state.won) == list(range(1, 9))
    assert {len(hand) for hand in state.hands} == {len(state.deck)}
    assert all(now >= then for now, then in zip(state.points, before.points, strict=True))


def scramble(state, observer, rng):
    state.deck[1:] = rng.sample(state.deck[1:], len(state.deck[1:]))
    for seat in range(len(state.bids)):
        if seat != observer:
            state.bids[seat] = rng.choice(state.hands[seat])
