"""Phase 2: the seats place one worker at a time, until none has a worker and somewhere to put it."""

from engines.titans_of_industry import events
from engines.titans_of_industry.goods import NO_KINDS
from engines.titans_of_industry.moves import OPEN_TO_ALL, SPACE_IN
from engines.titans_of_industry.moves import PLACE as PLACE  # Bots import it from this module.
from engines.titans_of_industry.position import MOST_STACKS, Log, Position, Seats
from engines.titans_of_industry.tables import FACTORY, Building

OPEN_SPACE_IN = {PLACE[space]: space for space in OPEN_TO_ALL}


def begin(position: Position, log: Log) -> None:
    # Every top card is vacant, and so is every space that has no condition.
    position.vacant = [*filter(None, position.plan), *OPEN_SPACE_IN]
    position.reserve = position.reserve.copy()  # Clones may share it, and this phase changes it in place.
    _next_seat(position, position.order, log)


def _next_seat(position: Position, seats: Seats, log: Log) -> None:
    """The turn goes to the first of these seats that has a worker and somewhere to put it."""
    for seat in seats:
        if position.hand[seat] and (
            moves := tuple(position.vacant) + _restricted_spaces_open_to(position, seat)
        ):
            position.seat, position.decision, position.options = seat, "place", moves
            return

    # Workers with nowhere to go stay home (R7).
    for seat in position.order:
        if position.hand[seat]:
            log.append(events.stay_home(seat, position.hand[seat]))
    _list_workplaces(position)


def _restricted_spaces_open_to(position: Position, seat: int) -> tuple[str, ...]:
    """The moves to the four spaces that a seat may take only on some condition."""
    moves: tuple[str, ...] = ()
    spaces = position.spaces

    # No seat may take both Player Order spaces (R19).
    first, second = spaces["order 1"], spaces["order 2"]
    if first is None and second != seat:
        moves += ("place order 1",)
    if second is None and first != seat:
        moves += ("place order 2",)

    # A bribe needs a second worker, and a Factory where a rival works (R9).
    if position.hand[seat] > 1 and spaces["bribe"] is None:
        for worker in position.factory_workers:
            if worker != seat:
                moves += ("place bribe",)
                break

    # Each trainee will bring back a worker from the seat's reserve (R28).
    if position.reserve[seat]:
        moves += ("place train",)
    return moves


def ask_place(position: Position, seat: int) -> None:
    _next_seat(position, (seat,), [])


def place(position: Position, seat: int, move: str, log: Log) -> None:
    """Places a worker on a space or a building, or the second worker of a bribe on its target."""
    position.hand[seat] -= 1
    if move in SPACE_IN:
        space = SPACE_IN[move]
        log.append(events.PLACE_SPACE[space][seat])

        # Any number of workers may train. Every other space holds one.
        if space == "train":
            position.training = (*position.training[0], seat), position.training[1]
            position.reserve[seat] -= 1
        else:
            position.spaces[space] = seat
            if move in OPEN_SPACE_IN:
                position.vacant.remove(move)
            elif space == "bribe":
                ask_target(position, seat)
                return
    else:
        # A Business holds any number of workers. A Factory holds one, and a second only by a bribe.
        card = position.tables.named_in[move]
        if card in position.workers:
            position.workers[card] += (seat,)
        else:
            position.workers[card] = (seat,)
            if card.kind == FACTORY:
                position.vacant.remove(move)
                position.factory_workers += (seat,)
                position.producible |= card.kinds

        # The bank pays the owner rent for a rival's worker: 1 point, or 2 with a chit (R10).
        site = position.site_of[card]
        owner = site // MOST_STACKS
        rent = 0 if owner == seat else 1 + position.chits[site]
        position.rent[owner] += rent
        event = events.place_building if position.decision == "place" else events.target
        log.append(event(seat, card.id, card.kind, owner, rent))
    _next_seat(position, position.lap[seat], log)


def ask_target(position: Position, seat: int) -> None:
    """The second worker of a bribe joins a rival's worker in any Factory."""
    cards = [card for card, crew in position.workers.items() if card.kind == FACTORY and seat not in crew]
    cards.sort(key=position.site_of.__getitem__)
    position.decision, position.options = "target", tuple([card.moves.target for card in cards])


def _list_workplaces(position: Position) -> None:
    """Once all workers are placed, notes the Factories and Businesses where each seat works."""
    factories: dict[int, tuple[Building, ...]] = {}
    businesses: dict[int, dict[Building, int]] = {}
    for card in sorted(position.workers, key=position.site_of.__getitem__):
        crew = position.workers[card]
        for seat in crew:
            if card.kind == FACTORY:
                factories[seat] = (*factories[seat], card) if seat in factories else (card,)
            elif seat in businesses:
                businesses[seat][card] = len(crew)
            else:
                businesses[seat] = {card: len(crew)}
    position.factories, position.businesses = factories, businesses


def resume(position: Position) -> None:
    """Works out the fields that this phase keeps up to date, after the workers were set directly."""
    position.vacant = [*filter(None, position.plan)]
    position.vacant += [move for move, space in OPEN_SPACE_IN.items() if position.spaces[space] is None]
    position.factory_workers, position.producible = (), NO_KINDS
    for card, crew in position.workers.items():
        if card.kind == FACTORY:
            position.vacant.remove(card.moves.place)
            position.factory_workers += crew[:1]
            position.producible |= card.kinds
    trainees, most = position.training[0] + position.training[1], position.tables.numbers.most_workers
    position.reserve = [most - hired - trainees.count(seat) for seat, hired in enumerate(position.hired)]
    _list_workplaces(position)
