"""Where every piece lies, and how cards leave the draw pile."""

from functools import cache
from typing import Self, TypeVar

from engines.chance import shuffled
from engines.events import Event
from engines.game import State
from engines.stinky_business import told
from engines.stinky_business.tables import RECYCLABLES, Keeps, Moves, Pile, Tables

T = TypeVar("T")

# The decision being made. A round goes through them in this order.
LITTER, DECLARE, BUY, RECYCLE, LOAD, OVER = "litter", "declare", "buy", "recycle", "load", "over"


CLOSED, HAS_ROOM, FULL = range(3)


class Board:
    """One seat's processing board for one type of waste. It never changes: a new one replaces it."""

    __slots__ = ("capacity", "cards", "multiplier", "status")

    def __init__(self, capacity: int, multiplier: int, cards: Pile) -> None:
        self.capacity = capacity
        self.multiplier = multiplier
        self.cards = cards
        self.status = HAS_ROOM if len(cards) < capacity else FULL if capacity else CLOSED


NO_BOARDS = (Board(0, 1, ()),) * len(RECYCLABLES)

Choices = tuple[Keeps, Keeps, Moves, Moves]
"""One seat's ways to keep each card in littering, and in recycling; its loads; and its loads and `done`."""


def replaced(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    changed = [*items]
    changed[index] = item
    return tuple(changed)


@cache
def turn_order(round: int, players: int) -> tuple[tuple[int, ...], tuple[tuple[int, ...], ...]]:
    """The seats in turn, and for each seat those after it. The lead moves on by one seat each round (R5)."""
    leader = (round - 1) % players
    order = (*range(leader, players), *range(leader))
    return order, tuple([order[order.index(seat) + 1 :] for seat in range(players)])


class Position(State):
    """A clone copies the short lists. It shares all else, which never changes in place."""

    __slots__ = (
        *("tables", "players", "seed", "shuffles", "_opening", "_legal"),
        *("round", "order", "after", "phase", "seat", "drawn", "row", "limited_bought"),
        *("stock", "dealt", "golden", "discards", "surplus", "piles"),
        *("supply", "unlocked", "owners", "plants", "incinerators"),
        *("money", "markers", "declared", "hands", "boards", "landfills", "choices"),
    )

    def __init__(self, tables: Tables, players: int, seed: int) -> None:
        """An empty table: no card has been dealt yet."""
        self.tables = tables
        self.players = players
        self.seed = seed
        self.shuffles = 0  # of the discard pile, so far
        self._opening: tuple[Event, ...] = ()
        self._legal: Moves = ()  # until they are asked for

        self.round = 1
        self.order, self.after = turn_order(1, players)
        self.phase = LITTER
        self.seat = 0
        self.drawn: list[str] = []  # the cards that the deciding seat is choosing from, sorted
        self.row = 0  # the row that drew them, while recycling
        self.limited_bought = False  # in this investment turn

        self.stock: list[str] = []  # the draw pile as it was shuffled, top card first
        self.dealt = 0  # how many cards have left it
        self.golden: Pile = ()
        self.discards: list[str] = []  # the part of the discard pile that everyone saw
        self.surplus: Pile = ()  # the rest of it, which left sector I face down
        self.piles: list[list[str]] = [[], [], []]  # by sector; a pile is replaced, never changed

        self.supply = tables.supply[players]
        self.unlocked: tuple[bool, ...] = (False, False, True)
        self.owners: tuple[int | None, ...] = (None,) * len(tables.rows)
        self.plants = (0,) * len(tables.rows)
        self.incinerators: tuple[int | None, ...] = (None,) * len(tables.spaces)

        self.money = list(tables.starting_money[:players])
        self.markers = [tables.markers[players]] * players
        self.declared: list[str | None] = [None] * players
        self.hands: list[Pile] = [()] * players  # each sorted
        self.boards = [NO_BOARDS] * players
        self.landfills: list[Pile] = [()] * players
        self.choices: list[Choices | None] = [None] * players  # forgotten when a hand or a board changes

    def clone(self) -> Self:
        twin = object.__new__(type(self))
        twin.tables = self.tables
        twin.players = self.players
        twin.seed = self.seed
        twin.shuffles = self.shuffles
        twin._opening = self._opening
        twin._legal = self._legal
        twin.round = self.round
        twin.order = self.order
        twin.after = self.after
        twin.phase = self.phase
        twin.seat = self.seat
        twin.drawn = self.drawn.copy()
        twin.row = self.row
        twin.limited_bought = self.limited_bought
        twin.stock = self.stock
        twin.dealt = self.dealt
        twin.golden = self.golden
        twin.discards = self.discards.copy()
        twin.surplus = self.surplus
        twin.piles = self.piles.copy()
        twin.supply = self.supply
        twin.unlocked = self.unlocked
        twin.owners = self.owners
        twin.plants = self.plants
        twin.incinerators = self.incinerators
        twin.money = self.money.copy()
        twin.markers = self.markers.copy()
        twin.declared = self.declared.copy()
        twin.hands = self.hands.copy()
        twin.boards = self.boards.copy()
        twin.landfills = self.landfills.copy()
        twin.choices = self.choices.copy()
        return twin

    @property
    def deck(self) -> list[str]:
        """What is left of the draw pile."""
        return self.stock[self.dealt :]

    @deck.setter
    def deck(self, cards: list[str]) -> None:
        self.stock, self.dealt = cards, 0

    def set_board(self, seat: int, index: int, capacity: int, multiplier: int, cards: Pile) -> None:
        boards = [*self.boards[seat]]
        before = boards[index]
        boards[index] = board = Board(capacity, multiplier, cards)
        self.boards[seat] = tuple(boards)
        if board.status != before.status:
            self.choices[seat] = None

    def set_hand(self, seat: int, cards: list[str]) -> None:
        cards.sort()
        self.hands[seat] = tuple(cards)
        self.choices[seat] = None

    def draw(self, count: int, events: list[Event]) -> list[str]:
        """The top cards. The discards make a new draw pile when needed, or the draw stops short (R7)."""
        cards = self.stock[self.dealt : self.dealt + count]
        self.dealt += len(cards)
        if len(cards) < count and (spent := [*self.discards, *self.surplus]):
            self.shuffles += 1
            self.stock, self.dealt = shuffled(spent, self.seed, f"reshuffle {self.shuffles}"), 0
            self.discards, self.surplus = [], ()
            events.append(told.reshuffle(len(spent)))
            return cards + self.draw(count - len(cards), events)
        return cards

    def burn_rate(self) -> int:
        """What an incinerator earns. The best unlocked sector sets it (R14)."""
        return self.tables.burn_rates[self.unlocked.index(True)]

    def income(self, board: Board) -> int:
        faces, value = self.tables.cards, 0
        for card in board.cards:
            value += faces[card].value
        return value * board.multiplier
