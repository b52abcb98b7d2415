"""The rules of Kyoto Protocol, turn by turn. Rulings (R1, R2, ...) are listed in rules.md."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Self

from engines.events import Event, Json
from engines.game import IllegalMove, State, check_viewer, ranks_by
from engines.kyoto_protocol.moves import DRAW, FLIPS, PASS, PLAYS, TAKES, acquisitions, flips, plays
from engines.kyoto_protocol.tables import FUELS, ROUNDS, Counts, Tables

NOTHING: Counts = (0,) * len(FUELS)


@lru_cache(maxsize=16384)
def plus(counts: Counts, fuel: int, change: int) -> Counts:
    changed = list(counts)
    changed[fuel] += change
    return tuple(changed)


@cache
def refilled(offer: Counts, taken: int, refill: int | None) -> Counts:
    rest = plus(offer, taken, -1)
    return rest if refill is None else plus(rest, refill, 1)


def count_cards(cards: Sequence[int]) -> Counts:
    return tuple([cards.count(fuel) for fuel in range(len(FUELS))])


def by_name(counts: Counts) -> dict[str, int]:
    coal, oil, gas, wood, uranium = counts
    return {"coal": coal, "oil": oil, "gas": gas, "wood": wood, "uranium": uranium}


def names(counts: Counts) -> list[str]:
    return [name for name, count in zip(FUELS, counts, strict=True) for _ in range(count)]


# Events never change, so each that a move can make is built once.


@cache
def took(seat: int, fuel: int, refill: int | None) -> Event:
    return Event(
        "take", {"seat": seat, "fuel": FUELS[fuel], "refill": None if refill is None else FUELS[refill]}
    )


@cache
def drew(seat: int, fuel: int) -> Event:
    return Event("draw", {"seat": seat}, owner=seat, secret={"fuel": FUELS[fuel]})


@cache
def played(seat: int, fuel: int, count: int) -> Event:
    return Event("play", {"seat": seat, "fuel": FUELS[fuel], "count": count})


@cache
def flipped(seat: int, fuels: tuple[int, ...]) -> Event:
    return Event("flip", {"seat": seat, "fuels": [FUELS[fuel] for fuel in fuels]})


class KyotoState(State):
    """Lists by seat hold immutable values, so a clone copies five short lists and shares the rest."""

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
        self.turns_left: int | None = None  # of the closing lap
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
            events = [self._take(seat, TAKES[move])]
        elif move in PLAYS:
            fuel, count = PLAYS[move]
            events = [self._play(seat, fuel, count)]
        elif move in FLIPS:
            events = [self._flip(seat, FLIPS[move])]
        elif move == DRAW:
            events = [self._draw(seat)]
        else:
            events = [Event("pass", {"seat": seat})]

        # The turn that empties the deck starts a closing lap of one turn each (R12).
        if self.turns_left is not None:
            self.turns_left -= 1
        elif self.drawn == len(self.decks[self.round - 1]):
            self.turns_left = self.players
            events.append(Event("closing_lap", {"round": self.round}))
        self.seat = (seat + 1) % self.players
        if self.turns_left == 0:
            events += self._end_round()
        return events

    def _top_card(self) -> int:
        self.drawn += 1
        return self.decks[self.round - 1][self.drawn - 1]

    def _take(self, seat: int, fuel: int) -> Event:
        self.hands[seat] = plus(self.hands[seat], fuel, 1)
        refill = self._top_card() if self.turns_left is None else None
        self.offer = refilled(self.offer, fuel, refill)
        return took(seat, fuel, refill)

    def _draw(self, seat: int) -> Event:
        fuel = self._top_card()
        self.hands[seat] = plus(self.hands[seat], fuel, 1)
        return drew(seat, fuel)

    def _play(self, seat: int, fuel: int, count: int) -> Event:
        self.hands[seat] = plus(self.hands[seat], fuel, -count)
        self.up[seat] = plus(self.up[seat], fuel, count)
        return played(seat, fuel, count)

    def _flip(self, seat: int, fuels: tuple[int, ...]) -> Event:
        up, down = [*self.up[seat]], [*self.down[seat]]
        for fuel in fuels:
            up[fuel] -= 1
            down[fuel] += 1
        self.up[seat], self.down[seat] = tuple(up), tuple(down)
        return flipped(seat, fuels)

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
        events = [Event("round_end", {"round": self.round, "discarded": names(self.offer)})]

        # Each unit of production short of the goal is a penalty.
        goal = self.goal
        for seat, up in enumerate(self.up):
            if (missing := goal - sum(up)) > 0:
                self.shortfall[seat] += missing
                events.append(Event("shortfall", {"seat": seat, "goal": goal, "penalties": missing}))

        # Every leader in a fuel pays its whole fine.
        for name, fine, seats in zip(FUELS, self.tables.fines[self.round - 1], self.leaders(), strict=True):
            if fine and seats:
                for seat in seats:
                    self.pollution[seat] += fine
                events.append(Event("pollution", {"fuel": name, "seats": seats, "penalties": fine}))

        # The offer leaves the game, and the next deck supplies a new one (R2).
        self.gone = tuple(map(sum, zip(self.gone, self.offer, strict=True)))
        self.turns_left = None
        if self.round == ROUNDS:
            self.offer = NOTHING
            self.seat = None
            return events
        self.round += 1
        self.drawn = self.tables.offer
        self.offer = count_cards(self.decks[self.round - 1][: self.drawn])
        return [*events, self._round_start(self.round)]

    def _round_start(self, round: int) -> Event:
        offer = count_cards(self.decks[round - 1][: self.tables.offer])
        goal = self.tables.goals[self.players][round - 1]
        return Event("round_start", {"round": round, "goal": goal, "offer": names(offer)})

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

    def _ranks(self, scores: list[int]) -> list[int]:
        """Among equal scores the later seat ranks better (R24, R25)."""
        return ranks_by([(score, seat) for seat, score in enumerate(scores)])

    # What may be seen

    def undrawn(self) -> list[tuple[int, ...]]:
        """What is left of each round's deck."""
        current = self.round - 1
        return [*[()] * current, self.decks[current][self.drawn :], *self.decks[current + 1 :]]

    def view(self, seat: int | None) -> Json:
        check_viewer(seat, self.players)
        return {
            "you": seat,
            "to_move": self.seat,
            "round": self.round,
            "turns_left": self.turns_left,
            "goal": self.goal,
            "fines": by_name(self.tables.fines[self.round - 1]),
            "leaders": dict(zip(FUELS, self.leaders(), strict=True)),
            "offer": names(self.offer),
            "decks": [len(deck) for deck in self.undrawn()],
            "gone": by_name(self.gone),
            "players": [
                {
                    "hand": by_name(self.hands[other]) if other == seat else None,
                    "hand_size": sum(self.hands[other]),
                    "up": by_name(self.up[other]),
                    "down": by_name(self.down[other]),
                    "production": sum(self.up[other]),
                    "shortfall_penalties": self.shortfall[other],
                    "pollution_penalties": self.pollution[other],
                }
                for other in range(self.players)
            ],
        }

    def reveal(self) -> Json:
        everything = self.view(None)
        for player, hand in zip(everything["players"], self.hands, strict=True):
            player["hand"] = by_name(hand)
        everything["deck_cards"] = [[FUELS[fuel] for fuel in deck] for deck in self.undrawn()]
        return everything
