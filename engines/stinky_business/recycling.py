"""Phase 3: the recycling plants draw from their sectors, and then the incinerators burn sector III."""

from engines.chance import shuffled
from engines.events import Event
from engines.stinky_business import events
from engines.stinky_business.position import Position
from engines.stinky_business.tables import SECTORS, Row


def draw(state: Position, seat: int, row: Row, happened: list[Event]) -> list[str]:
    """The row's owner takes cards at random from the row's sector, or all of them if there are too few."""
    pile, count = state.piles[row.sector], row.draws[state.plants[row.index] - 1]
    if count < len(pile):
        pile = shuffled(pile, state.seed, row.shuffle_names[state.round])
    cards, state.piles[row.sector] = pile[:count], pile[count:]
    cards.sort()
    happened.append(events.recycle(seat, SECTORS[row.sector], row.number, len(cards), cards.copy()))
    return cards


def put_back(state: Position, seat: int) -> Event:
    """The cards that the seat has not kept return to their sector."""
    sector, rest = state.tables.rows[state.row].sector, state.drawn
    state.piles[sector], state.drawn = state.piles[sector] + rest, []
    return events.put_back(seat, SECTORS[sector], len(rest), rest)


def incinerate(state: Position, happened: list[Event]) -> None:
    # Everyone sees sector III, and what cannot burn is discarded.
    tables, shown = state.tables, sorted(state.piles[2])
    fuel, unburnable = [], []
    for card in shown:
        if card in tables.unburnable:
            unburnable.append(card)
        else:
            fuel.append(card)
    state.discards += unburnable
    happened.append(events.inspect(shown, unburnable))

    # From the top space down, each incinerator burns its full number of cards or earns nothing (R18).
    count, rate = tables.cards_per_burn, state.burn_rate()
    for space, seat in enumerate(state.incinerators, 1):
        if seat is None:
            continue
        if len(fuel) < count:
            happened.append(events.burn(seat, space, (), 0))
            continue
        burnt, fuel = fuel[:count], fuel[count:]
        state.discards += burnt
        state.money[seat] += rate
        happened.append(events.burn(seat, space, burnt, rate))
    state.piles[2] = fuel
