"""What a seat may do with the cards it has drawn and the cards in its hand."""

from engines.events import Event
from engines.stinky_business.position import LITTER, Board, Position, replaced, without


def card_moves(state: Position, seat: int) -> list[str]:
    """Every way to keep a drawn card, then every load from the hand. Equal cards give one move."""
    faces, boards, hand = state.tables.cards, state.boards[seat], state.hands[seat]
    hand_has_room = len(hand) < state.tables.hand_limit
    moves = []
    previous = None
    for name in state.drawn:
        if name == previous:
            continue
        card, previous = faces[name], name
        if card.board is None:  # junk never enters a hand (R9)
            moves.append(card.landfill)
            continue
        board = boards[card.board]
        fits = len(board.cards) < board.capacity
        if fits:
            moves.append(card.place)
        if hand_has_room:
            moves.append(card.hold)
        # In littering, a card that an open board could still use may not be thrown away (R8).
        if state.phase != LITTER or not board.capacity or not (fits or hand_has_room):
            moves.append(card.landfill)
    for name in hand:
        card = faces[name]
        assert card.board is not None
        board = boards[card.board]
        if len(board.cards) < board.capacity and card.load not in moves:
            moves.append(card.load)
    return moves


def move_card(state: Position, seat: int, verb: str, name: str) -> Event:
    card = state.tables.cards[name]
    if verb == "load":
        state.hands[seat] = without(state.hands[seat], name)
    else:
        state.drawn = without(state.drawn, name)

    if verb == "hold":
        state.hands[seat] = tuple(sorted((*state.hands[seat], name)))
        return Event("hold", {"seat": seat}, seat, {"card": name})
    if verb == "landfill":
        state.landfills[seat] += (name,)
        return Event("landfill", {"seat": seat, "card": name, "points": card.points})
    assert card.board is not None
    capacity, multiplier, cards = state.boards[seat][card.board]
    state.boards[seat] = replaced(state.boards[seat], card.board, Board(capacity, multiplier, (*cards, name)))
    return Event(verb, {"seat": seat, "card": name})
