"""The end of the game: loans are repaid, strategy cards scored, and leftovers turned into points."""

from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from engines.game import TieBreaker
from engines.titans_of_industry import events
from engines.titans_of_industry.goods import Goods, counts, has_enough
from engines.titans_of_industry.moves import REPAY, STOP
from engines.titans_of_industry.position import Log, Position, Seats
from engines.titans_of_industry.tables import Numbers, Strategy

# Bots import these two, which are the rulebook's values. The rules below use the component set's.
REPAYMENT, LOAN_PENALTY = Numbers().repayment, Numbers().loan_penalty


# Repaying loans


def begin_repayment(position: Position, log: Log) -> None:
    """Repayment is offered only at the end of the game (R21), and is never forced (R22)."""
    _next_debtor(position, position.order)


def _next_debtor(position: Position, seats: Seats) -> None:
    for seat in seats:
        if position.loans[seat] and position.cash[seat] >= position.tables.numbers.repayment:
            ask_repay(position, seat)
            return


def ask_repay(position: Position, seat: int) -> None:
    position.seat, position.decision, position.options = seat, "repay", (REPAY, STOP)


def repay(position: Position, seat: int, move: str, log: Log) -> None:
    if move == STOP:
        log.append(events.stop(seat, position.loans[seat]))
        _next_debtor(position, position.later[seat])
    else:
        price = position.tables.numbers.repayment
        position.cash[seat] -= price
        position.loans[seat] -= 1
        log.append(events.repay(seat, price, position.loans[seat]))
        _next_debtor(position, (seat, *position.later[seat]))


# Strategy cards


def measure(position: Position, seat: int, strategy: Strategy) -> int:
    """How much the seat has of what the strategy card counts. Covered cards count too."""
    match strategy.of:
        case "cash":
            return position.cash[seat]
        case "trained":
            return position.hired[seat] - position.tables.numbers.starting_workers
        case "upgrades":
            return position.chits_of(seat)
        case "towers":
            return sum([len(stack) == 3 for stack in position.stacks_of(seat)])
    return len(strategy.counts.intersection(chain(*position.stacks_of(seat))))


def _times_met(position: Position, seat: int, strategy: Strategy) -> int:
    count = measure(position, seat, strategy)
    if strategy.kind == "per":
        return min(count, strategy.times)
    if strategy.kind == "at_least":
        return count >= strategy.n
    # The card is for having the most, and a tie scores in full (R24).
    return 1 <= count == max([measure(position, other, strategy) for other in position.order])


class HandIns(NamedTuple):
    total: int  # the points for the hand-ins and for the goods left, together
    times: tuple[int, ...]  # how often each card is handed in
    goods_left: int


@lru_cache(maxsize=4096)
def best_hand_ins(trades: tuple[Strategy, ...], goods: Goods, goods_per_point: int) -> HandIns:
    """Each good is handed in once at most, in the way that scores best (R24)."""
    if not trades:
        left = sum(counts(goods))
        return HandIns(left // goods_per_point, (), left)
    card, ways = trades[0], []
    for times in range(card.times + 1):
        rest = best_hand_ins(trades[1:], goods, goods_per_point)
        ways.append(HandIns(card.vp * times + rest.total, (times, *rest.times), rest.goods_left))
        if not has_enough(goods, card.goods):
            break
        goods -= card.goods
    return max(ways)


def strategy_points(position: Position, seat: int) -> tuple[list[int], int]:
    """What each of the seat's cards would score now, and how many goods it would have left."""
    cards = position.strategies[seat]
    trades = tuple([card for card in cards if card.kind == "trade"])
    hand_ins = best_hand_ins(trades, position.goods[seat], position.tables.numbers.goods_per_point)
    times = iter(hand_ins.times)
    points = [
        card.vp * (next(times) if card.kind == "trade" else _times_met(position, seat, card))
        for card in cards
    ]
    return points, hand_ins.goods_left


# Totals


def track_points(position: Position, seat: int) -> dict[str, int]:
    """The points scored during play, which everyone can see."""
    return {
        "buildings": sum([card.vp for stack in position.stacks_of(seat) for card in stack]),
        "upgrades": position.chits_of(seat),
        "rent": position.rent[seat],
        "sales": position.sales[seat],
    }


def final_points(position: Position, seat: int, strategies: list[int], goods_left: int) -> dict[str, int]:
    """What the end of the game adds, given the seat's `strategy_points`."""
    numbers = position.tables.numbers
    return {
        "Strategy cards": sum(strategies),
        "Leftover goods": goods_left // numbers.goods_per_point,
        "Cash": position.cash[seat] // numbers.cash_per_point,
        "Loans": -numbers.loan_penalty * position.loans[seat],
    }


def tally(position: Position, seat: int) -> dict[str, int]:
    track = {source.title(): points for source, points in track_points(position, seat).items()}
    return track | final_points(position, seat, *strategy_points(position, seat))


def tie_breaks(position: Position, seat: int) -> tuple[int, int]:
    """The money left after conversion (R26), then building cards owned."""
    cash_left = position.cash[seat] % position.tables.numbers.cash_per_point
    return cash_left, sum(map(len, position.stacks_of(seat)))


def tie_breakers(position: Position) -> list[TieBreaker]:
    cash_left, cards = zip(*(tie_breaks(position, seat) for seat in range(len(position.order))), strict=True)
    return [
        TieBreaker("the most money left after the exchange for points", cash_left, "${}K"),
        TieBreaker("the most building cards", cards),
    ]


def announce(position: Position, before: Log) -> Log:
    """After the last move's own events, each seat shows its strategy cards and adds up its score."""
    log = [*before, events.game_end(position.year)]
    for seat in position.order:
        strategies, goods_left = strategy_points(position, seat)
        for card, points in zip(position.strategies[seat], strategies, strict=True):
            log.append(events.strategy_score(seat, card.id, card.name, points))
        final = final_points(position, seat, strategies, goods_left)
        total = sum(track_points(position, seat).values()) + sum(final.values())
        log.append(events.final_score(seat, final["Leftover goods"], final["Cash"], final["Loans"], total))
    return log
