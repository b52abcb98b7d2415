"""Phase 2: the seats place one worker at a time, until none has a worker and somewhere to put it."""

from engines.events import Event
from engines.titans_of_industry.goods import GOODS, SYMBOLS
from engines.titans_of_industry.position import MOST_WORKERS, PILES, Position
from engines.titans_of_industry.tables import BUSINESS, FACTORY, Building

OPEN_TO_ALL = (
    *PILES,
    *("factory boost", "business boost", "buy goods", "buy strategy"),
    *("temp worker", "factory upgrade", "business upgrade"),
)
SPACES = (*OPEN_TO_ALL, "order 1", "order 2", "bribe")
"""Each holds one worker. `train` is shared, so it is not among them."""
PLACE = {space: f"place {space}" for space in (*SPACES, "train")}
SPACE_IN = {move: space for space, move in PLACE.items()}
_OPEN_TO_ALL = [(space, PLACE[space]) for space in OPEN_TO_ALL]


def survey(position: Position) -> None:
    """Lists the stacks by their top cards, which stay as they are until the workers come home."""
    position.board = {stack.top: stack for stacks in position.stacks for stack in stacks}


def begin(position: Position, events: list[Event]) -> None:
    survey(position)
    _next_go(position, position.order, events)


def place_options(position: Position, seat: int) -> tuple[str, ...]:
    workers, spaces = position.workers, position.spaces
    moves = [card.moves["place"] for card in position.board if card not in workers or card.kind == BUSINESS]
    moves += [move for space, move in _OPEN_TO_ALL if space not in spaces]

    # A seat may take only one of the two Player Order spaces (R19).
    first, second = spaces.get("order 1"), spaces.get("order 2")
    if first is None and second != seat:
        moves.append(PLACE["order 1"])
    if second is None and first != seat:
        moves.append(PLACE["order 2"])

    # A bribe needs a second worker and a Factory to send it to (R9).
    if "bribe" not in spaces and position.hand[seat] > 1:
        for card, seats in workers.items():
            if card.kind == FACTORY and seat not in seats:
                moves.append(PLACE["bribe"])
                break

    # Each trainee needs a worker still in reserve (R28).
    new, returning = position.training
    if position.hired[seat] + new.count(seat) + returning.count(seat) < MOST_WORKERS:
        moves.append(PLACE["train"])
    return tuple(moves)


def place(position: Position, seat: int, move: str, events: list[Event]) -> None:
    if move in SPACE_IN:
        space = SPACE_IN[move]
        position.hand[seat] -= 1
        if space == "train":
            position.training = (*position.training[0], seat), position.training[1]
        else:
            position.spaces[space] = seat
        events.append(Event("place_space", {"seat": seat, "space": space}))
        if space == "bribe":
            position.ask(seat, "target")
            return
    else:
        events.append(_staff(position, seat, position.tables.named_in[move], "place_building"))
    _next_go(position, position.after(seat) + position.order, events)


def target_options(position: Position, seat: int) -> tuple[str, ...]:
    workers = position.workers
    return tuple(
        [
            card.moves["target"]
            for card in position.board
            if card in workers and card.kind == FACTORY and seat not in workers[card]
        ]
    )


def target(position: Position, seat: int, move: str, events: list[Event]) -> None:
    events.append(_staff(position, seat, position.tables.named_in[move], "target"))
    _next_go(position, position.after(seat) + position.order, events)


def _staff(position: Position, seat: int, card: Building, event: str) -> Event:
    """The bank pays the owner rent for another seat's worker: 1 point, or 2 with a chit (R10)."""
    position.hand[seat] -= 1
    position.workers[card] = (*position.workers.get(card, ()), seat)
    owner, _, _, upgraded = position.board[card]
    rent = 0 if owner == seat else 1 + upgraded
    position.rent[owner] += rent
    return Event(event, {"seat": seat, "card": card.id, "kind": card.kind, "owner": owner, "rent": rent})


def _next_go(position: Position, seats: tuple[int, ...], events: list[Event]) -> None:
    for seat in seats:
        if position.hand[seat] and (options := place_options(position, seat)):
            position.ask(seat, "place")
            position.options = options
            return

    # Workers with no place to go stay home (R7).
    for seat in position.order:
        if position.hand[seat]:
            events.append(Event("stay_home", {"seat": seat, "workers": position.hand[seat]}))
    settle(position)


def settle(position: Position) -> None:
    """Once all are placed: puts the staffed cards in board order, and fixes what is producible."""
    workers = position.workers
    position.workers = {card: workers[card] for card in position.board if card in workers}
    position.producible = producible(position)


def producible(position: Position) -> tuple[str, ...]:
    """Every good that a staffed Factory names, its category wildcards in full (R12)."""
    made = {
        good
        for card in position.workers
        if card.kind == FACTORY
        for symbol, _ in card.lines
        for good in SYMBOLS[symbol]
    }
    return tuple([good for good in GOODS if good in made])
