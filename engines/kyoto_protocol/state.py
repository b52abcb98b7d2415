"""The rules of Kyoto Protocol, turn by turn. Rulings (R1, R2, ...) are listed in rules.md."""

from typing import Self

from engines.events import Event, Json
from engines.game import IllegalMove, State, TieBreaker
from engines.kyoto_protocol import events, views
from engines.kyoto_protocol.cards import NOTHING, count_cards, names, plus, refilled
from engines.kyoto_protocol.moves import DRAW, FLIPS, PASS, PLAYS, TAKES, acquisitions, flips, plays
from engines.kyoto_protocol.tables import FUELS, ROUNDS, Tables


class KyotoState(State):
    """A clone copies the five lists that go by seat, and shares every other field, since none is mutated."""

    __slots__ = (
        "_legal",
        "decks",
        "down",
        "drawn",
        "gone",
        "hands",
        "offer",
        "players",
        "pollution",
        "round",
        "seat",
        "shortfall",
        "tables",
        "turns_left",
        "up",
    )

    def __init__(self, tables: Tables, players: int, decks: tuple[tuple[int, ...], ...]) -> None:
        self.tables = tables
        self.players = players
        self.decks = decks  # one for each round, top card first
        self.round = 1
        self.seat = 0
        self.drawn = tables.offer  # how many cards have left this round's deck
        self.offer = count_cards(decks[0][: tables.offer])
        self.gone = NOTHING  # offer cards that left the game
        self.turns_left: int | None = None  # counts down the closing lap, and is None before it
        self.hands = [NOTHING] * players
        self.up = [NOTHING] * players
        self.down = [NOTHING] * players
        self.shortfall = [0] * players  # penalties so far, by their cause
        self.pollution = [0] * players
        self._legal: tuple[str, ...] | None = None

    def clone(self) -> Self:
        twin = object.__new__(type(self))
        twin.tables = self.tables
        twin.players = self.players
        twin.decks = self.decks
        twin.round = self.round
        twin.seat = self.seat
        twin.drawn = self.drawn
        twin.offer = self.offer
        twin.gone = self.gone
        twin.turns_left = self.turns_left
        twin.hands = self.hands[:]
        twin.up = self.up[:]
        twin.down = self.down[:]
        twin.shortfall = self.shortfall[:]
        twin.pollution = self.pollution[:]
        twin._legal = self._legal
        return twin

    # A turn

    def legal(self) -> tuple[str, ...]:
        if self._legal is None:
            seat = self.seat
            if seat is None:
                return ()
            moves = acquisitions(self.offer, self.turns_left is None)
            self._legal = moves + plays(self.hands[seat]) + flips(self.up[seat]) or (PASS,)
        return self._legal

    def passive(self) -> str:
        """Draws blind where it may, which leaves the offer to the others; else the first legal move."""
        legal = self.legal()
        return DRAW if DRAW in legal else legal[0]

    def apply(self, move: str) -> list[Event]:
        seat = self.seat
        if seat is None or move not in (self._legal or self.legal()):
            raise IllegalMove(move, self.legal())
        self._legal = None
        if move in TAKES:
            happened = [self._take(seat, TAKES[move])]
        elif move in PLAYS:
            fuel, count = PLAYS[move]
            happened = [self._play_cards(seat, fuel, count)]
        elif move in FLIPS:
            happened = [self._flip(seat, FLIPS[move])]
        elif move == DRAW:
            happened = [self._draw(seat)]
        else:
            happened = [events.passed(seat)]

        # The turn that empties the deck starts a closing lap of one turn each (R12).
        if self.turns_left is not None:
            self.turns_left -= 1
        elif self.drawn == len(self.decks[self.round - 1]):
            self.turns_left = self.players
            happened.append(events.closing_lap(self.round))
        self.seat = (seat + 1) % self.players
        if self.turns_left == 0:
            happened += self._end_round()
        return happened

    def _top_card(self) -> int:
        self.drawn += 1
        return self.decks[self.round - 1][self.drawn - 1]

    def _take(self, seat: int, fuel: int) -> Event:
        self.hands[seat] = plus(self.hands[seat], fuel, 1)
        refill = self._top_card() if self.turns_left is None else None
        self.offer = refilled(self.offer, fuel, refill)
        return events.took(seat, fuel, refill)

    def _draw(self, seat: int) -> Event:
        fuel = self._top_card()
        self.hands[seat] = plus(self.hands[seat], fuel, 1)
        return events.drew(seat, fuel)

    def _play_cards(self, seat: int, fuel: int, count: int) -> Event:
        self.hands[seat] = plus(self.hands[seat], fuel, -count)
        self.up[seat] = plus(self.up[seat], fuel, count)
        return events.played(seat, fuel, count)

    def _flip(self, seat: int, fuels: tuple[int, ...]) -> Event:
        up, down = [*self.up[seat]], [*self.down[seat]]
        for fuel in fuels:
            up[fuel] -= 1
            down[fuel] += 1
        self.up[seat], self.down[seat] = tuple(up), tuple(down)
        return events.flipped(seat, fuels)

    # The end of a round

    @property
    def goal(self) -> int:
        return self.tables.goals[self.players][self.round - 1]

    def leaders(self) -> list[list[int]]:
        """For each fuel, the seats with the most of it face up; nobody if none lies face up (R17)."""
        leaders = []
        for counts in zip(*self.up, strict=True):
            most = max(counts)
            leaders.append([seat for seat, count in enumerate(counts) if count == most] if most else [])
        return leaders

    def _end_round(self) -> list[Event]:
        happened = [events.round_end(self.round, names(self.offer))]

        # Each unit of production short of the goal is a penalty.
        goal = self.goal
        for seat, up in enumerate(self.up):
            if (missing := goal - sum(up)) > 0:
                self.shortfall[seat] += missing
                happened.append(events.shortfall(seat, goal, missing))

        # Every leader in a fuel pays its whole fine.
        for name, fine, seats in zip(FUELS, self.tables.fines[self.round - 1], self.leaders(), strict=True):
            if fine and seats:
                for seat in seats:
                    self.pollution[seat] += fine
                happened.append(events.pollution(name, seats, fine))

        # The offer leaves the game, and the next deck supplies a new one (R2).
        self.gone = tuple(map(sum, zip(self.gone, self.offer, strict=True)))
        self.turns_left = None
        if self.round == ROUNDS:
            self.offer = NOTHING
            self.seat = None
            return happened
        self.round += 1
        self.drawn = self.tables.offer
        self.offer = count_cards(self.decks[self.round - 1][: self.drawn])
        return [*happened, self._round_start(self.round)]

    def _round_start(self, round: int) -> Event:
        offer = count_cards(self.decks[round - 1][: self.tables.offer])
        goal = self.tables.goals[self.players][round - 1]
        return events.round_start(round, goal, names(offer))

    def opening(self) -> list[Event]:
        return [self._round_start(1)]

    def stage(self) -> str:
        return f"Round {self.round}"

    # Scoring

    def tally(self) -> list[dict[str, int]]:
        return [
            {
                "Face-up cards": sum(self.up[seat]),
                "Flipped cards": sum(self.down[seat]),
                "Missed goals": -self.shortfall[seat],
                "Pollution fines": -self.pollution[seat],
            }
            for seat in range(self.players)
        ]

    def tie_breakers(self) -> list[TieBreaker]:
        """Among equal scores the later seat ranks better (R24, R25)."""
        return [TieBreaker("the later seat", range(self.players), figure="")]

    # What may be seen

    def undrawn(self) -> list[tuple[int, ...]]:
        """What is left of each round's deck."""
        current = self.round - 1
        return [*[()] * current, self.decks[current][self.drawn :], *self.decks[current + 1 :]]

    def view(self, seat: int | None) -> Json:
        return views.view(self, seat)

    def reveal(self) -> Json:
        return views.reveal(self)
