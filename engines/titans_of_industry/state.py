"""A game of Titans of Industry: its phases in order, and the decisions in each.

Each phase has a module, in which `begin` starts it. Each decision has two functions there: `ask_...` puts the
options to a seat, and the other makes the chosen move and asks the next decision. A phase is over when it has
nothing more to ask. Rulings (R1, R2, ...) are listed in rules.md.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

from engines.events import Event, Json
from engines.game import IllegalMove, State, TieBreaker, check_viewer
from engines.parts import Part
from engines.titans_of_industry import (
    advances,
    events,
    moves,
    placement,
    production,
    purchases,
    sales,
    scoring,
    strategy_cards,
    views,
    year_end,
)
from engines.titans_of_industry.position import Log, Position
from engines.titans_of_industry.tables import FINAL_YEAR

Begin = Callable[[Position, Log], None]
Ask = Callable[[Position, int], None]
Make = Callable[[Position, int, str, Log], None]

# A year's phases in order, each with the function that begins it.
PHASES: dict[str, Begin] = {
    "purchases": purchases.begin,
    "placement": placement.begin,
    "production": production.begin,
    "sales": sales.begin,
    "advances": advances.begin,
    "upkeep": year_end.upkeep,
    "cleanup": year_end.cleanup,
    "repayment": scoring.begin_repayment,  # In the last year, it takes the place of cleanup (R23).
}
PHASE_AFTER = {**dict(pairwise(["setup", *PHASES])), "cleanup": "purchases"}
IN_LAST_YEAR = {**PHASE_AFTER, "upkeep": "repayment", "repayment": "over"}

DECISIONS: dict[str, tuple[Ask, Make]] = {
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
    "upgrade factory": (advances.ask_upgrade, advances.upgrade),
    "upgrade business": (advances.ask_upgrade, advances.upgrade),
    "repay": (scoring.ask_repay, scoring.repay),
}
# `apply` needs only the second function, and finds it faster here.
MAKE = {decision: make for decision, (_, make) in DECISIONS.items()}

# The passive move is the first of these that is legal. The spaces that rivals will miss least come first.
QUIET_SPACES = ("train", "buy strategy", "order 2", "order 1", "factory boost", "business boost")
QUIET_MOVES = (
    *(moves.PASS, moves.DONE, moves.SKIP, moves.STOP),
    *(moves.PLACE[space] for space in (*QUIET_SPACES, *moves.OPEN_TO_ALL)),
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

    def apply(self, move: str) -> Sequence[Event]:
        if move not in self.options:  # There are none once the game is over.
            raise IllegalMove(move, self.options)
        log: Log = []
        self.options = ()
        MAKE[self.decision](self, self.seat, move, log)  # type: ignore[arg-type]

        # While there is no decision to make, the next phase begins.
        while not self.options:
            self.phase = (IN_LAST_YEAR if self.year == FINAL_YEAR else PHASE_AFTER)[self.phase]
            if self.phase == "over":
                self.seat = None
                return events.Deferred(partial(scoring.announce, self, log))
            PHASES[self.phase](self, log)
        return log

    def resume(self) -> None:
        """Works out the options and the other derived fields, after the rest were set directly."""
        self.set_order(self.order)
        self.survey()
        placement.resume(self)
        if self.seat is not None:
            ask, _ = DECISIONS[self.decision]
            ask(self, self.seat)

    def opening(self) -> list[Event]:
        return [events.draw_strategy(seat, cards) for seat, cards in enumerate(self.dealt)]

    def stage(self) -> str:
        return str(self.year)

    def tally(self) -> list[dict[str, int]]:
        return [scoring.tally(self, seat) for seat in range(len(self.order))]

    def tie_breakers(self) -> list[TieBreaker]:
        return scoring.tie_breakers(self)

    def view(self, seat: int | None) -> Json:
        check_viewer(seat, len(self.order))
        return views.view(self, seat)

    def view_in_parts(self, seat: int | None, part: Part) -> Json:
        return views.view(self, seat, part)

    def reveal(self) -> Json:
        return views.reveal(self)
