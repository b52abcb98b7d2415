"""A game of Titans of Industry: its phases in order, and each decision. Rulings (R1, ...) are in rules.md."""

from collections.abc import Callable

from engines.events import Event, Json
from engines.game import IllegalMove, State, ranks_by
from engines.titans_of_industry import (
    advances,
    placement,
    production,
    purchases,
    sales,
    scoring,
    strategy_cards,
    views,
    year_end,
)
from engines.titans_of_industry.position import Position
from engines.titans_of_industry.tables import YEARS

Begin = Callable[[Position, list[Event]], None]
Options = Callable[[Position, int], tuple[str, ...]]
Make = Callable[[Position, int, str, list[Event]], None]

PHASES: dict[str, tuple[str, Begin]] = {
    # After this phase: the next, and how it begins.
    "setup": ("purchases", purchases.begin),
    "purchases": ("placement", placement.begin),
    "placement": ("production", production.begin),
    "production": ("sales", sales.begin),
    "sales": ("advances", advances.begin),
    "advances": ("upkeep", year_end.upkeep),
    "upkeep": ("cleanup", year_end.cleanup),
    "cleanup": ("purchases", purchases.begin),
}
LAST_YEAR: dict[str, tuple[str, Begin]] = {
    **PHASES,
    "upkeep": ("repayment", scoring.begin_repayment),  # there is no cleanup (R23)
    "repayment": ("over", scoring.announce),
}

DECISIONS: dict[str, tuple[Options, Make]] = {
    "opening keep": (strategy_cards.keep_options, strategy_cards.opening_keep),
    "buy": (purchases.buy_options, purchases.buy),
    "site": (purchases.site_options, purchases.site),
    "place": (placement.place_options, placement.place),
    "target": (placement.target_options, placement.target),
    "boost factory": (production.boost_options, production.boost),
    "produce": (production.produce_options, production.produce),
    "boost business": (sales.boost_options, sales.boost),
    "sell": (sales.sell_options, sales.sell),
    "pay set": (sales.pay_set_options, sales.pay_set),
    "take first": (sales.take_options, sales.take),
    "take second": (sales.take_options, sales.take),
    "pay strategy": (sales.pay_strategy_options, sales.pay_strategy),
    "keep": (strategy_cards.keep_options, sales.keep),
    "upgrade factory": (advances.upgrade_options, advances.upgrade),
    "upgrade business": (advances.upgrade_options, advances.upgrade),
    "repay": (scoring.repay_options, scoring.repay),
}

# Doing nothing, then the spaces, those that others miss least first. None of these pays anyone rent.
QUIET_SPACES = ("train", "buy strategy", "order 2", "order 1", "factory boost", "business boost")
QUIET_MOVES = (
    *(purchases.PASS, sales.DONE, advances.SKIP, scoring.STOP),
    *(placement.PLACE[space] for space in (*QUIET_SPACES, *placement.OPEN_TO_ALL)),
)


class TitansState(Position, State):
    __slots__ = ()

    def legal(self) -> tuple[str, ...]:
        if not self.options and self.seat is not None:
            self.options = DECISIONS[self.decision][0](self, self.seat)
        return self.options

    def passive(self) -> str:
        """Declines whatever it may, and places workers where they earn nobody rent while it can."""
        legal = self.legal()
        own = [stack.top.moves["place"] for stack in self.stacks[self.seat or 0]]
        return next((move for move in (*QUIET_MOVES, *own) if move in legal), legal[0])

    def apply(self, move: str) -> list[Event]:
        seat = self.seat
        if seat is None or move not in (self.options or self.legal()):
            raise IllegalMove(move, self.legal())
        events: list[Event] = []
        self.seat, self.options = None, ()
        DECISIONS[self.decision][1](self, seat, move, events)
        while self.seat is None and self.phase != "over":
            self.phase, begin = (LAST_YEAR if self.year == YEARS[-1] else PHASES)[self.phase]
            begin(self, events)
        return events

    def opening(self) -> list[Event]:
        return [strategy_cards.draw_event(seat, cards) for seat, cards in enumerate(self.dealt)]

    def stage(self) -> str:
        return str(self.year)

    def tally(self) -> list[dict[str, int]]:
        return [scoring.tally(self, seat) for seat in range(len(self.order))]

    def _ranks(self, scores: list[int]) -> list[int]:
        return ranks_by([(score, scoring.tie_breaks(self, seat)) for seat, score in enumerate(scores)])

    def view(self, seat: int | None) -> Json:
        return views.view(self, seat)

    def reveal(self) -> Json:
        return views.reveal(self)
