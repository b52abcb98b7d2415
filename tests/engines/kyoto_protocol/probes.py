"""What the conformance kit needs to know about Kyoto Protocol."""

from engines.kyoto_protocol.cards import count_cards

MOST_DECISIONS = 342
HAS_SECRETS = True
"""Whether some events have a part that not every seat sees."""
SHOWN = frozenset()
"""Types of event that rightly show everyone hidden cards which the next view does not."""


def preferring(*verbs):
    def policy(state, rng):
        for verb in verbs:
            if moves := [move for move in state.legal() if move.startswith(verb)]:
                return rng.choice(moves)
        return state.legal()[0]

    return policy


def one_hoarder(state, rng):
    """Seat 0 runs the deck down while the others keep nothing, so some must pass in the closing lap."""
    hoards = state.seat == 0 or state.turns_left is not None
    return (preferring("take") if hoards else preferring("flip", "play"))(state, rng)


POLICIES = {
    "one hoarder": one_hoarder,
    "always take": preferring("take"),
    "avoid the deck": preferring("play 1 ", "flip"),
    "never flip": preferring("play", "draw", "take"),
}


def check(state, before):
    """The invariants of `state`, and of the step from `before` (which may be the same state)."""
    players, undrawn = state.players, state.undrawn()
    places = [state.offer, state.gone, *state.hands, *state.up, *state.down, *map(count_cards, undrawn)]
    in_play = [sum(counts) for counts in zip(*places, strict=True)]
    assert min(map(min, places)) >= 0
    assert sum(in_play) == (55 if players == 2 else 110)
    assert all(count <= most for count, most in zip(in_play, (30, 25, 20, 20, 15), strict=True))

    assert 1 <= state.round <= 3
    assert not any(undrawn[: state.round - 1])
    assert [len(deck) for deck in undrawn[state.round :]] == ([19, 18, 18] if players == 2 else [37, 37, 36])[
        state.round :
    ]
    if state.seat is None:
        assert state.round == 3
        assert not any(undrawn)
    else:
        if state.turns_left is None:
            assert undrawn[state.round - 1]
        else:
            assert not undrawn[state.round - 1]
            assert 1 <= state.turns_left <= players
        if state.turns_left in (None, players):
            assert sum(state.offer) == 3
        assert 1 <= len(state.legal()) <= 24 + sum(state.hands[state.seat])
        assert "pass" not in state.legal() or len(state.legal()) == 1

    moved = state.reveal() != before.reveal()
    round_ended = moved and before.turns_left == 1
    if moved and state.seat is not None:
        assert state.seat == (before.seat + 1) % players
        assert state.round == before.round + round_ended
        if before.turns_left not in (None, 1):
            assert state.turns_left == before.turns_left - 1
        elif state.turns_left is not None:
            assert state.turns_left == players
    for seat in range(players):
        for fuel in range(5):
            assert state.down[seat][fuel] >= before.down[seat][fuel]
            assert (
                state.up[seat][fuel] + state.down[seat][fuel]
                >= before.up[seat][fuel] + before.down[seat][fuel]
            )
        for now, then in ((state.shortfall, before.shortfall), (state.pollution, before.pollution)):
            assert now[seat] >= then[seat] if round_ended else now[seat] == then[seat]


def scramble(state, observer, rng):
    """Deals again every card that `observer` cannot see: the decks and the other hands."""
    others = [seat for seat in range(state.players) if seat != observer]
    undrawn = state.undrawn()
    cards = [card for deck in undrawn for card in deck]
    cards += [fuel for seat in others for fuel, held in enumerate(state.hands[seat]) for _ in range(held)]
    rng.shuffle(cards)
    for seat in others:
        state.hands[seat] = count_cards([cards.pop() for _ in range(sum(state.hands[seat]))])
    state.decks = tuple(tuple(cards.pop() for _ in deck) for deck in undrawn)
    state.drawn, state._legal = 0, None
