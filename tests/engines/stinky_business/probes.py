"""What the conformance kit needs to know about Stinky Business."""

from collections import Counter
from itertools import chain

from engines.stinky_business.tables import JUNK

MOST_DECISIONS = 1499
HAS_SECRETS = True
SHOWN = frozenset({"redraw", "inspect"})

BOX = {
    "bio 1": 13,
    "bio 2": 14,
    "paper 2": 10,
    "paper 3": 8,
    "plastic 3": 10,
    "plastic 4": 6,
    "glass 5": 6,
    "golden glass 7": 4,
    "golden aluminium 12": 3,
    "golden aluminium 15": 3,
    "garbage": 28,
    "toxic": 5,
}
TYPES = ("bio", "paper", "plastic", "glass", "aluminium")
SPACES = (6, 5, 4, 3, 2)
MARKERS = {2: 12, 3: 8, 4: 6, 5: 5}
MOST_OPTIONS = {"litter": 9, "declare": 2, "buy": 28, "recycle": 20, "load": 3}


def preferring(*starts):
    def policy(state, rng):
        for start in starts:
            if moves := [move for move in state.legal() if move.startswith(start)]:
                return rng.choice(moves)
        return rng.choice(state.legal())

    return policy


POLICIES = {
    "never buy": preferring("invest", "done"),
    "always resign": preferring("resign"),
    "always landfill": preferring("landfill", "invest", "buy second plant", "buy first plant", "done"),
    "always spend": preferring("invest", "buy", "place", "load", "hold", "done"),
}


def every_card(state):
    on_boards = [board.cards for boards in state.boards for board in boards]
    places = [state.deck, state.golden, state.discards, state.surplus, state.drawn]
    return list(chain(*places, *state.piles, *state.hands, *state.landfills, *on_boards))


def check(state, before):
    """The invariants of `state`, and of the step from `before` (which may be the same state)."""
    check_cards(state)
    check_pieces(state)
    check_step(state, before)
    assert 1 <= state.round <= 10
    if state.seat is None:
        assert (state.round, state.phase, state.legal()) == (10, "over", ())
    else:
        assert 1 <= len(state.legal()) <= MOST_OPTIONS[state.phase]


def check_cards(state):
    littering = state.phase == "litter"
    assert Counter(every_card(state)) == BOX
    assert len(state.golden) == 10 - state.round + littering
    assert all(card.startswith("golden") for card in state.golden)
    assert len(state.piles[0]) <= (15 if littering else 13)
    assert max(map(len, state.piles[1:])) <= 13
    assert bool(state.drawn) == (state.phase in ("litter", "recycle"))
    for hand in state.hands:
        assert len(hand) <= 2
        assert not set(hand) & set(JUNK)


def check_pieces(state):
    for seat, boards in enumerate(state.boards):
        for type, spaces, board in zip(TYPES, SPACES, boards, strict=True):
            capacity, multiplier, cards = board.capacity, board.multiplier, board.cards
            assert len(cards) <= capacity <= spaces - (multiplier - 1)
            assert not cards or all(type in card.split() for card in cards)
            assert 1 <= multiplier <= (4 if capacity else 1)
        plants = sum(count for owner, count in zip(state.owners, state.plants, strict=True) if owner == seat)
        assert state.markers[seat] + plants + state.incinerators.count(seat) == MARKERS[state.players]
    for index, left in enumerate(state.supply):
        assert left + sum(boards[index].capacity for boards in state.boards) == state.players + 3 - index
    for owner, plants in zip(state.owners, state.plants, strict=True):
        assert plants in ((0,) if owner is None else (1, 2))
    assert state.unlocked == (any(state.plants[:3]), any(state.plants[3:7]), True)
    assert min(*state.money, *state.markers, *state.supply) >= 0


def limited_items(state):
    """How many facilities, rows and incinerators have been bought in all."""
    return sum(owner is not None for owner in state.owners + state.incinerators) - sum(state.supply)


def check_step(state, before):
    if state.round != before.round or state.seat is None:
        assert state.round - before.round in (0, 1)
        assert not any(board.cards for boards in state.boards for board in boards)
        assert not state.piles[0] or state.phase != "litter"

    bought = state.markers != before.markers
    for seat in range(state.players):
        assert state.landfills[seat][: len(before.landfills[seat])] == before.landfills[seat]
        for now, then in zip(state.boards[seat], before.boards[seat], strict=True):
            assert now.capacity >= then.capacity
            assert now.multiplier >= then.multiplier
            bought |= (now.capacity, now.multiplier) != (then.capacity, then.multiplier)
    assert all(now >= then for now, then in zip(state.plants, before.plants, strict=True))
    owners = zip(state.owners + state.incinerators, before.owners + before.incinerators, strict=True)
    assert all(then in (None, now) for now, then in owners)

    # Only an investor buys, in its one turn, and it makes at most one limited purchase there.
    limited = limited_items(state) - limited_items(before)
    if bought:
        assert (before.phase, before.declared[before.seat]) == ("buy", "invest")
        assert (state.phase, state.seat) == ("buy", before.seat)
        assert state.limited_bought == before.limited_bought + limited
    elif state is not before and state.phase == before.phase == "buy":
        assert state.order.index(state.seat) > state.order.index(before.seat)


def scramble(state, observer, rng):
    """Deals again every card that `observer` cannot see."""
    hands = [seat for seat in range(state.players) if seat != observer and state.seat is not None]
    piles = range(2 if state.phase == "load" else 3)
    drawn = () if observer == state.seat else state.drawn
    hidden = [*(state.hands[seat] for seat in hands), *(state.piles[index] for index in piles)]
    cards = list(chain(state.deck, state.golden, state.surplus, drawn, *hidden))
    rng.shuffle(cards)

    def deal(like):
        return [cards.pop() for _ in like]

    cards.sort(key=lambda card: card.startswith("golden"))
    state.golden = tuple(deal(state.golden))
    rng.shuffle(cards)
    cards.sort(key=lambda card: card not in JUNK)
    for seat in hands:
        state.hands[seat] = tuple(sorted(deal(state.hands[seat])))
    rng.shuffle(cards)
    for index in piles:
        state.piles[index] = deal(state.piles[index])
    state.deck, state.surplus = deal(state.deck), tuple(deal(state.surplus))
    state.drawn = sorted(deal(drawn)) or state.drawn
    state.seed, state._legal = rng.getrandbits(64), ()
