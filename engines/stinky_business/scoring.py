"""Points by source, as if the game ended now."""

from engines.stinky_business.position import Board, Position
from engines.stinky_business.tables import Pile, Tables

Holdings = tuple[int, int, tuple[Board, ...], Pile, tuple[int | None, ...], tuple[int, ...], int]
"""All that a seat scores for, apart from its hand. In order: the seat, its money, its boards, its landfill,
every row's owner, every row's plants, and the number of its incinerators."""


def holdings_of(state: Position, seat: int) -> Holdings:
    money, boards, landfill = state.money[seat], state.boards[seat], state.landfills[seat]
    return seat, money, boards, landfill, state.owners, state.plants, state.incinerators.count(seat)


def points(state: Position, seat: int, hand: Pile) -> dict[str, int]:
    """`hand` is the seat's hand, or is empty for a viewer who may not see it."""
    return points_for(state.tables, holdings_of(state, seat), hand)


def points_for(tables: Tables, holdings: Holdings, hand: Pile) -> dict[str, int]:
    seat, money, boards, landfill, owners, plants, incinerators = holdings
    faces = tables.cards
    full_rows = open_boards = in_hand = 0
    for row in tables.rows:
        if owners[row.index] == seat and plants[row.index] == 2:
            full_rows += tables.sectors[row.sector].full_row_points
    for board in boards:
        if board.capacity:
            open_boards += 1
    for card in hand:
        in_hand += faces[card].points
    toxic = landfilled = 0
    for card in landfill:
        if card == "toxic":
            toxic += faces[card].points
        else:
            landfilled += faces[card].points
    return {
        "Money": money // tables.money_per_point,
        "Full rows": full_rows,
        "Open boards": tables.open_board_points[open_boards],
        "Incinerators": incinerators * tables.incinerator_points,
        "Landfill: toxic": toxic,
        "Landfill: other": landfilled,
        "Cards in hand": in_hand,
    }
