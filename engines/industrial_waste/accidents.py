"""An accident strikes when its card turns up in the deal, and once more at the end of the game."""

from engines.events import Event
from engines.industrial_waste import events
from engines.industrial_waste.position import CLOCKWISE, Position, at_most
from engines.industrial_waste.scoring import score
from engines.industrial_waste.tables import BRIBERY, GREEN


def polluters(state: Position) -> list[int]:
    """The seats outside the green zone, clockwise from the starter (R17)."""
    zones, waste = state.tables.zones, state.waste
    return [seat for seat in CLOCKWISE[state.players][state.starter()] if zones[waste[seat]] != GREEN]


def may_bribe(state: Position, seat: int) -> bool:
    """Only a saved Bribery can be used (R16)."""
    return state.saved[seat] == BRIBERY


def fine(state: Position, seat: int, happened: list[Event], bribing: bool) -> None:
    """The seat pays its zone's fine. It also loses growth, unless it pays a bribe as well."""
    zone = state.zone(seat)
    bribe = lost = 0
    if bribing:
        bribe = state.tables.bribe
        state.saved[seat] = None
        state.discards.append(BRIBERY)
        happened.append(events.bribe(seat, bribe))
    else:
        lost = at_most(state.growth[seat] - state.tables.start_growth, zone.growth_lost)
        state.growth[seat] -= lost
    happened.append(events.fine(seat, zone.name, zone.fine, lost))
    state.pay(seat, zone.fine + bribe, happened)


def closing_accident(state: Position, happened: list[Event]) -> None:
    """Nobody is asked to decide: a saved Bribery is used exactly when it helps (R12, R18)."""
    seats = polluters(state)
    happened.append(events.accident(True, seats))
    for seat in seats:
        fine(state, seat, happened, bribing=may_bribe(state, seat) and _bribe_helps(state, seat))


def _bribe_helps(state: Position, seat: int) -> bool:
    def score_and_cash(bribing: bool) -> tuple[int, int]:
        trial = state.clone()
        fine(trial, seat, [], bribing)
        return score(trial, seat), trial.cash[seat]

    return score_and_cash(bribing=True) > score_and_cash(bribing=False)
