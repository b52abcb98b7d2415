"""What a seat may do with the cards it has drawn and the cards in its hand."""

from engines.events import Event
from engines.stinky_business import told
from engines.stinky_business.position import Choices, Position
from engines.stinky_business.tables import Card, Moves

CLOSED, HAS_ROOM, FULL = "closed", "has room", "full"  # a board


def _ways_to_keep(card: Card, boards: list[str], hand_has_room: bool, littering: bool) -> Moves:
    if card.board is None:  # junk never enters a hand (R9)
        return (card.landfill,)
    moves: Moves = ()
    if boards[card.board] == HAS_ROOM:
        moves += (card.place,)
    if hand_has_room:
        moves += (card.hold,)
    # In littering, a card that an open board could still use may not be thrown away (R8).
    if littering and moves and boards[card.board] != CLOSED:
        return moves
    return (*moves, card.landfill)


def work_out_choices(state: Position, seat: int) -> Choices:
    """They hold until the seat's hand or boards change. Equal cards give one move."""
    tables, hand = state.tables, state.hands[seat]
    boards = []
    for board in state.boards[seat]:
        boards.append(
            CLOSED if not board.capacity else HAS_ROOM if len(board.cards) < board.capacity else FULL
        )

    loads: Moves = ()
    for name in hand:
        card = tables.cards[name]
        if card.board is not None and boards[card.board] == HAS_ROOM and card.load not in loads:
            loads += (card.load,)

    # There are under 500 such situations, and all games with this component set share their answers.
    hand_has_room = len(hand) < tables.hand_limit
    situation = (hand_has_room, *boards)
    if not (keeps := tables.keeps.get(situation)):
        keeps = tables.keeps[situation] = tuple(
            {
                name: _ways_to_keep(card, boards, hand_has_room, littering)
                for name, card in tables.cards.items()
            }
            for littering in (True, False)
        )
    state.choices[seat] = choices = (keeps[0], keeps[1], loads)
    return choices


def move_card(state: Position, seat: int, move: str) -> Event:
    verb, card = state.tables.card_moves[move]
    name = card.name
    if verb == "landfill":
        state.drawn.remove(name)
        state.landfills[seat] += (name,)
        return card.landfilled[seat]
    if verb == "hold":
        state.drawn.remove(name)
        state.set_hand(seat, [*state.hands[seat], name])
        return told.hold(seat, name)

    assert card.board is not None
    board = state.boards[seat][card.board]
    state.set_board(seat, card.board, board.capacity, board.multiplier, (*board.cards, name))
    if verb == "place":
        state.drawn.remove(name)
        return told.place(seat, name)
    hand = [*state.hands[seat]]
    hand.remove(name)
    state.set_hand(seat, hand)
    return told.load(seat, name)
