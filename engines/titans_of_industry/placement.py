"""Phase 2: the seats place one worker at a time, until none has a worker and somewhere to put it."""

from functools import cache

from engines.events import Event
from engines.titans_of_industry import happenings
from engines.titans_of_industry.position import (
    MOST_STACKS,
    MOST_WORKERS,
    OPEN_TO_ALL,
    SPACES,
    STARTING_WORKERS,
    Events,
    Position,
    Restricted,
    Seats,
)
from engines.titans_of_industry.tables import FACTORY, PLAYERS, Building

PLACE = {space: f"place {space}" for space in (*SPACES, "train")}
SPACE_IN = {move: space for space, move in PLACE.items()}
OPEN_SPACE_IN = {PLACE[space]: space for space in OPEN_TO_ALL}
SEATS = range(PLAYERS[-1])
EVERY_SEAT = sum(1 << seat for seat in SEATS)


def begin(position: Position, events: list[Event]) -> Events:
    position.vacant = [*filter(None, position.plan), *OPEN_SPACE_IN]
    position.restricted = _UNCLAIMED
    return _next_go(position, position.order, events)


def _next_go(position: Position, seats: Seats, events: list[Event]) -> Events:
    """Asks the first of the seats that has a worker and somewhere to put it."""
    for seat in seats:
        hand = position.hand[seat]
        if hand and (
            moves := tuple(position.vacant) + position.restricted[seat][position.reserve[seat]][hand]
        ):
            position.seat = seat
            position.decision = "place"
            position.options = moves
            return events

    # Workers with no place to go stay home (R7).
    for seat in position.order:
        if position.hand[seat]:
            events.append(happenings.stay_home(seat, position.hand[seat]))
    settle(position)
    return position.end_phase(events)


def ask_place(position: Position, seat: int) -> None:
    _next_go(position, (seat,), [])


def place(position: Position, seat: int, move: str) -> Events:
    """Places one worker: on a space, on a building, or after a bribe on the Factory it targets."""
    position.hand[seat] -= 1
    if move in SPACE_IN:
        space = SPACE_IN[move]
        if move not in OPEN_SPACE_IN:
            return _take_restricted(position, seat, space)
        position.spaces[space] = seat
        position.vacant.remove(move)
        return _next_go(position, position.lap[seat], [happenings.PLACE_SPACE[space][seat]])

    # A Business takes any number of workers. A Factory takes one, and another only by a bribe.
    card = position.tables.named_in[move]
    if card in position.workers:
        position.workers[card] += (seat,)
    else:
        position.workers[card] = (seat,)
        if card.kind == FACTORY:
            position.vacant.remove(move)
            position.producible |= card.kinds
            if position.bribers != EVERY_SEAT:
                position.bribers |= EVERY_SEAT - (1 << seat)
                _restrict(position)

    # The bank pays the owner rent for another seat's worker: 1 point, or 2 with a chit (R10).
    site = position.site_of[card]
    owner = site // MOST_STACKS
    rent = 0 if owner == seat else 1 + position.chits[site]
    position.rent[owner] += rent
    event = happenings.place_building if position.decision == "place" else happenings.target
    return _next_go(position, position.lap[seat], [event(seat, card.id, card.kind, owner, rent)])


# The spaces that are not open to all


@cache
def _allowed(order_1: bool, order_2: bool, target: bool) -> list[list[tuple[str, ...]]]:
    """A seat's moves to them by its workers in reserve, then by those in its hand."""

    def moves(reserve: int, hand: int) -> tuple[str, ...]:
        allowed = {
            "order 1": order_1,
            "order 2": order_2,
            "bribe": target and hand > 1,  # it takes two workers (R9)
            "train": reserve > 0,  # each trainee needs a worker still in reserve (R28)
        }
        return tuple([PLACE[space] for space in allowed if allowed[space]])

    hands = range(MOST_WORKERS + 2)  # the Temp Worker makes seven
    return [
        [moves(reserve, hand) for hand in hands] for reserve in range(MOST_WORKERS - STARTING_WORKERS + 1)
    ]


@cache
def _restricted(first: int | None, second: int | None, bribers: int) -> Restricted:
    """The same for every seat. None may take both Player Order spaces (R19)."""
    return [
        _allowed(
            first is None and second != seat, second is None and first != seat, bool(bribers & 1 << seat)
        )
        for seat in SEATS
    ]


_UNCLAIMED = _restricted(None, None, 0)


def _restrict(position: Position) -> None:
    spaces = position.spaces
    bribers = position.bribers if spaces["bribe"] is None else 0
    position.restricted = _restricted(spaces["order 1"], spaces["order 2"], bribers)


def _take_restricted(position: Position, seat: int, space: str) -> Events:
    events = [happenings.PLACE_SPACE[space][seat]]
    if space == "train":
        position.training = (*position.training[0], seat), position.training[1]
        position.reserve[seat] -= 1
    else:
        position.spaces[space] = seat
        _restrict(position)
    if space == "bribe":
        ask_target(position, seat)
        return events
    return _next_go(position, position.lap[seat], events)


def ask_target(position: Position, seat: int) -> None:
    workers = position.workers
    cards = sorted(workers, key=position.site_of.__getitem__)
    moves = [card.moves.target for card in cards if card.kind == FACTORY and seat not in workers[card]]
    position.decision, position.options = "target", tuple(moves)


# Keeping track


def settle(position: Position) -> None:
    """Once all are placed: lists where each seat works, in board order."""
    workers = position.workers
    factories: dict[int, tuple[Building, ...]] = {}
    businesses: dict[int, dict[Building, int]] = {}
    for card in sorted(workers, key=position.site_of.__getitem__):
        crew = workers[card]
        for seat in crew:
            if card.kind == FACTORY:
                factories[seat] = (*factories[seat], card) if seat in factories else (card,)
            elif seat in businesses:
                businesses[seat][card] = len(crew)
            else:
                businesses[seat] = {card: len(crew)}
    position.factories, position.businesses = factories, businesses


def take_stock(position: Position) -> None:
    """Works out all that this phase keeps track of, for a position that was laid out and not played to."""
    position.vacant = [*filter(None, position.plan)]
    position.vacant += [move for move, space in OPEN_SPACE_IN.items() if position.spaces[space] is None]
    position.bribers = position.producible = 0
    for card, crew in position.workers.items():
        if card.kind == FACTORY:
            position.vacant.remove(card.moves.place)
            position.producible |= card.kinds
            position.bribers |= EVERY_SEAT - (1 << crew[0])
    trainees = position.training[0] + position.training[1]
    for seat, hired in enumerate(position.hired):
        position.reserve[seat] = MOST_WORKERS - hired - trainees.count(seat)
    _restrict(position)
    settle(position)
