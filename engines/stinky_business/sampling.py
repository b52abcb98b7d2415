"""Guesses the hidden cards, so that a bot has a full state to search on."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from random import Random

from engines.events import Json
from engines.stinky_business.memory import SOME_GOLDEN, recall
from engines.stinky_business.position import LITTER, OVER, Board, turn_order
from engines.stinky_business.state import StinkyState
from engines.stinky_business.tables import JUNK, RECYCLABLES, SECTORS, Tables

DRAW_PILE = 3  # The draw pile's index in a list of the face-down piles, after the three sectors.


def sample(view: Json, rng: Random, events: Sequence[Json], tables: Tables) -> StinkyState:
    state = _as_seen(view, rng.getrandbits(64), tables)
    _deal_unseen(state, view, rng, events)
    return state


def _as_seen(view: Json, seed: int, tables: Tables) -> StinkyState:
    """A state with all that the view shows, and none of the hidden cards."""
    seats = view["players"]
    sectors = [view["sectors"][name] for name in SECTORS]
    state = StinkyState(tables, len(seats), seed)
    state.round, state.phase, state.seat = view["round"], view["phase"], view["to_move"]
    state.order, state.seats_after = turn_order(state.round, len(seats))
    state.drawn, state.limited_bought = list(view["drawn"] or ()), view["limited_bought"]
    if at := view["recycling"]:
        state.row = [(SECTORS[row.sector], row.number) for row in tables.rows].index(
            (at["sector"], at["row"])
        )

    state.discards = [card for card, count in sorted(view["discards"].items()) for _ in range(count)]
    state.piles = [list(sector["cards"] or ()) for sector in sectors]
    state.supply = tuple([view["tokens"][type]["supply"] for type in RECYCLABLES])
    state.unlocked = tuple([not sector["locked"] for sector in sectors])
    state.owners = tuple([row["owner"] for sector in sectors for row in sector["rows"]])
    state.plants = tuple([row["plants"] for sector in sectors for row in sector["rows"]])
    state.incinerators = tuple([space["owner"] for space in view["incinerators"]])

    for seat, player in enumerate(seats):
        state.money[seat], state.markers[seat] = player["money"], player["markers"]
        state.declared[seat] = player["declared"]
        state.hands[seat], state.landfills[seat] = tuple(player["hand"] or ()), tuple(player["landfill"])
        boards = [player["boards"][type] for type in RECYCLABLES]
        state.boards[seat] = tuple([Board(b["capacity"], b["multiplier"], tuple(b["cards"])) for b in boards])
    return state


def _unseen(state: StinkyState) -> Counter[str]:
    """The cards of the box that the state does not hold yet."""
    on_boards = [board.cards for boards in state.boards for board in boards]
    unseen = Counter(state.tables.ordinary + state.tables.golden)
    seen = chain(state.drawn, state.discards, *state.piles, *state.hands, *state.landfills, *on_boards)
    return unseen - Counter(seen)


def _claim(unseen: Counter[str], cards: Iterable[str], most: int) -> list[str]:
    """Takes up to `most` of these cards out of `unseen`, passing over any that are not in it."""
    claimed: list[str] = []
    for card in cards:
        if len(claimed) == most:
            break
        if unseen.get(card):
            unseen[card] -= 1
            claimed.append(card)
    return claimed


def _pull(piles: Sequence[list[str]], count: int, wanted: Callable[[str], bool]) -> list[str]:
    """Takes up to `count` wanted cards out of the piles, using up each pile before trying the next."""
    pulled: list[str] = []
    for pile in piles:
        if len(pulled) == count:
            break
        for card in list(filter(wanted, pile))[: count - len(pulled)]:
            pile.remove(card)
            pulled.append(card)
    return pulled


def _deal_unseen(state: StinkyState, view: Json, rng: Random, events: Sequence[Json]) -> None:
    tables = state.tables
    is_golden = frozenset(tables.golden).__contains__

    # Count the hidden cards in each face-down pile.
    sizes = [
        view["sectors"][name]["size"] - len(pile) for name, pile in zip(SECTORS, state.piles, strict=True)
    ]
    sizes.append(view["deck_size"])

    # Cards that a rival is choosing from are dealt with the pile that they came from.
    source = SECTORS.index(view["recycling"]["sector"]) if view["recycling"] else DRAW_PILE
    hidden_draw = view["drawn_size"] - len(state.drawn)
    sizes[source] += hidden_draw

    # First set aside what the seat remembers. With no history, it knows only where golden cards were added.
    if events:
        known, deck = recall(events, tables, rng)
    else:
        added = (state.phase not in (LITTER, OVER), state.round > 1, state.round > 2)
        known, deck = [[SOME_GOLDEN] * joined for joined in added], []
    unseen = _unseen(state)
    rng.shuffle(deck)
    piles = [_claim(unseen, cards, size) for cards, size in zip([*known, deck], sizes, strict=True)]
    loose = list(unseen.elements())

    # The golden pile holds only golden cards, and a hand holds no junk. If too few such cards are loose,
    # they are taken back from those that were set aside.
    rng.shuffle(loose)
    anywhere = [loose, *reversed(piles)]
    state.golden = tuple(_pull(anywhere, view["golden_size"], is_golden))

    # A sector that is known to hold some golden card gets one. Then the rivals' hands are dealt.
    for cards, pile, size in zip(known, piles, sizes, strict=False):
        if SOME_GOLDEN in cards and len(pile) < size:
            pile += _pull([loose], 1, is_golden)
    for seat, player in enumerate(view["players"]):
        if player["hand"] is None:
            hand = _pull(anywhere, player["hand_size"], lambda card: card not in JUNK)
            state.hands[seat] = tuple(sorted(hand))

    # All the other cards fill the piles, and the face-down part of the discards.
    rng.shuffle(loose)
    for pile, size in zip(piles, sizes, strict=True):
        pile += [loose.pop() for _ in range(size - len(pile))]
    state.surplus = tuple(loose)
    if hidden_draw:
        rng.shuffle(piles[source])
        state.drawn = sorted([piles[source].pop() for _ in range(hidden_draw)])
    rng.shuffle(piles[DRAW_PILE])
    state.deck = piles.pop()
    state.piles = [shown + guessed for shown, guessed in zip(state.piles, piles, strict=True)]
