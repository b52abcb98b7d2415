"""Points by source, as if the game ended now."""

from engines.stinky_business.position import Position
from engines.stinky_business.tables import Pile


def points(state: Position, seat: int, hand: Pile) -> dict[str, int]:
    """`hand` is as much of the seat's hand as is to be counted."""
    tables = state.tables
    faces = tables.cards
    rows = zip(tables.rows, state.owners, state.plants, strict=True)
    full_rows = [row for row, owner, plants in rows if owner == seat and plants == 2]
    open_boards = len([board for board in state.boards[seat] if board.capacity])
    toxic = landfilled = 0
    for card in state.landfills[seat]:
        if card == "toxic":
            toxic += faces[card].points
        else:
            landfilled += faces[card].points
    return {
        "Money": state.money[seat] // tables.money_per_point,
        "Full rows": sum([tables.sectors[row.sector].full_row_points for row in full_rows]),
        "Open boards": tables.open_board_points[open_boards],
        "Incinerators": state.incinerators.count(seat) * tables.incinerator_points,
        "Landfill: toxic": toxic,
        "Landfill: other": landfilled,
        "Cards in hand": sum([faces[card].points for card in hand]),
    }
