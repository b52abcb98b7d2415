"""Phase 4: in processing, the boards pay for their cards. Then the sectors' piles move down."""

from engines.events import Event
from engines.stinky_business import events
from engines.stinky_business.position import Board, Position


def process(state: Position, happened: list[Event]) -> None:
    """Every board pays the value of its cards times its multiplier, and the cards are discarded."""
    for seat in state.order:
        for board in state.boards[seat]:
            if board.cards:
                card, income = state.tables.cards[board.cards[0]], state.income(board)
                assert card.board is not None
                state.money[seat] += income
                state.discards += board.cards
                state.set_board(seat, card.board, Board(board.capacity, board.multiplier, ()))
                happened.append(events.process(seat, card.type, board.cards, board.multiplier, income))


def move_piles_down(state: Position) -> Event:
    """Sector III is discarded. Sector II's pile moves to sector III, and sector I's to sector II."""
    first, second, third = state.piles
    state.piles = [[], first, second]
    state.discards += third
    return events.round_end(state.round, third)
