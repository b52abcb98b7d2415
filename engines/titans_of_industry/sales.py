"""Phase 3B: each seat in turn sells sets of goods and uses its services, in any order (R15)."""

from engines.titans_of_industry import events, strategy_cards
from engines.titans_of_industry.goods import ONE, Payments, affordable, bundle_in, payments
from engines.titans_of_industry.moves import BUY_GOODS, BUY_STRATEGY, DONE, SERVICES, TAKES
from engines.titans_of_industry.position import Log, Position
from engines.titans_of_industry.tables import Building

# The goods that a further strategy card costs, by the number of cards that the seat holds.
STRATEGY_GOODS = {
    1: payments((("basic", 1),)),
    2: payments((("basic", 1), ("intermediate", 1))),
    3: payments((("basic", 1), ("intermediate", 1), ("advanced", 1))),
}


def begin(position: Position, log: Log) -> None:
    _start_turn(position, position.order[0])


def _start_turn(position: Position, seat: int) -> None:
    """At a Business where it works, the seat may sell one set for each worker there, of any seat (R14)."""
    position.seat = seat
    position.allowance = position.businesses.get(seat, {})
    position.services = (BUY_GOODS,) if position.spaces[BUY_GOODS] == seat else ()
    if position.spaces[BUY_STRATEGY] == seat:
        position.services += (BUY_STRATEGY,)
    if position.allowance and position.spaces["business boost"] == seat:
        ask_boost(position, seat)
    else:
        ask_sell(position, seat)


def ask_boost(position: Position, seat: int) -> None:
    position.decision = "boost business"
    position.options = tuple([card.moves.boost for card in position.allowance])


def boost(position: Position, seat: int, move: str, log: Log) -> None:
    position.boosted = card = position.tables.named_in[move]
    log.append(events.boost(seat, card.id, card.kind))
    ask_sell(position, seat)


def ask_sell(position: Position, seat: int) -> None:
    """A sale needs allowance left and the goods for a set. A strategy card needs its goods too."""
    moves: tuple[str, ...] = ()
    held, allowance = position.goods[seat], position.allowance
    for card in allowance:
        if allowance[card] and affordable(held, card.sets or _wild_sets(position, card)):
            moves += card.moves.sell
    for service in position.services:
        if service == BUY_GOODS or _strategy_payments(position, seat):
            moves += (service,)
    moves += (DONE,)
    position.decision, position.options = "sell", moves


def sell(position: Position, seat: int, move: str, log: Log) -> None:
    """The seat ends its turn, uses a service, or starts a sale."""
    if move == DONE:
        log.append(events.DONE[seat])
        position.boosted = None
        if later := position.later[seat]:
            _start_turn(position, later[0])
        else:
            position.allowance, position.services = {}, ()
    elif move in SERVICES:
        position.services = tuple([service for service in position.services if service != move])
        (_buy_goods if move == BUY_GOODS else _buy_strategy)(position, seat, log)
    else:
        position.card = card = position.tables.named_in[move]
        position.currency = "money" if move.endswith("money") else "points"
        log.append(events.sell(seat, card.id, position.currency))
        ask_pay_set(position, seat)


def _wild_sets(position: Position, card: Building) -> Payments:
    """A Business with a `producible` line has no fixed sets: they depend on this year's Factories."""
    return payments(card.lines, position.producible)


def ask_pay_set(position: Position, seat: int) -> None:
    card = position.card
    assert card
    position.decision = "pay set"
    position.options = affordable(position.goods[seat], card.sets or _wild_sets(position, card))


def pay_set(position: Position, seat: int, move: str, log: Log) -> None:
    card, currency, bundle = position.card, position.currency, bundle_in(move)
    assert card
    assert currency
    amount = card.payouts[currency] + position.bonus_at(card)
    position.goods[seat] -= bundle.goods
    (position.cash if currency == "money" else position.sales)[seat] += amount
    position.allowance = position.allowance | {card: position.allowance[card] - 1}
    position.card = position.currency = None
    log.append(events.sale(seat, card.id, bundle.named, currency, amount))
    ask_sell(position, seat)


# Buying two goods


def _buy_goods(position: Position, seat: int, log: Log) -> None:
    price = position.tables.numbers.goods_price
    log.append(events.buy_goods(seat, price))
    position.pay(seat, price, log)
    ask_take_first(position, seat)


def ask_take_first(position: Position, seat: int) -> None:
    """The Warehouse has all seven goods from the first year (R16)."""
    position.decision, position.options = "take first", tuple(TAKES)


def ask_take_second(position: Position, seat: int) -> None:
    position.decision, position.options = "take second", tuple(TAKES)


def take(position: Position, seat: int, move: str, log: Log) -> None:
    position.goods[seat] += ONE[TAKES[move]]
    log.append(events.take(seat, TAKES[move]))
    if position.decision == "take first":
        ask_take_second(position, seat)
    else:
        ask_sell(position, seat)


# Buying a strategy card


def _buy_strategy(position: Position, seat: int, log: Log) -> None:
    price = position.tables.numbers.strategy_prices[len(position.strategies[seat]) - 1]
    log.append(events.buy_strategy(seat, price))
    position.pay(seat, price, log)
    ask_pay_strategy(position, seat)


def _strategy_payments(position: Position, seat: int) -> tuple[str, ...]:
    return affordable(position.goods[seat], STRATEGY_GOODS.get(len(position.strategies[seat]), ()))


def ask_pay_strategy(position: Position, seat: int) -> None:
    position.decision, position.options = "pay strategy", _strategy_payments(position, seat)


def pay_strategy(position: Position, seat: int, move: str, log: Log) -> None:
    bundle = bundle_in(move)
    position.goods[seat] -= bundle.goods
    log.append(events.pay_strategy(seat, bundle.named))
    strategy_cards.draw(position, seat)
    log.append(events.draw_strategy(seat, position.drawn[seat]))
    ask_keep(position, seat)


def ask_keep(position: Position, seat: int) -> None:
    position.decision, position.options = "keep", strategy_cards.keep_options(position, seat)


def keep(position: Position, seat: int, move: str, log: Log) -> None:
    strategy_cards.keep(position, seat, move, log)
    ask_sell(position, seat)
