"""Points by source, as if the game ended now."""

from engines.stinky_business.position import Position
from engines.stinky_business.tables import Pile


def points(state: Position, seat: int, hand: Pile) -> dict[str, int]:
    """`hand` is the seat's hand, or is empty for a viewer who may not see it."""
    tables = state.tables
    faces = tables.cards
    full_rows = open_boards = in_hand = 0
    for row in tables.rows:
        if state.owners[row.index] == seat and state.plants[row.index] == 2:
            full_rows += tables.sectors[row.sector].full_row_points
    for board in state.boards[seat]:
        if board.capacity:
            open_boards += 1
    for card in hand:
        in_hand += faces[card].points
    toxic = landfilled = 0
    for card in state.landfills[seat]:
        if card == "toxic":
            toxic += faces[card].points
        else:
            landfilled += faces[card].points
    return {
        "Money": state.money[seat] // tables.money_per_point,
        "Full rows": full_rows,
        "Open boards": tables.open_board_points[open_boards],
        "Incinerators": state.incinerators.count(seat) * tables.incinerator_points,
        "Landfill: toxic": toxic,
        "Landfill: other": landfilled,
        "Cards in hand": in_hand,
    }
