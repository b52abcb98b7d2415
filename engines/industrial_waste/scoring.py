"""Points by source, as if the game ended now."""

from engines.industrial_waste.position import Position


def points(state: Position, seat: int) -> dict[str, int]:
    tables, worth = state.tables, state.tables.track_points
    labour, materials, waste = state.tracks[seat]
    return {
        "Growth": state.growth[seat],
        "Innovation": worth[labour] + worth[materials] + worth[waste],
        "Cash": state.cash[seat] // tables.cash_per_point,
        "Loans": -tables.loan * state.loans[seat],
    }


def score(state: Position, seat: int) -> int:
    return sum(points(state, seat).values())
