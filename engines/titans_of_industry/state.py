"""A game of Titans of Industry: its phases in order, and each decision. Rulings (R1, ...) are in rules.md."""

from collections.abc import Callable

from engines.events import Event, Json
from engines.game import IllegalMove, State, check_viewer, ranks_by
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
from engines.titans_of_industry.position import OPEN_TO_ALL, Events, Position, turns
from engines.titans_of_industry.tables import FINAL_YEAR

Begin = Callable[[Position, list[Event]], Events]
Ask = Callable[[Position, int], None]
Make = Callable[[Position, int, str], Events]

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
    "repayment": ("over", scoring.finish),
}

DECISIONS: dict[str, tuple[Ask, Make]] = {
    # How its options are put to a seat, and how the chosen move is made. Each move asks the next decision.
    "opening keep": (strategy_cards.ask_opening_keep, strategy_cards.opening_keep),
    "buy": (purchases.ask_buy, purchases.buy),
    "site": (purchases.ask_site, purchases.site),
    "place": (placement.ask_place, placement.place),
    "target": (placement.ask_target, placement.place),
    "boost factory": (production.ask_boost, production.boost),
    "produce": (production.ask_produce, production.produce),
    "boost business": (sales.ask_boost, sales.boost),
    "sell": (sales.ask_sell, sales.sell),
    "pay set": (sales.ask_pay_set, sales.pay_set),
    "take first": (sales.ask_take_first, sales.take),
    "take second": (sales.ask_take_second, sales.take),
    "pay strategy": (sales.ask_pay_strategy, sales.pay_strategy),
    "keep": (sales.ask_keep, sales.keep),
    "upgrade factory": (advances.ask_factory, advances.upgrade),
    "upgrade business": (advances.ask_business, advances.upgrade),
    "repay": (scoring.ask_repay, scoring.repay),
}
MAKE = {decision: make for decision, (_, make) in DECISIONS.items()}

# Doing nothing, then the spaces, those that others miss least first. None of these pays anyone rent.
QUIET_SPACES = ("train", "buy strategy", "order 2", "order 1", "factory boost", "business boost")
QUIET_MOVES = (
    *(purchases.PASS, sales.DONE, advances.SKIP, scoring.STOP),
    *(placement.PLACE[space] for space in (*QUIET_SPACES, *OPEN_TO_ALL)),
)


class TitansState(Position, State):
    __slots__ = ()

    def legal(self) -> tuple[str, ...]:
        return self.options

    def passive(self) -> str:
        """Declines whatever it may, and places workers where they earn nobody rent while it can."""
        legal = self.legal()
        own = [stack[-1].moves.place for stack in self.stacks_of(self.seat or 0)]
        return next((move for move in (*QUIET_MOVES, *own) if move in legal), legal[0])

    def apply(self, move: str) -> Events:
        if move in self.options:  # none is left once `seat` is None
            return MAKE[self.decision](self, self.seat, move)  # type: ignore[arg-type]
        raise IllegalMove(move, self.options)

    def end_phase(self, events: list[Event]) -> Events:
        self.phase, begin = (LAST_YEAR if self.year == FINAL_YEAR else PHASES)[self.phase]
        return begin(self, events)

    def resume(self) -> None:
        """Works out the options, and all else that follows from a table that was laid out, not played to."""
        self.later, self.lap = turns(self.order)
        for_sale = [*self.market.values(), *([self.card] if self.decision == "site" and self.card else [])]
        purchases.survey(self, min([card.level for card in for_sale], default=0))
        placement.take_stock(self)
        if self.seat is not None:
            DECISIONS[self.decision][0](self, self.seat)

    def opening(self) -> list[Event]:
        return [strategy_cards.draw_event(seat, cards) for seat, cards in enumerate(self.dealt)]

    def stage(self) -> str:
        return str(self.year)

    def tally(self) -> list[dict[str, int]]:
        return [scoring.tally(self, seat) for seat in range(len(self.order))]

    def _ranks(self, scores: list[int]) -> list[int]:
        return ranks_by([(score, scoring.tie_breaks(self, seat)) for seat, score in enumerate(scores)])

    def view(self, seat: int | None) -> Json:
        check_viewer(seat, len(self.order))
        return views.view(self, seat)

    def reveal(self) -> Json:
        return views.reveal(self)
