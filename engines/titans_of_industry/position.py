"""Everything on the table. The phases, one module each, change it; state.py runs them in order."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from typing import Self

from engines.events import Event
from engines.titans_of_industry.goods import NOTHING, Kinds
from engines.titans_of_industry.tables import PLAYERS, YEARS, Building, Strategy, Tables

PILES = ("wood", "stone", "brick", "money")
OPEN_TO_ALL = (
    *PILES,
    *("factory boost", "business boost", "buy goods", "buy strategy"),
    *("temp worker", "factory upgrade", "business upgrade"),
)
SPACES = (*OPEN_TO_ALL, "order 1", "order 2", "bribe")
"""Each holds one worker. `train` is shared, so it is not among them."""
EMPTY_SPACES: dict[str, int | None] = dict.fromkeys(SPACES)
STARTING_CASH = 6
STARTING_WORKERS = 4
MOST_WORKERS = 6
MOST_STACKS = 5
LOAN = 3

SITES = [range(seat * MOST_STACKS, (seat + 1) * MOST_STACKS) for seat in range(PLAYERS[-1])]
"""Sites are numbered in board order: by owner, then by order of founding."""

Seats = tuple[int, ...]
Restricted = Sequence[Sequence[Sequence[tuple[str, ...]]]]
"""Moves by seat, then by its workers in reserve, then by those in its hand."""
Events = Sequence[Event]


@cache
def turns(order: Seats) -> tuple[tuple[Seats, ...], tuple[Seats, ...]]:
    """By seat: the seats later in the player order, and a whole lap that ends with the seat itself."""
    ends = [order.index(seat) + 1 for seat in range(len(order))]
    return tuple([order[end:] for end in ends]), tuple([order[end:] + order[:end] for end in ends])


@cache
def borrowed(seat: int, loans: int) -> Event:
    return Event("loan", {"seat": seat, "loans": loans, "amount": loans * LOAN})


class Position(ABC):
    """What neither `clone` nor `open_for_building` copies is replaced, never changed."""

    __slots__ = (
        *("tables", "decks", "strategy_deck", "dealt", "year", "phase", "order", "later", "lap"),
        *("market", "level", "site_moves", "discarded", "piles", "stacks", "chits", "plan", "site_of"),
        *("workers", "spaces", "training", "temp_worker"),
        *("vacant", "restricted", "bribers", "producible", "factories", "businesses"),
        *("cash", "loans", "upkeep", "goods", "rent", "sales"),
        *("hired", "reserve", "hand", "strategies", "drawn"),
        *("seat", "decision", "options", "passes", "card", "currency", "boosted", "allowance", "services"),
    )

    def __init__(
        self,
        tables: Tables,
        decks: tuple[tuple[Building, ...], ...],
        strategy_deck: tuple[Strategy, ...],
        order: Seats,
    ) -> None:
        self.tables = tables
        self.decks = decks  # what is left of the Factory and Business decks, top card first
        self.strategy_deck = strategy_deck
        self.dealt: tuple[tuple[Strategy, ...], ...] = ()  # to each seat, at set-up
        self.year = YEARS[0]
        self.phase = "setup"
        self.order = order  # hidden until set-up is over (R3)
        self.later, self.lap = turns(order)
        self.market: dict[str, Building] = {}  # by the move that buys the card
        self.level = 0  # the lowest that the market opened with
        self.site_moves: list[tuple[str, ...]] = []  # by seat, the `site` moves for a card of that level
        self.discarded: tuple[Building, ...] = ()
        self.piles = dict.fromkeys(PILES, 1)

        # By site
        sites = MOST_STACKS * len(order)
        self.stacks: list[tuple[Building, ...]] = [()] * sites  # bottom card first
        self.chits = [0] * sites  # 1 where there is an upgrade chit
        self.plan = [""] * sites  # the move that places a worker there
        self.site_of: dict[Building, int] = {}

        # This year's workers
        self.workers: dict[Building, Seats] = {}  # on each staffed card
        self.spaces = EMPTY_SPACES.copy()  # the seat on each
        self.training: tuple[Seats, Seats] = ((), ())  # on spots 1 and 2
        self.temp_worker: int | None = None

        # What follows from them, kept by placement.py so that no decision has to search the board
        self.vacant: list[str] = []  # the `place` moves that any seat may make
        self.restricted: Restricted = ()  # the other `place` moves
        self.bribers = 0  # a bit for each seat that could bribe its way into a Factory
        self.producible: Kinds = 0
        self.factories: dict[int, tuple[Building, ...]] = {}  # where each seat works, once all are placed
        self.businesses: dict[int, dict[Building, int]] = {}  # likewise, with the number of workers there

        # By seat
        players = len(order)
        self.cash = [STARTING_CASH] * players
        self.loans = [0] * players
        self.upkeep = [0] * players  # of its top cards
        self.goods = [NOTHING] * players
        self.rent = [0] * players  # points so far; those for cards and chits are read off the stacks
        self.sales = [0] * players
        self.hired = [STARTING_WORKERS] * players
        self.reserve = [MOST_WORKERS - STARTING_WORKERS] * players  # not hired, nor promised to a trainee
        self.hand = [STARTING_WORKERS] * players  # workers not yet placed
        self.strategies: list[tuple[Strategy, ...]] = [()] * players
        self.drawn: list[tuple[Strategy, ...]] = [()] * players  # the three it is choosing from

        # The decision at hand
        self.seat: int | None = None
        self.decision = ""
        self.options: tuple[str, ...] = ()
        self.passes = 0  # in a row, during purchases
        self.card: Building | None = None  # being sited, worked or sold to
        self.currency: str | None = None  # of the sale being paid for
        self.boosted: Building | None = None
        self.allowance: dict[Building, int] = {}  # the sets that the seat may still sell
        self.services: tuple[str, ...] = ()  # those it has a worker on and has not used

    def clone(self) -> Self:
        twin = object.__new__(type(self))
        twin.tables = self.tables
        twin.decks = self.decks
        twin.strategy_deck = self.strategy_deck
        twin.dealt = self.dealt
        twin.year = self.year
        twin.phase = self.phase
        twin.order = self.order
        twin.later = self.later
        twin.lap = self.lap
        twin.market = self.market
        twin.level = self.level
        twin.site_moves = self.site_moves
        twin.discarded = self.discarded
        twin.piles = self.piles
        twin.stacks = self.stacks
        twin.chits = self.chits
        twin.plan = self.plan
        twin.site_of = self.site_of
        twin.workers = self.workers.copy()
        twin.spaces = self.spaces.copy()
        twin.training = self.training
        twin.temp_worker = self.temp_worker
        twin.vacant = self.vacant.copy()
        twin.restricted = self.restricted
        twin.bribers = self.bribers
        twin.producible = self.producible
        twin.factories = self.factories
        twin.businesses = self.businesses
        twin.cash = self.cash.copy()
        twin.loans = self.loans.copy()
        twin.upkeep = self.upkeep
        twin.goods = self.goods.copy()
        twin.rent = self.rent.copy()
        twin.sales = self.sales.copy()
        twin.hired = self.hired.copy()
        twin.reserve = self.reserve.copy()
        twin.hand = self.hand.copy()
        twin.strategies = self.strategies.copy()
        twin.drawn = self.drawn.copy()
        twin.seat = self.seat
        twin.decision = self.decision
        twin.options = self.options
        twin.passes = self.passes
        twin.card = self.card
        twin.currency = self.currency
        twin.boosted = self.boosted
        twin.allowance = self.allowance
        twin.services = self.services
        if self.phase == "purchases":
            twin.open_for_building()
        return twin

    def open_for_building(self) -> None:
        """Takes its own copy of what only purchases change. In other phases, clones share all this."""
        self.market = self.market.copy()
        self.site_moves = self.site_moves.copy()
        self.stacks = self.stacks.copy()
        self.plan = self.plan.copy()
        self.site_of = self.site_of.copy()
        self.upkeep = self.upkeep.copy()

    @abstractmethod
    def end_phase(self, events: list[Event]) -> Events:
        """Plays on to the next decision, and returns the events with all that happened on the way."""

    def stacks_of(self, seat: int) -> list[tuple[Building, ...]]:
        sites = SITES[seat]
        return [*filter(None, self.stacks[sites.start : sites.stop])]

    def chits_of(self, seat: int) -> int:
        sites = SITES[seat]
        return sum(self.chits[sites.start : sites.stop])

    def build(self, site: int, card: Building) -> None:
        """Puts the card on top of whatever is there, which stops working and costs no more upkeep."""
        below = self.stacks[site]
        self.upkeep[site // MOST_STACKS] += card.upkeep - (below[-1].upkeep if below else 0)
        self.stacks[site] = (*below, card)
        self.plan[site] = card.moves.place
        self.site_of[card] = site

    def pay(self, seat: int, price: int, events: list[Event]) -> None:
        """Every money cost: the seat borrows just what it must (R20)."""
        cash = self.cash[seat] - price
        if cash < 0:
            loans = -(cash // LOAN)
            self.loans[seat] += loans
            cash += loans * LOAN
            events.append(borrowed(seat, loans))
        self.cash[seat] = cash
