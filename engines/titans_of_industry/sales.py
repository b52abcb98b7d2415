"""Phase 3B: each seat in turn sells sets of goods and uses its services, in any order (R15)."""

from operator import ge

from engines.events import Event
from engines.titans_of_industry import strategy_cards
from engines.titans_of_industry.goods import GOODS, Lines, bundle_in, minus, payments, plus, units
from engines.titans_of_industry.position import Position
from engines.titans_of_industry.tables import BUSINESS, Building

DONE = "done"
BUY_GOODS, BUY_STRATEGY = SERVICES = ("buy goods", "buy strategy")  # each is a space, and its move
GOODS_PRICE = 3
STRATEGY_PRICES: dict[int, tuple[int, Lines]] = {  # by the number of cards that the seat holds
    1: (2, (("basic", 1),)),
    2: (4, (("basic", 1), ("intermediate", 1))),
    3: (7, (("basic", 1), ("intermediate", 1), ("advanced", 1))),
}
GOOD_IN = {f"take {good}": good for good in GOODS}
TAKES = tuple(GOOD_IN)


def begin(position: Position, events: list[Event]) -> None:
    _start_turn(position, position.order[0])


def _start_turn(position: Position, seat: int) -> None:
    """The seat may sell one set for each worker on a Business it staffs, whoever's they are (R14)."""
    spaces = position.spaces
    position.allowance = {card: len(position.workers[card]) for card in position.staffed(seat, BUSINESS)}
    position.services = tuple([service for service in SERVICES if spaces.get(service) == seat])
    boosts = position.allowance and spaces.get("business boost") == seat
    position.ask(seat, "boost business" if boosts else "sell")


def boost_options(position: Position, seat: int) -> tuple[str, ...]:
    return tuple([card.moves["boost"] for card in position.allowance])


def boost(position: Position, seat: int, move: str, events: list[Event]) -> None:
    position.boosted = card = position.tables.named_in[move]
    events.append(Event("boost", {"seat": seat, "card": card.id, "kind": BUSINESS}))
    position.ask(seat, "sell")


def sets_for(position: Position, seat: int, card: Building) -> list[str]:
    """The `pay` moves with which the seat can supply one set to this Business."""
    goods = position.goods[seat]
    sets = payments(card.lines, position.producible if card.wild else ())
    return [move for move, cost in sets if all(map(ge, goods, cost))]


def sell_options(position: Position, seat: int) -> tuple[str, ...]:
    moves = []
    for card, sets_left in position.allowance.items():
        if sets_left and sets_for(position, seat, card):
            for currency in card.payouts:
                moves.append(card.moves[currency])
    if BUY_GOODS in position.services:
        moves.append(BUY_GOODS)
    if BUY_STRATEGY in position.services and pay_strategy_options(position, seat):
        moves.append(BUY_STRATEGY)
    return (*moves, DONE)


def sell(position: Position, seat: int, move: str, events: list[Event]) -> None:
    if move == DONE:
        events.append(Event("done", {"seat": seat}))
        position.boosted = None
        if later := position.after(seat):
            _start_turn(position, later[0])
        else:
            position.allowance, position.services = {}, ()
    elif move in SERVICES:
        _use_service(position, seat, move, events)
    else:
        position.card = card = position.tables.named_in[move]
        position.currency = currency = "money" if move.endswith("money") else "points"
        events.append(Event("sell", {"seat": seat, "card": card.id, "currency": currency}))
        position.ask(seat, "pay set")


def pay_set_options(position: Position, seat: int) -> tuple[str, ...]:
    return tuple(sets_for(position, seat, position.subject()))


def pay_set(position: Position, seat: int, move: str, events: list[Event]) -> None:
    card, currency, bundle = position.subject(), str(position.currency), bundle_in(move)
    amount = card.payouts[currency] + position.bonuses(card)
    position.goods[seat] = minus(position.goods[seat], bundle.counts)
    (position.cash if currency == "money" else position.sales)[seat] += amount
    position.allowance = {**position.allowance, card: position.allowance[card] - 1}
    position.card = position.currency = None
    sale = {"seat": seat, "card": card.id, "goods": bundle.named, "currency": currency, "amount": amount}
    events.append(Event("sale", sale))
    position.ask(seat, "sell")


# Services


def _use_service(position: Position, seat: int, service: str, events: list[Event]) -> None:
    position.services = tuple([other for other in position.services if other != service])
    if service == BUY_GOODS:
        price = GOODS_PRICE
        events.append(Event("buy_goods", {"seat": seat, "price": price}))
        position.ask(seat, "take first")
    else:
        price, _ = STRATEGY_PRICES[len(position.strategies[seat])]
        events.append(Event("buy_strategy", {"seat": seat, "price": price}))
        position.ask(seat, "pay strategy")
    position.pay(seat, price, events)


def take_options(position: Position, seat: int) -> tuple[str, ...]:
    return TAKES


def take(position: Position, seat: int, move: str, events: list[Event]) -> None:
    """The Warehouse has all seven goods from the first year (R16)."""
    position.goods[seat] = plus(position.goods[seat], units(GOOD_IN[move], 1))
    events.append(Event("take", {"seat": seat, "good": GOOD_IN[move]}))
    position.ask(seat, "take second" if position.decision == "take first" else "sell")


def pay_strategy_options(position: Position, seat: int) -> tuple[str, ...]:
    price = STRATEGY_PRICES.get(len(position.strategies[seat]))
    if price is None:
        return ()
    return tuple([move for move, cost in payments(price[1]) if all(map(ge, position.goods[seat], cost))])


def pay_strategy(position: Position, seat: int, move: str, events: list[Event]) -> None:
    bundle = bundle_in(move)
    position.goods[seat] = minus(position.goods[seat], bundle.counts)
    events.append(Event("pay_strategy", {"seat": seat, "goods": bundle.named}))
    strategy_cards.draw(position, seat)
    events.append(strategy_cards.draw_event(seat, position.drawn[seat]))
    position.ask(seat, "keep")


def keep(position: Position, seat: int, move: str, events: list[Event]) -> None:
    strategy_cards.keep(position, seat, move, events)
    position.ask(seat, "sell")
