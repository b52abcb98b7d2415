"""Phase 1: the deal lays out columns of different cards."""

from engines.events import Event
from engines.industrial_waste import events
from engines.industrial_waste.position import Position
from engines.industrial_waste.tables import ACCIDENT


def lay_out(state: Position, happened: list[Event]) -> bool:
    """Deals row by row (R14), and says whether the columns are now full.

    It stops early if the deck runs out, or if the Accident is the next card.
    """
    columns, width = state.columns, len(state.columns)
    filled, places = sum(map(len, columns)), width * state.tables.column
    placed, repeats = [], []
    for card in state.deck:
        if card == ACCIDENT:
            break
        column = filled % width
        if card in columns[column]:
            repeats.append(card)
            continue
        columns[column] += (card,)
        placed.append(card)
        filled += 1
        if filled == places:
            break
    state.deck = state.deck[len(placed) + len(repeats) :]
    state.discards += repeats
    if placed or repeats:
        happened.append(events.deal(placed, repeats))
    return filled == places


def reshuffle(state: Position, happened: list[Event], with_accident: bool) -> None:
    """Shuffles the discards back into the deck, and the Accident too if the round is closing (R13)."""
    cards, state.discards = [*state.deck, *state.discards], []
    if with_accident:
        cards.append(ACCIDENT)
        state.accident_aside = False
    state.shuffle_into_deck(cards)
    happened.append(events.reshuffle(len(cards), with_accident))
