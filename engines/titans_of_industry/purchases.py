"""Phase 1: a market is turned up, and the seats buy from it until it is empty or all have passed."""

from engines.events import Event
from engines.titans_of_industry.position import Position, Stack

MOST_STACKS = 5
PASS = "pass"
NEW_STACK = "site new"


def begin(position: Position, events: list[Event]) -> None:
    players = len(position.order)
    factories, businesses = position.decks
    position.market = factories[:players] + businesses[:players]
    position.decks = factories[players:], businesses[players:]
    market = [card.id for card in position.market]
    events.append(Event("year_start", {"year": position.year, "order": position.order, "market": market}))
    position.ask(position.order[0], "buy")


def buy_options(position: Position, seat: int) -> tuple[str, ...]:
    """Any card that has a site. Lack of cash bars nothing."""
    stacks = position.stacks[seat]
    lowest = min([stack.top.level for stack in stacks]) if len(stacks) == MOST_STACKS else 0
    return (PASS, *[card.moves["buy"] for card in position.market if card.level > lowest])


def buy(position: Position, seat: int, move: str, events: list[Event]) -> None:
    if move == PASS:
        position.passes += 1
        events.append(Event("pass", {"seat": seat}))
        _next_go(position, seat, events)
        return
    position.card = card = position.tables.named_in[move]
    position.passes = 0
    place = position.market.index(card)
    position.market = position.market[:place] + position.market[place + 1 :]
    events.append(Event("buy", {"seat": seat, "card": card.id, "kind": card.kind, "goods": dict(card.lines)}))
    position.ask(seat, "site")


def site_options(position: Position, seat: int) -> tuple[str, ...]:
    stacks, level = position.stacks[seat], position.subject().level
    covers = [stack.top.moves["site"] for stack in stacks if stack.top.level < level]
    return (NEW_STACK, *covers) if len(stacks) < MOST_STACKS else tuple(covers)


def site(position: Position, seat: int, move: str, events: list[Event]) -> None:
    """A covered card keeps its points (R5), and a chit on the stack serves the new card."""
    card, position.card = position.subject(), None
    if move == NEW_STACK:
        covers = None
        position.stacks[seat] += (Stack(seat, card, (card,), False),)
    else:
        covered = position.tables.named_in[move]
        covers = covered.id
        position.stacks[seat] = tuple(
            [
                Stack(seat, card, (*stack.cards, card), stack.upgraded) if stack.top is covered else stack
                for stack in position.stacks[seat]
            ]
        )
    events.append(
        Event(
            "site", {"seat": seat, "card": card.id, "covers": covers, "price": card.level, "points": card.vp}
        )
    )
    position.pay(seat, card.level, events)
    _next_go(position, seat, events)


def _next_go(position: Position, seat: int, events: list[Event]) -> None:
    """A seat that passed may buy later, so only a whole lap of passes ends the phase (R4)."""
    order = position.order
    if position.market and position.passes < len(order):
        position.ask(order[(order.index(seat) + 1) % len(order)], "buy")
    else:
        events.append(Event("market_close", {"discarded": [card.id for card in position.market]}))
        position.market, position.passes = (), 0
