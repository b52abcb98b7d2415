"""Where every piece lies, and the basic operations that all the phases use."""

from collections.abc import Sequence
from typing import Self

from engines.chance import shuffled
from engines.events import Event
from engines.game import State
from engines.industrial_waste import events
from engines.industrial_waste.cards import EMPTY
from engines.industrial_waste.tables import PLAYERS, TRACKS, Cards, Tables, Tracks, Zone

# The kind of decision that the game is waiting for.
BRIBING, DRAFT, ACTING, AUCTION, OVER = "accident", "draft", "actions", "auction", "over"
COSTS = "costs"  # Nobody has a card left. This phase has no decision, so no view ever shows it.

# `CLOCKWISE[players][first]` is every seat in turn, beginning with `first`.
CLOCKWISE = {
    players: [(*range(first, players), *range(first)) for first in range(players)] for players in PLAYERS
}


def at_most(limit: int, amount: int) -> int:
    """This is `min` for two numbers, in a third of the time."""
    return amount if amount < limit else limit


class Position(State):
    """A clone copies the lists and shares every other field. Assign those a new value; never mutate one."""

    __slots__ = (
        *("tables", "players", "seed", "shuffles", "round", "phase", "seat", "options"),
        *("deck", "discards", "accident_aside", "columns", "supply"),
        *("seller", "lot", "bids", "high_bid"),
        *("growth", "workers", "tracks", "waste", "stock", "cash", "loans", "hands", "saved"),
    )

    def __init__(self, tables: Tables, players: int, seed: int) -> None:
        """Gives everything its starting value. No card is in play yet."""
        self.tables = tables
        self.players = players
        self.seed = seed
        self.shuffles = 0  # how many times the deck has been shuffled
        self.round = 1
        self.phase = DRAFT
        self.seat = 0
        self.options: tuple[str, ...] = ()  # Each step that stops at a decision puts the legal moves here.

        # The cards and materials that belong to nobody.
        self.deck: Sequence[str] = ()  # top card first
        self.discards: list[str] = []
        self.accident_aside = False
        self.columns: list[Cards] = [()] * (players + 1)
        self.supply = tables.materials - players * tables.start_stock

        # These mean something only during an auction.
        self.seller = self.lot = self.high_bid = 0
        self.bids: tuple[int, ...] = ()  # clockwise from the seller's left, with 0 for a pass

        # Each of these has an entry for each seat.
        self.growth = [tables.start_growth] * players
        self.workers = [tables.workers] * players
        self.tracks: list[Tracks] = [(tables.start_track,) * len(TRACKS)] * players
        self.waste = [0] * players
        self.stock = [tables.start_stock] * players
        self.cash = [tables.start_cash] * players
        self.loans = [0] * players
        self.hands = [EMPTY] * players
        self.saved: list[str | None] = [None] * players

    def clone(self) -> Self:
        twin = object.__new__(type(self))
        twin.tables = self.tables
        twin.players = self.players
        twin.seed = self.seed
        twin.shuffles = self.shuffles
        twin.round = self.round
        twin.phase = self.phase
        twin.seat = self.seat
        twin.options = self.options
        twin.deck = self.deck
        twin.discards = self.discards.copy()
        twin.accident_aside = self.accident_aside
        twin.columns = self.columns.copy()
        twin.supply = self.supply
        twin.seller = self.seller
        twin.lot = self.lot
        twin.high_bid = self.high_bid
        twin.bids = self.bids
        twin.growth = self.growth.copy()
        twin.workers = self.workers.copy()
        twin.tracks = self.tracks.copy()
        twin.waste = self.waste.copy()
        twin.stock = self.stock.copy()
        twin.cash = self.cash.copy()
        twin.loans = self.loans.copy()
        twin.hands = self.hands.copy()
        twin.saved = self.saved.copy()
        return twin

    # Rounds and cards

    def starter(self) -> int:
        return (self.round - 1) % self.players

    def is_last_round(self) -> bool:
        return self.tables.growth_goal in self.growth or self.round == self.tables.last_round

    def shuffle_into_deck(self, cards: Sequence[str]) -> None:
        self.deck = shuffled(cards, self.seed, f"shuffle {self.shuffles}")
        self.shuffles += 1

    # Money

    def borrow(self, seat: int, needed: int, happened: list[Event]) -> None:
        """Takes the fewest loans that bring the seat's cash up to `needed` (R4)."""
        loan = self.tables.loan
        count = (needed - self.cash[seat] + loan - 1) // loan
        self.cash[seat] += count * loan
        self.loans[seat] += count
        happened.append(events.loan(seat, count, count * loan))

    def pay(self, seat: int, amount: int, happened: list[Event]) -> None:
        if self.cash[seat] < amount:
            self.borrow(seat, amount, happened)
        self.cash[seat] -= amount

    # The factories

    def zone(self, seat: int) -> Zone:
        return self.tables.zones[self.waste[seat]]

    def lacks_for_order(self, seat: int) -> tuple[str, ...]:
        """What keeps the factory from filling an order. It is empty if nothing does."""
        labour, materials, waste = self.tracks[seat]
        lacks: tuple[str, ...] = ("workers",) if self.workers[seat] < labour else ()
        if self.stock[seat] < materials:
            lacks += ("materials",)
        if self.waste[seat] + waste > self.tables.most_waste:
            lacks += ("room",)
        return lacks
