"""The rules of Industrial Waste, phase by phase. Rulings (R1, R2, ...) are listed in rules.md.

Each step adds its events to `happened`, and then either stops at a decision or calls the next step.
The details of each phase are in a module of its own.
"""

from engines.events import Event, Json
from engines.game import IllegalMove, TieBreaker
from engines.industrial_waste import accidents, actions, auctions, deal, draft, events, scoring, views
from engines.industrial_waste.moves import BRIBE, DECLINE, PASS, SAVE, Moves
from engines.industrial_waste.position import ACTING, AUCTION, BRIBING, COSTS, DRAFT, OVER, Position


class WasteState(Position):
    __slots__ = ()

    # Set-up

    def set_up(self) -> list[Event]:
        happened: list[Event] = []
        self.shuffle_into_deck(self.tables.cards)
        self._start_round(happened)
        return happened

    def opening(self) -> list[Event]:
        """Set-up depends only on the seed, so repeating it gives the same events."""
        return WasteState(self.tables, self.players, self.seed).set_up()

    # Decisions

    def legal(self) -> Moves:
        return self.options

    def passive(self) -> str:
        """Passes, declines, discards or saves if it may, and otherwise makes the first legal move."""
        idle = (move for move in self.options if move.startswith((PASS, DECLINE, "discard", SAVE)))
        return next(idle, self.options[0])

    def apply(self, move: str) -> list[Event]:
        seat = self.seat
        if seat is None or move not in self.options:
            raise IllegalMove(move, self.options)
        if self.phase == ACTING:
            happened = actions.act(self, seat, move)
        elif self.phase == AUCTION:
            happened = auctions.bid(self, seat, move)
        elif self.phase == DRAFT:
            happened = draft.pick(self, seat, move)
        else:
            happened = self._bribe_or_decline(seat, move)
        if self.phase == COSTS:
            self._pay_costs(happened)
            self._close_round(happened)
        return happened

    def _start_round(self, happened: list[Event]) -> None:
        happened.append(events.round_start(self.round, self.starter()))
        if self.round == self.tables.last_round:
            happened.append(events.last_round(self.round, None))
        self._deal(happened)

    # Phase 1: the deal, which an accident may interrupt

    def _deal(self, happened: list[Event]) -> None:
        if deal.lay_out(self, happened):
            draft.start(self)
        elif self.deck:
            self._accident(happened)
        else:
            deal.reshuffle(self, happened, with_accident=False)
            self._deal(happened)

    def _accident(self, happened: list[Event]) -> None:
        """The top card is the Accident. It strikes at once, and lies aside until the round closes (R13)."""
        self.deck, self.accident_aside = self.deck[1:], True
        polluters = accidents.polluters(self)
        happened.append(events.accident(False, polluters))
        self._fine_in_turn(polluters, happened)

    def _fine_in_turn(self, seats: list[int], happened: list[Event]) -> None:
        """Stops to ask any seat that may bribe. After the last seat, the deal resumes."""
        for seat in seats:
            if accidents.may_bribe(self, seat):
                self.phase, self.seat, self.options = BRIBING, seat, (BRIBE, DECLINE)
                return
            accidents.fine(self, seat, happened, bribing=False)
        self._deal(happened)

    def _bribe_or_decline(self, seat: int, move: str) -> list[Event]:
        happened = [] if move == BRIBE else [events.decline(seat)]
        accidents.fine(self, seat, happened, bribing=move == BRIBE)
        polluters = accidents.polluters(self)
        self._fine_in_turn(polluters[polluters.index(seat) + 1 :], happened)
        return happened

    # Phase 2 is in draft.py. Phase 3 is in actions.py and auctions.py.

    # Phase 4: the running costs

    def _pay_costs(self, happened: list[Event]) -> None:
        happened.append(events.costs(self.workers.copy()))
        for seat, workers in enumerate(self.workers):
            self.pay(seat, workers, happened)

    # Phase 5: the close of the round, or the end of the game

    def _close_round(self, happened: list[Event]) -> None:
        if self.is_last_round():
            accidents.closing_accident(self, happened)
            self.phase, self.seat, self.options = OVER, None, ()
            return
        if self.accident_aside:
            deal.reshuffle(self, happened, with_accident=True)
        self.round += 1
        self._start_round(happened)

    # Scoring

    def tally(self) -> list[dict[str, int]]:
        return [scoring.points(self, seat) for seat in range(self.players)]

    def tie_breakers(self) -> list[TieBreaker]:
        """Cash breaks a tie, and a full tie is shared (R30)."""
        return [TieBreaker("the most cash", tuple(self.cash), "{} million")]

    # What may be seen

    def stage(self) -> str:
        return f"Round {self.round}"

    def view(self, seat: int | None) -> Json:
        return views.view(self, seat)

    def reveal(self) -> Json:
        return views.reveal(self)
