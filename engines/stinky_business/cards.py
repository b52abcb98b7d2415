"""What a seat may do with the cards that it has drawn, and with the cards in its hand."""

from engines.events import Event
from engines.stinky_business import events
from engines.stinky_business.moves import DONE, Moves
from engines.stinky_business.position import LITTER, Position


def legal(state: Position, seat: int) -> Moves:
    """The moves in littering, in recycling, and in the last chance to load before processing."""
    cards, boards, hand = state.tables.cards, state.boards[seat], state.hands[seat]
    hand_has_room, littering = len(hand) < state.tables.hand_limit, state.phase == LITTER
    moves = []

    # A drawn card may go to its board, to the hand or to the landfill.
    previous = None
    for name in state.drawn:
        if name == previous:  # The cards are sorted, and equal cards give the same moves.
            continue
        previous, card = name, cards[name]
        if card.board is not None:  # Junk has no board, and never enters a hand (R9).
            board = boards[card.board]
            if board.has_room:
                moves.append(card.place)
            if hand_has_room:
                moves.append(card.hold)
            # In littering, a card that an open board could still use may not be thrown away (R8).
            if littering and board.capacity and (board.has_room or hand_has_room):
                continue
        moves.append(card.landfill)

    # A card in the hand may go to its board.
    for name in hand:
        card = cards[name]
        if card.board is not None and boards[card.board].has_room and card.load not in moves:
            moves.append(card.load)

    # In littering the seat must keep a card, so it cannot stop.
    if not littering:
        moves.append(DONE)
    return tuple(moves)


def move_card(state: Position, seat: int, move: str) -> Event:
    """`load` takes the card from the seat's hand. The other moves take it from the drawn cards."""
    verb, card = state.tables.card_moves[move]
    name = card.name
    if verb == "load":
        hand = list(state.hands[seat])
        hand.remove(name)
        state.hands[seat] = tuple(hand)
        state.put_on_board(seat, card)
        return events.load(seat, name)
    state.drawn.remove(name)
    if verb == "landfill":
        state.landfills[seat] += (name,)
        return card.landfilled[seat]
    if verb == "hold":
        state.hands[seat] = tuple(sorted([*state.hands[seat], name]))
        return events.hold(seat, name)
    state.put_on_board(seat, card)
    return events.place(seat, name)
