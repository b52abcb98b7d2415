"""Everything in play, and the basic operations on it. The phase modules change it by the rules."""

from functools import cache
from typing import Self

from engines.events import Event
from engines.titans_of_industry import events
from engines.titans_of_industry.goods import NO_KINDS, NOTHING
from engines.titans_of_industry.moves import NEW_STACK, PILES, SPACES
from engines.titans_of_industry.tables import PLAYERS, YEARS, Building, Strategy, Tables

MOST_STACKS = 5
SITES = [range(seat * MOST_STACKS, (seat + 1) * MOST_STACKS) for seat in range(PLAYERS[-1])]
"""Each seat's sites. They are numbered in board order: by owner, then by order of founding."""

_EMPTY_SPACES: dict[str, int | None] = dict.fromkeys(SPACES)

Seats = tuple[int, ...]
Log = list[Event]
"""The events of the move being made. Each step of the rules appends its own."""


class Position:
    __slots__ = (
        *("tables", "year", "phase", "order", "later", "lap"),
        *("decks", "market", "discarded", "strategy_deck", "dealt"),
        *("piles", "stacks", "chits", "workers", "spaces", "training", "temp_worker"),
        *("cash", "loans", "goods", "upkeep", "rent", "sales"),
        *("hired", "reserve", "hand", "strategies", "drawn"),
        *("seat", "decision", "options", "passes", "card", "currency", "boosted", "allowance", "services"),
        *("site_of", "level", "site_moves", "plan"),
        *("vacant", "factory_workers", "producible", "factories", "businesses"),
    )

    def __init__(
        self,
        tables: Tables,
        decks: tuple[tuple[Building, ...], ...],
        strategy_deck: tuple[Strategy, ...],
        order: Seats,
    ) -> None:
        players, numbers = len(order), tables.numbers
        self.tables = tables
        self.year = YEARS[0]
        self.phase = "setup"
        self.set_order(order)  # The order is hidden until set-up is over (R3).

        # The cards. Every deck has its top card first.
        self.decks = decks  # what is left of the Factory deck and the Business deck
        self.market: dict[str, Building] = {}  # the cards for sale, by the move that buys each
        self.discarded: tuple[Building, ...] = ()
        self.strategy_deck = strategy_deck
        self.dealt: tuple[tuple[Strategy, ...], ...] = ()  # what each seat drew at set-up

        # The board
        self.piles = dict.fromkeys(PILES, 1)
        self.stacks: list[tuple[Building, ...]] = [()] * (MOST_STACKS * players)  # by site, bottom card first
        self.chits = [0] * MOST_STACKS * players  # by site, 1 where there is an upgrade chit
        self.workers: dict[Building, Seats] = {}  # on each staffed card, in order of arrival
        self.spaces = _EMPTY_SPACES.copy()  # the seat on each space
        self.training: tuple[Seats, Seats] = ((), ())  # the workers on spots 1 and 2
        self.temp_worker: int | None = None  # the seat that has it this year

        # What each seat has
        self.cash = [numbers.starting_cash] * players
        self.loans = [0] * players
        self.goods = [NOTHING] * players
        self.upkeep = [0] * players  # what its top cards cost in an upkeep year
        self.rent = [0] * players  # points from rent
        self.sales = [0] * players  # points from sales
        self.hired = [numbers.starting_workers] * players
        self.reserve = [numbers.most_workers - numbers.starting_workers] * players  # workers left to train
        self.hand = self.hired.copy()  # the workers that it has yet to place
        self.strategies: list[tuple[Strategy, ...]] = [()] * players
        self.drawn: list[tuple[Strategy, ...]] = [()] * players  # the strategy cards it is choosing from

        # The decision at hand
        self.seat: int | None = None
        self.decision = ""
        self.options: tuple[str, ...] = ()
        self.passes = 0  # how many seats in a row have passed, during purchases
        self.card: Building | None = None  # the card being sited, worked or sold to
        self.currency: str | None = None  # "money" or "points", while a sale is being paid for
        self.boosted: Building | None = None
        self.allowance: dict[Building, int] = {}  # the sets that the seat may still sell at each Business
        self.services: tuple[str, ...] = ()  # those that the seat has a worker on and has not used

        # These follow from the board. They are kept up to date so that no decision has to search it.
        self.site_of: dict[Building, int] = {}
        self.level = 0  # the lowest level that the market opened with
        self.site_moves: list[tuple[str, ...]] = []  # each seat's `site` moves for a card of that level
        self.plan = [""] * MOST_STACKS * players  # by site, its top card's `place` move, or "" if empty
        self.vacant: list[str] = []  # the `place` moves that any seat may make
        self.factory_workers: Seats = ()  # the first worker in each staffed Factory
        self.producible = NO_KINDS  # the goods that the staffed Factories can make (R12)
        self.factories: dict[int, tuple[Building, ...]] = {}  # where each seat works, in board order
        self.businesses: dict[int, dict[Building, int]] = {}  # the same, with each card's worker count

    def clone(self) -> Self:
        twin = object.__new__(type(self))

        # Moves change these fields in place, so the clone gets its own copies.
        twin.piles, twin.workers, twin.spaces = self.piles.copy(), self.workers.copy(), self.spaces.copy()
        twin.cash, twin.loans, twin.goods = self.cash.copy(), self.loans.copy(), self.goods.copy()
        twin.rent, twin.sales = self.rent.copy(), self.sales.copy()
        twin.hired, twin.hand = self.hired.copy(), self.hand.copy()
        twin.strategies, twin.drawn = self.strategies.copy(), self.drawn.copy()

        # Clones share these fields. Assign a new value; never mutate one.
        twin.tables, twin.year, twin.phase = self.tables, self.year, self.phase
        twin.order, twin.later, twin.lap = self.order, self.later, self.lap
        twin.decks, twin.discarded = self.decks, self.discarded
        twin.strategy_deck, twin.dealt = self.strategy_deck, self.dealt
        twin.chits, twin.training, twin.temp_worker = self.chits, self.training, self.temp_worker
        twin.seat, twin.decision, twin.options = self.seat, self.decision, self.options
        twin.passes, twin.card, twin.currency = self.passes, self.card, self.currency
        twin.boosted, twin.allowance, twin.services = self.boosted, self.allowance, self.services
        twin.level, twin.factory_workers, twin.producible = self.level, self.factory_workers, self.producible
        twin.factories, twin.businesses = self.factories, self.businesses

        # Each of these fields is changed in place in one phase only, so clones share it in all the others.
        twin.market, twin.stacks, twin.upkeep = self.market, self.stacks, self.upkeep
        twin.site_of, twin.site_moves, twin.plan = self.site_of, self.site_moves, self.plan
        twin.vacant, twin.reserve = self.vacant, self.reserve
        if self.phase == "purchases":
            twin._unshare_buildings()
        elif self.phase == "placement":
            twin.vacant, twin.reserve = self.vacant.copy(), self.reserve.copy()
        return twin

    def _unshare_buildings(self) -> None:
        """Copies the fields that the purchases phase changes in place, so that no clone is affected."""
        self.market, self.stacks, self.upkeep = self.market.copy(), self.stacks.copy(), self.upkeep.copy()
        self.site_of, self.site_moves = self.site_of.copy(), self.site_moves.copy()
        self.plan = self.plan.copy()

    # The player order

    def set_order(self, order: Seats) -> None:
        """Also works out, for each seat, whose turns follow its own.

        `later[seat]` stops at the end of the order. `lap[seat]` wraps round, and ends with the seat itself.
        """
        self.order = order
        self.later, self.lap = _later_and_lap(order)

    # Buildings

    def stacks_of(self, seat: int) -> list[tuple[Building, ...]]:
        sites = SITES[seat]
        return [*filter(None, self.stacks[sites.start : sites.stop])]

    def chits_of(self, seat: int) -> int:
        sites = SITES[seat]
        return sum(self.chits[sites.start : sites.stop])

    def open_market(self, cards: tuple[Building, ...], lowest_level: int) -> None:
        """Puts the cards up for sale, and lists each seat's sites for the lowest of them."""
        self.market = {card.moves.buy: card for card in cards}
        if lowest_level != self.level:
            self.level = lowest_level
            self.site_moves = [self.sites_for(seat, lowest_level) for seat in range(len(self.order))]
        self._unshare_buildings()

    def sites_for(self, seat: int, level: int) -> tuple[str, ...]:
        """The `site` moves for a card of that level: it starts a new stack, or covers a lower level."""
        moves: list[str] = []
        for site in SITES[seat]:
            if not (stack := self.stacks[site]):
                return (NEW_STACK, *moves)
            if stack[-1].level < level:
                moves.append(stack[-1].moves.site)
        return tuple(moves)

    def start_stack(self, seat: int, card: Building) -> None:
        """Puts the card on the seat's first empty site."""
        site = self.plan.index("", seat * MOST_STACKS)
        self.stacks[site], self.plan[site], self.site_of[card] = (card,), card.moves.place, site
        self.upkeep[seat] += card.upkeep
        if site % MOST_STACKS == MOST_STACKS - 1:  # That was its last empty site, so `site new` goes.
            self.site_moves[seat] = self.site_moves[seat][1:]

    def cover(self, seat: int, covered: Building, card: Building) -> None:
        """Puts the card on top of another, which stops working and costs no more upkeep."""
        self.site_of[card] = site = self.site_of[covered]
        self.stacks[site] += (card,)
        self.plan[site] = card.moves.place
        self.upkeep[seat] += card.upkeep - covered.upkeep
        if covered.level < self.level:  # Only then was this stack among the seat's `site_moves`.
            left = [*self.site_moves[seat]]
            left.remove(covered.moves.site)
            self.site_moves[seat] = tuple(left)

    def survey(self) -> None:
        """Works out the fields that follow from the stacks and the market, after those were set directly."""
        self.site_of = {card: site for site, stack in enumerate(self.stacks) for card in stack}
        self.plan = [stack[-1].moves.place if stack else "" for stack in self.stacks]
        for_sale = [*self.market.values(), *([self.card] if self.card and self.decision == "site" else [])]
        self.level = min([card.level for card in for_sale], default=0)
        self.site_moves = [self.sites_for(seat, self.level) for seat in range(len(self.order))]

    def add_chit(self, card: Building) -> None:
        self.chits = self.chits.copy()
        self.chits[self.site_of[card]] = 1

    def bonus_at(self, card: Building) -> int:
        """An upgrade chit and the boost each add 1 to what a card makes or pays."""
        return self.chits[self.site_of[card]] + (card is self.boosted)

    # Workers

    def clear_board(self) -> None:
        """Takes every worker off the buildings and the spaces. Those in training stay."""
        self.workers, self.spaces = {}, _EMPTY_SPACES.copy()
        self.factory_workers, self.producible = (), NO_KINDS

    # Money

    def pay(self, seat: int, price: int, log: Log) -> None:
        """Pays any money cost. A seat that is short takes just as many loans as it needs (R20)."""
        cash = self.cash[seat] - price
        if cash < 0:
            loan = self.tables.numbers.loan
            loans = -(cash // loan)
            self.loans[seat] += loans
            cash += loans * loan
            log.append(events.loan(seat, loans, loans * loan))
        self.cash[seat] = cash


@cache
def _later_and_lap(order: Seats) -> tuple[list[Seats], list[Seats]]:
    ends = [order.index(seat) + 1 for seat in range(len(order))]
    return [order[end:] for end in ends], [order[end:] + order[:end] for end in ends]
