"""Phase 3B: each seat in turn sells sets of goods and uses its services, in any order (R15)."""

from engines.events import Event
from engines.titans_of_industry import happenings, strategy_cards
from engines.titans_of_industry.goods import GOODS, ONE, SHORT, affordable, bundle_in, payments
from engines.titans_of_industry.position import Events, Position

DONE = "done"
BUY_GOODS, BUY_STRATEGY = SERVICES = ("buy goods", "buy strategy")  # each is a space, and its move
GOODS_PRICE = 3
STRATEGY_PRICES = {  # by the number of cards that the seat holds
    1: (2, payments((("basic", 1),))),
    2: (4, payments((("basic", 1), ("intermediate", 1)))),
    3: (7, payments((("basic", 1), ("intermediate", 1), ("advanced", 1)))),
}
GOOD_IN = {f"take {good}": good for good in GOODS}
TAKES = tuple(GOOD_IN)


def begin(position: Position, events: list[Event]) -> Events:
    _start_turn(position, position.order[0])
    return events


def _start_turn(position: Position, seat: int) -> None:
    """The seat may sell one set for each worker on a Business it staffs, whoever's they are (R14)."""
    spaces = position.spaces
    position.allowance = position.businesses.get(seat, {})
    position.services = (BUY_GOODS,) if spaces[BUY_GOODS] == seat else ()
    if spaces[BUY_STRATEGY] == seat:
        position.services += (BUY_STRATEGY,)
    position.seat = seat
    if spaces["business boost"] == seat and position.allowance:
        ask_boost(position, seat)
    else:
        ask_sell(position, seat)


def ask_boost(position: Position, seat: int) -> None:
    position.decision = "boost business"
    position.options = tuple([card.moves.boost for card in position.allowance])


def boost(position: Position, seat: int, move: str) -> Events:
    position.boosted = card = position.tables.named_in[move]
    ask_sell(position, seat)
    return [happenings.boost(seat, card.id, card.kind)]


def ask_sell(position: Position, seat: int) -> None:
    """At each Business where the seat has allowance left and the goods for a set; then its services."""
    held, allowance = position.goods[seat], position.allowance
    moves: list[str] = []
    for card in allowance:
        for _, cost in payments(card.lines, position.producible) if card.wild else card.sets:
            if not (held - cost) & SHORT:
                if allowance[card]:
                    moves += card.moves.sell
                break
    for service in position.services:
        if service == BUY_GOODS or _strategy_payments(position, seat):
            moves.append(service)
    moves.append(DONE)
    position.decision = "sell"
    position.options = tuple(moves)


def sell(position: Position, seat: int, move: str) -> Events:
    if move == DONE:
        position.boosted = None
        if later := position.later[seat]:
            _start_turn(position, later[0])
            return [happenings.DONE[seat]]
        position.allowance, position.services = {}, ()
        return position.end_phase([happenings.DONE[seat]])
    if move in SERVICES:
        return _use_service(position, seat, move)
    position.card = card = position.tables.named_in[move]
    position.currency = currency = "money" if move.endswith("money") else "points"
    ask_pay_set(position, seat)
    return [happenings.sell(seat, card.id, currency)]


def ask_pay_set(position: Position, seat: int) -> None:
    card = position.card
    assert card
    sets = payments(card.lines, position.producible) if card.wild else card.sets
    position.decision = "pay set"
    position.options = affordable(position.goods[seat], sets)


def pay_set(position: Position, seat: int, move: str) -> Events:
    """A chit and the boost each add 1 to the pay."""
    card, currency = position.card, position.currency
    assert card
    assert currency
    amount = card.payouts[currency] + position.chits[position.site_of[card]] + (card is position.boosted)
    bundle = bundle_in(move)
    position.goods[seat] -= bundle.goods
    (position.cash if currency == "money" else position.sales)[seat] += amount
    position.allowance = position.allowance.copy()
    position.allowance[card] -= 1
    position.card = position.currency = None
    ask_sell(position, seat)
    return [happenings.sale(seat, card.id, bundle.named, currency, amount)]


# Services


def _use_service(position: Position, seat: int, service: str) -> Events:
    position.services = tuple([other for other in position.services if other != service])
    if service == BUY_GOODS:
        price = GOODS_PRICE
        events = [happenings.buy_goods(seat, price)]
        ask_take_first(position, seat)
    else:
        price, _ = STRATEGY_PRICES[len(position.strategies[seat])]
        events = [happenings.buy_strategy(seat, price)]
        ask_pay_strategy(position, seat)
    position.pay(seat, price, events)
    return events


def ask_take_first(position: Position, seat: int) -> None:
    """The Warehouse has all seven goods from the first year (R16)."""
    position.decision, position.options = "take first", TAKES


def ask_take_second(position: Position, seat: int) -> None:
    position.decision, position.options = "take second", TAKES


def take(position: Position, seat: int, move: str) -> Events:
    good = GOOD_IN[move]
    position.goods[seat] += ONE[good]
    if position.decision == "take first":
        ask_take_second(position, seat)
    else:
        ask_sell(position, seat)
    return [happenings.TAKE[good][seat]]


def _strategy_payments(position: Position, seat: int) -> tuple[str, ...]:
    price = STRATEGY_PRICES.get(len(position.strategies[seat]))
    return affordable(position.goods[seat], price[1]) if price else ()


def ask_pay_strategy(position: Position, seat: int) -> None:
    position.decision, position.options = "pay strategy", _strategy_payments(position, seat)


def pay_strategy(position: Position, seat: int, move: str) -> Events:
    bundle = bundle_in(move)
    position.goods[seat] -= bundle.goods
    strategy_cards.draw(position, seat)
    ask_keep(position, seat)
    return [
        happenings.pay_strategy(seat, bundle.named),
        strategy_cards.draw_event(seat, position.drawn[seat]),
    ]


def ask_keep(position: Position, seat: int) -> None:
    position.decision, position.options = "keep", strategy_cards.keep_options(position, seat)


def keep(position: Position, seat: int, move: str) -> Events:
    event = strategy_cards.keep(position, seat, move)
    ask_sell(position, seat)
    return [event]
