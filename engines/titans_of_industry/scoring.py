"""The end of the game: loans are repaid, strategy cards scored, and leftovers turned into points."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple, overload

from engines.events import Event
from engines.titans_of_industry import happenings
from engines.titans_of_industry.goods import SHORT, Goods, counts
from engines.titans_of_industry.position import STARTING_WORKERS, Events, Position
from engines.titans_of_industry.tables import Strategy

REPAY, STOP = "repay", "stop"
REPAYMENT = 5
LOAN_PENALTY = 5
GOODS_PER_POINT = 3
CASH_PER_POINT = 5


# Repayment, offered only now (R21) and never forced (R22)


def begin_repayment(position: Position, events: list[Event]) -> Events:
    return _next_debtor(position, position.order, events)


def _next_debtor(position: Position, seats: tuple[int, ...], events: list[Event]) -> Events:
    for seat in seats:
        if position.loans[seat] and position.cash[seat] >= REPAYMENT:
            ask_repay(position, seat)
            return events
    return position.end_phase(events)


def ask_repay(position: Position, seat: int) -> None:
    position.seat, position.decision, position.options = seat, "repay", (REPAY, STOP)


def repay(position: Position, seat: int, move: str) -> Events:
    if move == STOP:
        event = happenings.stop(seat, position.loans[seat])
        return _next_debtor(position, position.later[seat], [event])
    position.cash[seat] -= REPAYMENT
    position.loans[seat] -= 1
    event = happenings.repay(seat, REPAYMENT, position.loans[seat])
    return _next_debtor(position, (seat, *position.later[seat]), [event])


# Strategy cards


def measure(position: Position, seat: int, strategy: Strategy) -> int:
    """What the card counts. Covered cards count too."""
    match strategy.of:
        case "cash":
            return position.cash[seat]
        case "trained":
            return position.hired[seat] - STARTING_WORKERS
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
    return 1 <= count == max([measure(position, other, strategy) for other in position.order])


class HandIns(NamedTuple):
    total: int  # the points for the hand-ins and for the goods left, together
    times: tuple[int, ...]  # by card
    goods_left: int


@lru_cache(maxsize=4096)
def best_hand_ins(trades: tuple[Strategy, ...], goods: Goods) -> HandIns:
    """Each good is handed in once at most, in the way that scores best (R24)."""
    if not trades:
        left = sum(counts(goods))
        return HandIns(left // GOODS_PER_POINT, (), left)
    card, ways = trades[0], []
    for times in range(card.times + 1):
        rest = best_hand_ins(trades[1:], goods)
        ways.append(HandIns(card.vp * times + rest.total, (times, *rest.times), rest.goods_left))
        goods -= card.goods
        if goods & SHORT:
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
    return {
        "buildings": sum([card.vp for stack in position.stacks_of(seat) for card in stack]),
        "upgrades": position.chits_of(seat),
        "rent": position.rent[seat],
        "sales": position.sales[seat],
    }


def final_points(position: Position, seat: int, strategies: list[int], goods_left: int) -> dict[str, int]:
    """What the end of the game adds, given the seat's `strategy_points`."""
    return {
        "Strategy cards": sum(strategies),
        "Leftover goods": goods_left // GOODS_PER_POINT,
        "Cash": position.cash[seat] // CASH_PER_POINT,
        "Loans": -LOAN_PENALTY * position.loans[seat],
    }


def tally(position: Position, seat: int) -> dict[str, int]:
    track = {source.title(): points for source, points in track_points(position, seat).items()}
    return track | final_points(position, seat, *strategy_points(position, seat))


def tie_breaks(position: Position, seat: int) -> tuple[int, int]:
    """The money left after conversion (R26), then building cards owned."""
    return position.cash[seat] % CASH_PER_POINT, sum(map(len, position.stacks_of(seat)))


def announce(position: Position) -> list[Event]:
    events = [Event("game_end", {"year": position.year})]
    for seat in position.order:
        for card, points in zip(position.strategies[seat], strategy_points(position, seat)[0], strict=True):
            events.append(
                Event("strategy_score", {"seat": seat, "card": card.id, "name": card.name, "points": points})
            )
        sources = tally(position, seat)
        leftovers = {"goods": sources["Leftover goods"], "cash": sources["Cash"], "loans": sources["Loans"]}
        events.append(Event("final_score", {"seat": seat, **leftovers, "total": sum(sources.values())}))
    return events


def finish(position: Position, events: list[Event]) -> Events:
    position.seat, position.options = None, ()
    return LastEvents(position, events)


class LastEvents(Sequence[Event]):
    """The last move's events, and then the final scoring, which is worked out only if someone reads it.

    A bot that plays thousands of games in its head wants just the result. A finished position cannot change.
    """

    def __init__(self, position: Position, events: list[Event]) -> None:
        self._position, self._before = position, events

    @cached_property
    def _events(self) -> list[Event]:
        return self._before + announce(self._position)

    def __len__(self) -> int:
        return len(self._events)

    @overload
    def __getitem__(self, index: int) -> Event: ...
    @overload
    def __getitem__(self, index: slice) -> list[Event]: ...
    def __getitem__(self, index: int | slice) -> Event | list[Event]:
        return self._events[index]
