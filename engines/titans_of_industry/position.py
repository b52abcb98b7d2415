"""Everything on the table. The phases, one module each, change it; state.py runs them in order."""

from typing import NamedTuple, Self

from engines.events import Event
from engines.titans_of_industry.goods import NOTHING
from engines.titans_of_industry.tables import YEARS, Building, Strategy, Tables

PILES = ("wood", "stone", "brick", "money")
STARTING_CASH = 6
STARTING_WORKERS = 4
MOST_WORKERS = 6
LOAN = 3


class Stack(NamedTuple):
    owner: int
    top: Building
    cards: tuple[Building, ...]  # bottom first
    upgraded: bool


class Position:
    """A clone copies the lists by seat, `spaces` and `workers`. All else is replaced, never changed."""

    __slots__ = (
        *("tables", "decks", "strategy_deck", "dealt", "year", "phase", "order", "market", "piles"),
        *("board", "workers", "spaces", "training", "temp_worker", "producible"),
        *("cash", "loans", "goods", "rent", "sales", "hired", "hand", "stacks", "strategies", "drawn"),
        *("seat", "decision", "options", "passes", "card", "currency", "boosted", "allowance", "services"),
    )

    def __init__(
        self,
        tables: Tables,
        decks: tuple[tuple[Building, ...], ...],
        strategy_deck: tuple[Strategy, ...],
        order: tuple[int, ...],
    ) -> None:
        self.tables = tables
        self.decks = decks  # what is left of the Factory and Business decks, top card first
        self.strategy_deck = strategy_deck
        self.dealt: tuple[tuple[Strategy, ...], ...] = ()  # to each seat, at set-up
        self.year = YEARS[0]
        self.phase = "setup"
        self.order = order  # hidden until set-up is over (R3)
        self.market: tuple[Building, ...] = ()
        self.piles: tuple[int, ...] = (1,) * len(PILES)

        # This year's workers
        self.board: dict[Building, Stack] = {}  # the stacks as placement began, by top card, in board order
        self.workers: dict[Building, tuple[int, ...]] = {}  # the seats on each staffed card
        self.spaces: dict[str, int] = {}  # the seat on each taken space
        self.training: tuple[tuple[int, ...], tuple[int, ...]] = ((), ())  # the seats on spots 1 and 2
        self.temp_worker: int | None = None
        self.producible: tuple[str, ...] = ()

        # By seat
        players = len(order)
        self.cash = [STARTING_CASH] * players
        self.loans = [0] * players
        self.goods = [NOTHING] * players
        self.rent = [0] * players  # points so far; those for cards and chits are read off the stacks
        self.sales = [0] * players
        self.hired = [STARTING_WORKERS] * players
        self.hand = [STARTING_WORKERS] * players  # workers not yet placed
        self.stacks: list[tuple[Stack, ...]] = [()] * players
        self.strategies: list[tuple[Strategy, ...]] = [()] * players
        self.drawn: list[tuple[Strategy, ...]] = [()] * players  # the three it is choosing from

        # The decision at hand
        self.seat: int | None = None
        self.decision = ""
        self.options: tuple[str, ...] = ()  # empty until someone asks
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
        twin.market = self.market
        twin.piles = self.piles
        twin.board = self.board
        twin.workers = self.workers.copy()
        twin.spaces = self.spaces.copy()
        twin.training = self.training
        twin.temp_worker = self.temp_worker
        twin.producible = self.producible
        twin.cash = self.cash.copy()
        twin.loans = self.loans.copy()
        twin.goods = self.goods.copy()
        twin.rent = self.rent.copy()
        twin.sales = self.sales.copy()
        twin.hired = self.hired.copy()
        twin.hand = self.hand.copy()
        twin.stacks = self.stacks.copy()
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
        return twin

    def ask(self, seat: int, decision: str) -> None:
        """Stops at this decision. A phase is over when a move leaves nobody asked."""
        self.seat = seat
        self.decision = decision

    def after(self, seat: int) -> tuple[int, ...]:
        """The seats later in the player order."""
        return self.order[self.order.index(seat) + 1 :]

    def pay(self, seat: int, price: int, events: list[Event]) -> None:
        """Every money cost: the seat borrows just what it must (R20)."""
        self.cash[seat] -= price
        if self.cash[seat] < 0:
            loans = -(self.cash[seat] // LOAN)
            self.loans[seat] += loans
            self.cash[seat] += loans * LOAN
            events.append(Event("loan", {"seat": seat, "loans": loans, "amount": loans * LOAN}))

    def staffed(self, seat: int, kind: str) -> list[Building]:
        """The Factories or Businesses where the seat has a worker, in board order."""
        return [card for card, seats in self.workers.items() if seat in seats and card.kind == kind]

    def bonuses(self, card: Building) -> int:
        """One for a chit on the card's stack, and one if the seat to move has boosted it."""
        return self.board[card].upgraded + (card is self.boosted)

    def subject(self) -> Building:
        """The card that the decision at hand is about."""
        assert self.card is not None
        return self.card
