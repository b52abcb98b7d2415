"""Phase 1: a market is turned up, and the seats buy from it until it is empty or all have passed."""

from engines.events import Event
from engines.titans_of_industry import happenings
from engines.titans_of_industry.position import MOST_STACKS, SITES, Events, Position, turns

PASS = "pass"
NEW_STACK = "site new"


def begin(position: Position, events: list[Event]) -> Events:
    position.open_for_building()
    order = position.order
    position.later, position.lap = turns(order)
    players, (factories, businesses) = len(order), position.decks
    position.decks = factories[players:], businesses[players:]
    cards = factories[:players] + businesses[:players]
    position.market = {card.moves.buy: card for card in cards}
    events.append(happenings.year_start(position.year, order, [card.id for card in cards]))
    if (level := min(factories[0].level, businesses[0].level)) != position.level:
        survey(position, level)
    ask_buy(position, order[0])
    return events


def sites_for(position: Position, seat: int, level: int) -> tuple[str, ...]:
    """A card starts a new stack, or covers one of a lower level."""
    moves: list[str] = []
    for site in SITES[seat]:
        if not (stack := position.stacks[site]):
            return (NEW_STACK, *moves)
        if stack[-1].level < level:
            moves.append(stack[-1].moves.site)
    return tuple(moves)


def survey(position: Position, level: int) -> None:
    """Lists each seat's sites for the market's lowest level. Building can then only use them up."""
    position.level = level
    position.site_moves = [sites_for(position, seat, level) for seat in range(len(position.order))]


def ask_buy(position: Position, seat: int) -> None:
    """Any card that has a site. Lack of cash bars nothing."""
    position.seat = seat
    position.decision = "buy"
    if position.site_moves[seat]:
        position.options = (PASS, *position.market)
    else:  # with other components, a market may also hold cards of a higher level
        position.options = (PASS,)
        for card in position.market.values():
            if card.level > position.level and sites_for(position, seat, card.level):
                position.options += (card.moves.buy,)


def buy(position: Position, seat: int, move: str) -> Events:
    if move != PASS:
        position.card = card = position.market.pop(move)
        position.passes = 0
        ask_site(position, seat)
        return [card.bought[seat]]

    # A seat that passed may buy later, so only a whole lap of passes ends the phase (R4).
    position.passes += 1
    lap = position.lap[seat]
    if position.passes < len(lap):
        ask_buy(position, lap[0])
        return [happenings.PASS[seat]]
    unsold = tuple(position.market.values())
    position.discarded += unsold
    position.market, position.passes = {}, 0
    closed = happenings.market_close([card.id for card in unsold])
    return position.end_phase([happenings.PASS[seat], closed])


def ask_site(position: Position, seat: int) -> None:
    assert position.card
    level = position.card.level
    position.decision = "site"
    if level == position.level:
        position.options = position.site_moves[seat]
    else:
        position.options = sites_for(position, seat, level)


def site(position: Position, seat: int, move: str) -> Events:
    """A covered card keeps its points (R5), and a chit on the stack serves the new card."""
    card, position.card = position.card, None
    assert card
    if move == NEW_STACK:
        covers, site = None, position.plan.index("", seat * MOST_STACKS)
        if site % MOST_STACKS == MOST_STACKS - 1:
            position.site_moves[seat] = position.site_moves[seat][1:]
    else:
        covered = position.tables.named_in[move]
        covers, site = covered.id, position.site_of[covered]
        if covered.level < position.level:
            left = [*position.site_moves[seat]]
            left.remove(move)
            position.site_moves[seat] = tuple(left)
    position.build(site, card)
    events = [happenings.site(seat, card.id, covers, card.level, card.vp)]
    position.pay(seat, card.level, events)
    if position.market:
        ask_buy(position, position.lap[seat][0])
        return events
    events.append(happenings.SOLD_OUT)
    return position.end_phase(events)
