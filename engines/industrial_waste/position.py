"""Everything on the table, and what can be read off it: money, order conditions and points."""

from collections.abc import Sequence
from typing import Self

from engines.chance import shuffled
from engines.events import Event
from engines.game import State, ranks_by
from engines.industrial_waste import told
from engines.industrial_waste.hands import EMPTY, NO_COLUMN
from engines.industrial_waste.moves import bids
from engines.industrial_waste.tables import PLAYERS, TRACKS, Tables, Tracks, Zone

# The phases in which the game can rest.
BRIBING = "accident"
DRAFT = "draft"
ACTIONS = "actions"
AUCTION = "auction"
OVER = "over"

Auction = tuple[int, int, tuple[int, ...]]
"""The seller, the lot, and the bids so far from the seller's left, where 0 is a pass."""


# For each table size, the seats in turn from each seat.
CLOCKWISE = {
    players: [(*range(first, players), *range(first)) for first in range(players)] for players in PLAYERS
}


def at_most(limit: int, amount: int) -> int:
    """`min`, in a third of its time."""
    return amount if amount < limit else limit


class Position(State):
    """Lists hold immutable values, so a clone copies a few short lists and shares the rest."""

    __slots__ = (
        "_legal", "accident_aside", "auction", "bids", "cash", "columns", "deck", "discards", "drawn",
        "growth", "hands", "loans", "phase", "players", "round", "saved", "seat", "seed",
        "shuffles", "stock", "supply", "tables", "tracks", "waste", "workers",
    )  # fmt: skip

    def __init__(self, tables: Tables, players: int, seed: int) -> None:
        """The start values, before any card is shuffled."""
        self.tables = tables
        self.bids = bids(tables.highest_bid)
        self.players = players
        self.seed = seed
        self.shuffles = 0
        self.round = 1
        self.phase = DRAFT
        self.seat = 0
        self.deck: Sequence[str] = ()  # top card first
        self.drawn = 0  # how many cards have left the deck
        self.discards: list[str] = []
        self.accident_aside = False
        self.columns = [NO_COLUMN] * (players + 1)
        self.auction: Auction | None = None
        self.supply = tables.materials - players * tables.start_stock
        self.growth = [tables.start_growth] * players
        self.workers = [tables.workers] * players
        self.tracks: list[Tracks] = [(tables.start_track,) * len(TRACKS)] * players
        self.waste = [0] * players
        self.stock = [tables.start_stock] * players
        self.cash = [tables.start_cash] * players
        self.loans = [0] * players
        self.hands = [EMPTY] * players
        self.saved: list[str | None] = [None] * players
        self._legal: tuple[str, ...] = ()

    def clone(self) -> Self:
        twin = object.__new__(type(self))
        twin.tables = self.tables
        twin.bids = self.bids
        twin.players = self.players
        twin.seed = self.seed
        twin.shuffles = self.shuffles
        twin.round = self.round
        twin.phase = self.phase
        twin.seat = self.seat
        twin.deck = self.deck
        twin.drawn = self.drawn
        twin.discards = self.discards.copy()
        twin.accident_aside = self.accident_aside
        twin.columns = self.columns.copy()
        twin.auction = self.auction
        twin.supply = self.supply
        twin.growth = self.growth.copy()
        twin.workers = self.workers.copy()
        twin.tracks = self.tracks.copy()
        twin.waste = self.waste.copy()
        twin.stock = self.stock.copy()
        twin.cash = self.cash.copy()
        twin.loans = self.loans.copy()
        twin.hands = self.hands.copy()
        twin.saved = self.saved.copy()
        twin._legal = self._legal
        return twin

    # Rounds and cards

    def starter(self) -> int:
        return (self.round - 1) % self.players

    def is_last_round(self) -> bool:
        return self.tables.growth_goal in self.growth or self.round == self.tables.last_round

    def stage(self) -> str:
        return f"Round {self.round}"

    def undrawn(self) -> Sequence[str]:
        return self.deck[self.drawn :]

    def shuffle_into_deck(self, cards: Sequence[str]) -> None:
        self.deck = shuffled(cards, self.seed, f"shuffle {self.shuffles}")
        self.drawn = 0
        self.shuffles += 1

    # Money. Loans are automatic and as few as will do (R4).

    def borrow(self, seat: int, needed: int, events: list[Event]) -> None:
        cash, loan = self.cash[seat], self.tables.loan
        count = -((cash - needed) // loan)  # rounded up
        amount = count * loan
        self.cash[seat] = cash + amount
        self.loans[seat] += count
        events.append(told.loan(seat, count, amount))

    def pay(self, seat: int, amount: int, events: list[Event]) -> None:
        if self.cash[seat] < amount:
            self.borrow(seat, amount, events)
        self.cash[seat] -= amount

    # The factories

    def zone(self, seat: int) -> Zone:
        return self.tables.zones[self.waste[seat]]

    def lacks_for_order(self, seat: int) -> tuple[str, ...]:
        """What keeps the factory from filling an order; nothing if it can."""
        labour, materials, waste = self.tracks[seat]
        lacks: tuple[str, ...] = ("workers",) if self.workers[seat] < labour else ()
        if self.stock[seat] < materials:
            lacks += ("materials",)
        if self.waste[seat] + waste > self.tables.most_waste:
            lacks += ("room",)
        return lacks

    # Scoring

    def points(self, seat: int) -> dict[str, int]:
        tables, worth = self.tables, self.tables.track_points
        labour, materials, waste = self.tracks[seat]
        return {
            "Growth": self.growth[seat],
            "Innovation": worth[labour] + worth[materials] + worth[waste],
            "Cash": self.cash[seat] // tables.cash_per_point,
            "Loans": -tables.loan * self.loans[seat],
        }

    def score(self, seat: int) -> int:
        return sum(self.points(seat).values())

    def tally(self) -> list[dict[str, int]]:
        return [self.points(seat) for seat in range(self.players)]

    def _ranks(self, scores: list[int]) -> list[int]:
        """Cash breaks a tie, and a full tie is shared (R30)."""
        return ranks_by(list(zip(scores, self.cash, strict=True)))
