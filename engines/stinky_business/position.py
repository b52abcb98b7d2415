"""Where every piece lies, and the basic operations that all the phases use."""

from functools import cache
from typing import Self, TypeVar

from engines.chance import shuffled
from engines.events import Event
from engines.game import State
from engines.stinky_business import events
from engines.stinky_business.moves import Moves
from engines.stinky_business.tables import RECYCLABLES, Card, Pile, Tables

T = TypeVar("T")

# The kind of decision that the game is waiting for. A round goes through them in this order.
LITTER, DECLARE, BUY, RECYCLE, LOAD, OVER = "litter", "declare", "buy", "recycle", "load", "over"


class Board:
    """One seat's processing board for one type of waste. It never changes: a new one replaces it."""

    __slots__ = ("capacity", "cards", "has_room", "multiplier")

    def __init__(self, capacity: int, multiplier: int, cards: Pile) -> None:
        self.capacity = capacity  # This counts its facility tokens. With none, the board is not open.
        self.multiplier = multiplier
        self.cards = cards
        self.has_room = len(cards) < capacity

    def income(self, tables: Tables) -> int:
        faces, value = tables.cards, 0
        for card in self.cards:
            value += faces[card].value
        return value * self.multiplier


NO_BOARDS = (Board(0, 1, ()),) * len(RECYCLABLES)


def replaced(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    changed = [*items]
    changed[index] = item
    return tuple(changed)


@cache
def turn_order(round: int, players: int) -> tuple[tuple[int, ...], tuple[tuple[int, ...], ...]]:
    """The seats in turn order, and the seats after each one. The next seat leads each new round (R5)."""
    leader = (round - 1) % players
    order = (*range(leader, players), *range(leader))
    return order, tuple([order[order.index(seat) + 1 :] for seat in range(players)])


class Position(State):
    """Clones share the deck, each pile and every tuple. Assign those a new value; never mutate one."""

    __slots__ = (
        *("tables", "players", "seed", "shuffles", "_opening", "_legal"),
        *("round", "order", "seats_after", "phase", "seat", "drawn", "row", "limited_bought"),
        *("deck", "golden", "discards", "surplus", "piles"),
        *("supply", "unlocked", "owners", "plants", "incinerators"),
        *("money", "markers", "declared", "hands", "boards", "landfills"),
    )

    def __init__(self, tables: Tables, players: int, seed: int) -> None:
        """Gives everything its starting value. No card is in play yet."""
        self.tables = tables
        self.players = players
        self.seed = seed
        self.shuffles = 0  # how often the discard pile has been shuffled
        self._opening: tuple[Event, ...] = ()
        self._legal: Moves = ()  # the legal moves, once they have been asked for

        self.round = 1
        self.order, self.seats_after = turn_order(1, players)
        self.phase = LITTER
        self.seat = 0
        self.drawn: list[str] = []  # the cards that the deciding seat is choosing from, sorted
        self.row = 0  # the row that drew them, while recycling
        self.limited_bought = False  # whether the buyer has made its one limited purchase

        self.deck: list[str] = []  # the draw pile, top card first
        self.golden: Pile = ()  # the golden cards of the rounds to come
        self.discards: list[str] = []  # the part of the discard pile that everyone saw
        self.surplus: Pile = ()  # the rest of it, which left sector I face down
        self.piles: list[list[str]] = [[], [], []]  # the cards in sectors I, II and III

        self.supply = tables.supply[players]  # the facility tokens that are left for each type
        self.unlocked: tuple[bool, ...] = (False, False, True)  # by sector
        self.owners: tuple[int | None, ...] = (None,) * len(tables.rows)  # by row
        self.plants = (0,) * len(tables.rows)  # by row
        self.incinerators: tuple[int | None, ...] = (None,) * len(tables.spaces)  # each space's owner

        # Each of these has an entry for each seat.
        self.money = list(tables.starting_money[:players])
        self.markers = [tables.markers[players]] * players
        self.declared: list[str | None] = [None] * players
        self.hands: list[Pile] = [()] * players  # Each hand is sorted.
        self.boards = [NO_BOARDS] * players
        self.landfills: list[Pile] = [()] * players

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
        twin.seats_after = self.seats_after
        twin.phase = self.phase
        twin.seat = self.seat
        twin.drawn = self.drawn.copy()
        twin.row = self.row
        twin.limited_bought = self.limited_bought
        twin.deck = self.deck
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
        return twin

    def draw(self, count: int, happened: list[Event]) -> list[str]:
        """Takes the top cards. The discards make a new draw pile if needed, or the draw stops short (R7)."""
        cards, self.deck = self.deck[:count], self.deck[count:]
        if len(cards) < count and (spent := [*self.discards, *self.surplus]):
            self.shuffles += 1
            self.deck = shuffled(spent, self.seed, f"reshuffle {self.shuffles}")
            self.discards, self.surplus = [], ()
            happened.append(events.reshuffle(len(spent)))
            return cards + self.draw(count - len(cards), happened)
        return cards

    def set_board(self, seat: int, index: int, board: Board) -> None:
        boards = [*self.boards[seat]]
        boards[index] = board
        self.boards[seat] = tuple(boards)

    def put_on_board(self, seat: int, card: Card) -> None:
        assert card.board is not None
        board = self.boards[seat][card.board]
        self.set_board(seat, card.board, Board(board.capacity, board.multiplier, (*board.cards, card.name)))

    def burn_rate(self) -> int:
        """What an incinerator earns. The best unlocked sector sets it (R14)."""
        return self.tables.burn_rates[self.unlocked.index(True)]

    def income(self, board: Board) -> int:
        return board.income(self.tables)
