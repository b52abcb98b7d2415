"""The end of the game: loans are repaid, strategy cards scored, and leftovers turned into points."""

from functools import lru_cache
from typing import NamedTuple

from engines.events import Event
from engines.titans_of_industry.goods import Goods, minus
from engines.titans_of_industry.position import STARTING_WORKERS, Position
from engines.titans_of_industry.tables import BUSINESS, FACTORY, Strategy

REPAY, STOP = "repay", "stop"
REPAYMENT = 5
LOAN_PENALTY = 5
GOODS_PER_POINT = 3
CASH_PER_POINT = 5


# Repayment, offered only now (R21) and never forced (R22)


def begin_repayment(position: Position, events: list[Event]) -> None:
    _next_debtor(position, position.order)


def _next_debtor(position: Position, seats: tuple[int, ...]) -> None:
    for seat in seats:
        if position.loans[seat] and position.cash[seat] >= REPAYMENT:
            position.ask(seat, "repay")
            return


def repay_options(position: Position, seat: int) -> tuple[str, ...]:
    return REPAY, STOP


def repay(position: Position, seat: int, move: str, events: list[Event]) -> None:
    if move == REPAY:
        position.cash[seat] -= REPAYMENT
        position.loans[seat] -= 1
        events.append(Event("repay", {"seat": seat, "price": REPAYMENT, "loans": position.loans[seat]}))
        _next_debtor(position, (seat, *position.after(seat)))
    else:
        events.append(Event("stop", {"seat": seat, "loans": position.loans[seat]}))
        _next_debtor(position, position.after(seat))


# Strategy cards


def measure(position: Position, seat: int, strategy: Strategy) -> int:
    """What the card counts. Covered cards count too."""
    stacks = position.stacks[seat]
    match strategy.of:
        case "cash":
            return position.cash[seat]
        case "trained":
            return position.hired[seat] - STARTING_WORKERS
        case "upgrades":
            return sum([stack.upgraded for stack in stacks])
        case "towers":
            return sum([len(stack.cards) == 3 for stack in stacks])
    cards = [card for stack in stacks for card in stack.cards]
    match strategy.of:
        case "factories":
            return sum([card.kind == FACTORY for card in cards])
        case "businesses":
            return sum([card.kind == BUSINESS for card in cards])
        case "showing":
            return sum([not strategy.symbols.isdisjoint(dict(card.lines)) for card in cards])
    level = int(strategy.of.removeprefix("level"))
    return sum([card.level == level for card in cards])


def _times_met(position: Position, seat: int, strategy: Strategy) -> int:
    count = measure(position, seat, strategy)
    if strategy.kind == "per":
        return min(count, strategy.times)
    if strategy.kind == "at_least":
        return count >= strategy.n
    return 1 <= count == max([measure(position, other, strategy) for other in position.order])


class HandIns(NamedTuple):
    total: int  # the points for the hand-ins and for the goods left, together
    times: tuple[int, ...]  # by card
    goods_left: int


@lru_cache(maxsize=4096)
def best_hand_ins(trades: tuple[Strategy, ...], goods: Goods) -> HandIns:
    """Each good is handed in once at most, in the way that scores best (R24)."""
    if not trades:
        return HandIns(sum(goods) // GOODS_PER_POINT, (), sum(goods))
    card, ways = trades[0], []
    for times in range(card.times + 1):
        rest = best_hand_ins(trades[1:], goods)
        ways.append(HandIns(card.vp * times + rest.total, (times, *rest.times), rest.goods_left))
        goods = minus(goods, card.goods)
        if min(goods) < 0:
            break
    return max(ways)


def strategy_points(position: Position, seat: int) -> tuple[list[int], int]:
    """What each of the seat's cards would score now, and how many goods it would have left."""
    cards = position.strategies[seat]
    hand_ins = best_hand_ins(tuple([card for card in cards if card.kind == "trade"]), position.goods[seat])
    times = iter(hand_ins.times)
    points = [
        card.vp * (next(times) if card.kind == "trade" else _times_met(position, seat, card))
        for card in cards
    ]
    return points, hand_ins.goods_left


# Totals


def track_points(position: Position, seat: int) -> dict[str, int]:
    """The points scored during play, which everyone can see."""
    stacks = position.stacks[seat]
    return {
        "buildings": sum([card.vp for stack in stacks for card in stack.cards]),
        "upgrades": sum([stack.upgraded for stack in stacks]),
        "rent": position.rent[seat],
        "sales": position.sales[seat],
    }


def tally(position: Position, seat: int) -> dict[str, int]:
    track = track_points(position, seat)
    strategies, goods_left = strategy_points(position, seat)
    return {
        "Buildings": track["buildings"],
        "Upgrades": track["upgrades"],
        "Rent": track["rent"],
        "Sales": track["sales"],
        "Strategy cards": sum(strategies),
        "Leftover goods": goods_left // GOODS_PER_POINT,
        "Cash": position.cash[seat] // CASH_PER_POINT,
        "Loans": -LOAN_PENALTY * position.loans[seat],
    }


def tie_breaks(position: Position, seat: int) -> tuple[int, int]:
    """The money left after conversion (R26), then building cards owned."""
    return position.cash[seat] % CASH_PER_POINT, sum(len(stack.cards) for stack in position.stacks[seat])


def announce(position: Position, events: list[Event]) -> None:
    events.append(Event("game_end", {"year": position.year}))
    for seat in position.order:
        for card, points in zip(position.strategies[seat], strategy_points(position, seat)[0], strict=True):
            events.append(
                Event("strategy_score", {"seat": seat, "card": card.id, "name": card.name, "points": points})
            )
        sources = tally(position, seat)
        leftovers = {"goods": sources["Leftover goods"], "cash": sources["Cash"], "loans": sources["Loans"]}
        events.append(Event("final_score", {"seat": seat, **leftovers, "total": sum(sources.values())}))
