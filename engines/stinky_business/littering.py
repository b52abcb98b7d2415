"""Phase 1: in littering, each seat draws cards, keeps one, and leaves the others in sector I."""

from engines.chance import shuffled
from engines.events import Event
from engines.stinky_business import events
from engines.stinky_business.position import Position
from engines.stinky_business.tables import JUNK

_all_junk = frozenset(JUNK).issuperset


def draw(state: Position, seat: int, happened: list[Event]) -> list[str]:
    """A draw of nothing but junk is shown and replaced, as long as there is anything better to draw (R6)."""
    cards = state.draw(state.tables.litter_draw, happened)
    while _all_junk(cards) and not _all_junk([*state.deck, *state.discards, *state.surplus]):
        state.discards += cards
        happened.append(events.redraw(seat, sorted(cards)))
        cards = state.draw(state.tables.litter_draw, happened)
    cards.sort()
    happened.append(events.draw(seat, len(cards), cards.copy()))
    return cards


def leave_the_rest(state: Position, seat: int, happened: list[Event]) -> None:
    if rest := state.drawn:
        state.piles[0], state.drawn = state.piles[0] + rest, []
        happened.append(events.litter(seat, len(rest), rest))


def refill(state: Position, happened: list[Event]) -> None:
    """Brings sector I to its size, by drawing or by discarding at random. Then a golden card joins it."""
    pile, size = state.piles[0], state.tables.sector_size
    added, removed = [], 0
    if len(pile) < size:
        added = state.draw(size - len(pile), happened)
    elif len(pile) > size:
        removed = len(pile) - size
        pile = shuffled(pile, state.seed, f"surplus {state.round}")
        state.surplus += tuple(pile[size:])
        del pile[size:]
    golden, state.golden = state.golden[0], state.golden[1:]
    state.piles[0] = [*pile, *added, golden]
    happened.append(events.refill(len(added), removed, golden))
