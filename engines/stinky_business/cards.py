"""What a seat may do with the cards it has drawn and the cards in its hand."""

from engines.events import Event
from engines.stinky_business import told
from engines.stinky_business.position import CLOSED, HAS_ROOM, Board, Choices, Position
from engines.stinky_business.tables import DONE, Card, Keeps, Moves, Tables


def _ways_to_keep(card: Card, boards: tuple[Board, ...], hand_has_room: bool, littering: bool) -> Moves:
    if card.board is None:  # junk never enters a hand (R9)
        return (card.landfill,)
    moves: Moves = ()
    if boards[card.board].status == HAS_ROOM:
        moves += (card.place,)
    if hand_has_room:
        moves += (card.hold,)
    # In littering, a card that an open board could still use may not be thrown away (R8).
    if littering and moves and boards[card.board].status != CLOSED:
        return moves
    return (*moves, card.landfill)


def _keeps(tables: Tables, boards: tuple[Board, ...], hand_has_room: bool, littering: bool) -> Keeps:
    return {
        name: _ways_to_keep(card, boards, hand_has_room, littering) for name, card in tables.cards.items()
    }


def work_out_choices(state: Position, seat: int) -> Choices:
    """They hold until the seat's hand, or the status of one of its boards, changes."""
    tables, hand, boards = state.tables, state.hands[seat], state.boards[seat]
    loads: Moves = ()
    for name in hand:
        card = tables.cards[name]
        if card.board is not None and boards[card.board].status == HAS_ROOM and card.load not in loads:
            loads += (card.load,)

    # There are under 500 situations, and all games with this component set share their answers.
    hand_has_room = len(hand) < tables.hand_limit
    bio, paper, plastic, glass, aluminium = boards
    situation = (hand_has_room, bio.status, paper.status, plastic.status, glass.status, aluminium.status)
    try:
        littering, recycling = tables.keeps[situation]
    except KeyError:
        littering = _keeps(tables, boards, hand_has_room, littering=True)
        recycling = _keeps(tables, boards, hand_has_room, littering=False)
        tables.keeps[situation] = littering, recycling
    state.choices[seat] = choices = (littering, recycling, loads, (*loads, DONE))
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
