"""The rules of Stinky Business, phase by phase. Rulings (R1, R2, ...) are listed in rules.md.

This module says who decides when, and each phase's own module says what happens to the pieces. A phase
runs until it needs a decision. The move then resumes it with the seats, or the rows, that are still to come.
"""

from collections.abc import Sequence

from engines.chance import shuffled
from engines.events import Event, Json
from engines.game import IllegalMove
from engines.parts import Part
from engines.stinky_business import (
    cards,
    events,
    investment,
    littering,
    processing,
    recycling,
    scoring,
    views,
)
from engines.stinky_business.moves import DECLARATIONS, DONE, INVEST, Moves
from engines.stinky_business.position import BUY, DECLARE, LITTER, LOAD, OVER, RECYCLE, Position, turn_order
from engines.stinky_business.tables import Row


class StinkyState(Position):
    __slots__ = ()

    # Set-up

    def set_up(self) -> None:
        """Shuffles both piles, fills sectors II and III, and starts the first round."""
        happened: list[Event] = []
        self.golden = tuple(shuffled(self.tables.golden, self.seed, "golden"))
        self.deck = shuffled(self.tables.ordinary, self.seed, "deck")
        self.piles[1] = self.draw(self.tables.sector_size, happened)
        self.piles[2] = self.draw(self.tables.sector_size, happened)
        self._start_round(happened)
        self._opening = tuple(happened)

    def opening(self) -> tuple[Event, ...]:
        return self._opening

    # Decisions

    def legal(self) -> Moves:
        if self._legal or (seat := self.seat) is None:
            return self._legal
        if self.phase == BUY:
            self._legal = investment.purchases(self, seat)
        elif self.phase == DECLARE:
            self._legal = DECLARATIONS
        else:
            self._legal = cards.legal(self, seat)
        return self._legal

    def passive(self) -> str:
        """Says `done` if it may. Otherwise it resigns, or in littering keeps the first card on offer."""
        legal = self.legal()
        return DONE if DONE in legal else legal[0]

    def apply(self, move: str) -> list[Event]:
        seat, phase = self.seat, self.phase
        if seat is None or move not in (self._legal or self.legal()):
            raise IllegalMove(move, self.legal())
        self._legal = ()
        if phase == RECYCLE:
            return self._recycle(seat, move)
        if phase == BUY:
            return self._buy(seat, move)
        if phase == DECLARE:
            return self._declare(seat, move)
        if phase == LITTER:
            return self._litter(seat, move)
        return self._load(seat, move)

    def _start_round(self, happened: list[Event]) -> None:
        self.order, self.seats_after = turn_order(self.round, self.players)
        self.declared = [None] * self.players
        happened.append(events.round_start(self.round, self.order[0]))
        self._littering(self.order, happened)

    # Phase 1: littering

    def _littering(self, seats: Sequence[int], happened: list[Event]) -> None:
        """Each seat draws in turn. One that finds nothing left to draw is skipped (R7)."""
        for seat in seats:
            if drawn := littering.draw(self, seat, happened):
                self.phase, self.seat, self.drawn = LITTER, seat, drawn
                return
        littering.refill(self, happened)
        self.phase, self.seat = DECLARE, self.order[0]

    def _litter(self, seat: int, move: str) -> list[Event]:
        """The seat may load cards from its hand first. Its turn ends when it keeps one drawn card."""
        count = len(self.drawn)
        happened = [cards.move_card(self, seat, move)]
        if len(self.drawn) < count:
            littering.leave_the_rest(self, seat, happened)
            self._littering(self.seats_after[seat], happened)
        return happened

    # Phase 2: investment

    def _declare(self, seat: int, move: str) -> list[Event]:
        """Everyone declares before anyone buys (R12)."""
        happened = [investment.declare(self, seat, move)]
        if later := self.seats_after[seat]:
            self.seat, self._legal = later[0], DECLARATIONS
        else:
            self._buying(self.order, happened)
        return happened

    def _buying(self, seats: Sequence[int], happened: list[Event]) -> None:
        """Each investor buys in turn, until it says `done`."""
        self.limited_bought = False
        for seat in seats:
            if self.declared[seat] == INVEST:
                self.phase, self.seat = BUY, seat
                return
        self._recycling(self.tables.rows, happened)

    def _buy(self, seat: int, move: str) -> list[Event]:
        if move != DONE:
            return investment.buy(self, seat, move)
        happened = [events.DONE_BUYING[seat]]
        self._buying(self.seats_after[seat], happened)
        return happened

    # Phase 3: recycling, then incineration

    def _recycling(self, rows: Sequence[Row], happened: list[Event]) -> None:
        """Each owned row draws in turn, from the top of sector I to the bottom of sector III (R17)."""
        owners = self.owners
        for row in rows:
            seat = owners[row.index]
            if seat is not None and (drawn := recycling.draw(self, seat, row, happened)):
                self.phase, self.seat, self.drawn = RECYCLE, seat, drawn
                self.row = row.index
                return
        recycling.incinerate(self, happened)
        self._loading(self.order, happened)

    def _recycle(self, seat: int, move: str) -> list[Event]:
        """The row's owner keeps cards until it says `done`, or until no drawn card is left."""
        happened = [recycling.put_back(self, seat) if move == DONE else cards.move_card(self, seat, move)]
        if not self.drawn:
            self._recycling(self.tables.rows[self.row + 1 :], happened)
        return happened

    # Phase 4: processing, after a last chance to load the boards

    def _loading(self, seats: Sequence[int], happened: list[Event]) -> None:
        """Every seat that holds a card is asked, so being asked reveals nothing about the card (R10)."""
        for seat in seats:
            if self.hands[seat]:
                self.phase, self.seat = LOAD, seat
                return
        processing.process(self, happened)
        self._end_round(happened)

    def _load(self, seat: int, move: str) -> list[Event]:
        happened = [events.DONE_LOADING[seat] if move == DONE else cards.move_card(self, seat, move)]
        if move == DONE or not self.hands[seat]:
            self._loading(self.seats_after[seat], happened)
        return happened

    def _end_round(self, happened: list[Event]) -> None:
        happened.append(processing.move_piles_down(self))
        if self.round == self.tables.rounds:
            self.phase, self.seat = OVER, None
        else:
            self.round += 1
            self._start_round(happened)

    # Scoring

    def tally(self) -> list[dict[str, int]]:
        return [scoring.points(self, seat, hand) for seat, hand in enumerate(self.hands)]

    # What may be seen

    def stage(self) -> str:
        return f"Round {self.round}"

    def view(self, seat: int | None) -> Json:
        return views.view(self, seat)

    def view_in_parts(self, seat: int | None, part: Part) -> Json:
        return views.view(self, seat, part)

    def reveal(self) -> Json:
        return views.reveal(self)
