"""Everything on the table, and what can be read off it: money, order conditions and points."""

from collections.abc import Sequence
from typing import Self

from engines.chance import shuffled
from engines.events import Event
from engines.game import State, ranks_by
from engines.industrial_waste import told
from engines.industrial_waste.hands import EMPTY
from engines.industrial_waste.tables import PLAYERS, TRACKS, Cards, Tables, Tracks, Zone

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
        "_legal", "accident_aside", "auction", "cash", "columns", "deck", "discards", "drawn", "growth",
        "hands", "loans", "phase", "players", "round", "saved", "seat", "seed", "shuffles", "stock",
        "supply", "tables", "tracks", "waste", "workers",
    )  # fmt: skip

    def __init__(self, tables: Tables, players: int, seed: int) -> None:
        """The start values, before any card is shuffled."""
        self.tables = tables
        self.players = players
        self.seed = seed
        self.shuffles = 0
        self.round = 1
        self.phase = DRAFT
        self.seat = 0
        self.deck: Cards = ()  # top card first
        self.drawn = 0  # how many cards have left the deck
        self.discards: list[str] = []
        self.accident_aside = False
        self.columns: list[Cards] = [()] * (players + 1)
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
        self._legal: tuple[str, ...] | None = None

    def clone(self) -> Self:
        twin = object.__new__(type(self))
        twin.tables = self.tables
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

    @property
    def starter(self) -> int:
        return (self.round - 1) % self.players

    def is_last_round(self) -> bool:
        return self.tables.growth_goal in self.growth or self.round == self.tables.last_round

    def stage(self) -> str:
        return f"Round {self.round}"

    def undrawn(self) -> Cards:
        return self.deck[self.drawn :]

    def shuffle_into_deck(self, cards: Sequence[str]) -> None:
        self.deck = tuple(shuffled(cards, self.seed, f"shuffle {self.shuffles}"))
        self.drawn = 0
        self.shuffles += 1

    # Money. Loans are automatic and as few as will do (R4).

    def borrow(self, seat: int, needed: int, events: list[Event]) -> None:
        loan = self.tables.loan
        count = (needed - self.cash[seat] + loan - 1) // loan
        self.cash[seat] += count * loan
        self.loans[seat] += count
        events.append(told.loan(seat, count, count * loan))

    def pay(self, seat: int, amount: int, events: list[Event]) -> None:
        if self.cash[seat] < amount:
            self.borrow(seat, amount, events)
        self.cash[seat] -= amount

    # The factories

    def zone(self, seat: int) -> Zone:
        return self.tables.zones[self.waste[seat]]

    def lacks_for_order(self, seat: int) -> list[str]:
        """What keeps the factory from filling an order; nothing if it can."""
        labour, materials, waste = self.tracks[seat]
        lacks = []
        if self.workers[seat] < labour:
            lacks.append("workers")
        if self.stock[seat] < materials:
            lacks.append("materials")
        if self.waste[seat] + waste > self.tables.most_waste:
            lacks.append("room")
        return lacks

    # Scoring

    def points(self, seat: int) -> dict[str, int]:
        tables = self.tables
        return {
            "Growth": self.growth[seat],
            "Innovation": sum([tables.track_points[value] for value in self.tracks[seat]]),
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
