"""The rules of Industrial Waste, phase by phase. Rulings (R1, R2, ...) are listed in rules.md.

Each step adds what happened to `events`, and then either rests at a decision or calls the next step.
"""

from typing import Self

from engines.events import Event, Json
from engines.game import IllegalMove, check_viewer
from engines.industrial_waste import told, views
from engines.industrial_waste.actions import ACTION_CARDS, legal_actions
from engines.industrial_waste.hands import EMPTY, NO_COLUMN, hand_of
from engines.industrial_waste.moves import (
    BIDS,
    BRIBE,
    DECLINE,
    DISCARDS,
    FIRST_PICKS,
    PASS,
    PICKS,
    PICKS_AFTER,
    SAVE,
    Moves,
)
from engines.industrial_waste.position import (
    ACTIONS,
    AUCTION,
    BRIBING,
    CLOCKWISE,
    DRAFT,
    OVER,
    Auction,
    Position,
    at_most,
)
from engines.industrial_waste.tables import ACCIDENT, BRIBERY, GREEN, Tables


class WasteState(Position):
    __slots__ = ()

    @classmethod
    def set_up(cls, tables: Tables, players: int, seed: int, events: list[Event]) -> Self:
        state = cls(tables, players, seed)
        state.shuffle_into_deck(tables.cards)
        state._start_round(events)
        return state

    def opening(self) -> list[Event]:
        """Set-up depends on the seed alone, so it is told by doing it again."""
        events: list[Event] = []
        self.set_up(self.tables, self.players, self.seed, events)
        return events

    # Decisions

    def legal(self) -> Moves:
        """Every step that rests at a decision leaves its moves in `_legal`. A sampled state has none yet."""
        return self._legal or self._work_out_legal()

    def _work_out_legal(self) -> Moves:
        if self.seat is None:
            self._legal = ()
        elif self.phase == ACTIONS:
            self._legal = legal_actions(self, self.seat)
        elif self.auction:
            self._legal = self.bids[max((0, *self.auction[2]))]
        elif self.phase == DRAFT:
            self._legal = tuple(move for move in FIRST_PICKS[self.players] if self.columns[PICKS[move]].cards)
        else:
            self._legal = (BRIBE, DECLINE)
        return self._legal

    def passive(self) -> str:
        """Does as little as it may: passes, declines, discards or saves; else the first legal move."""
        legal = self.legal()
        return next((move for move in legal if move in (PASS, DECLINE, SAVE) or move in DISCARDS), legal[0])

    def apply(self, move: str) -> list[Event]:
        seat = self.seat
        if seat is None or move not in (self._legal or self.legal()):
            raise IllegalMove(move, self.legal())
        if self.phase == ACTIONS:
            return self._act(seat, move)
        if self.auction:
            return self._bid(self.auction, seat, BIDS[move])
        if self.phase == DRAFT:
            return self._pick(seat, move)
        return self._answer_accident(seat, bribing=move == BRIBE)

    # Phase 1: the deal

    def _start_round(self, events: list[Event]) -> None:
        events.append(told.round_start(self.round, self.starter()))
        if self.round == self.tables.last_round:
            events.append(told.last_round(self.round, None))
        self._deal(events)

    def _deal(self, events: list[Event]) -> None:
        """Fills the open slots row by row, until all are full or something interrupts (R14)."""
        columns = self.columns
        filled = 0 if columns[0] is NO_COLUMN else sum([len(column.cards) for column in columns])
        slot = self.tables.slots[self.players][filled]
        placed, repeats, card, full = [], [], None, False
        for card in self.undrawn():
            try:
                longer = columns[slot.column].after[card]
            except KeyError:
                longer = columns[slot.column].plus(card)
            if longer is not None:
                columns[slot.column] = longer
                placed.append(card)
                if slot.next is None:
                    full = True
                    break
                slot = slot.next
            elif card == ACCIDENT:
                break
            else:
                repeats.append(card)
        self.discards += repeats
        self.drawn += len(placed) + len(repeats)
        if placed or repeats:
            events.append(told.deal(placed, repeats))

        if full:
            self.phase, self.seat, self._legal = DRAFT, self.starter(), FIRST_PICKS[self.players]
        elif card == ACCIDENT:
            self.drawn += 1
            self.accident_aside = True
            self._strike(self._announce_accident(events, closing=False), events)
        else:
            self._reshuffle(events, with_accident=False)
            self._deal(events)

    def _reshuffle(self, events: list[Event], with_accident: bool) -> None:
        cards, self.discards = [*self.undrawn(), *self.discards], []
        if with_accident:
            cards.append(ACCIDENT)
        self.shuffle_into_deck(cards)
        events.append(told.reshuffle(len(cards), with_accident))

    # Accidents

    def _polluters(self) -> list[int]:
        """The seats outside the green zone, clockwise from the starter (R17)."""
        zones, waste = self.tables.zones, self.waste
        return [seat for seat in CLOCKWISE[self.players][self.starter()] if zones[waste[seat]] != GREEN]

    def _announce_accident(self, events: list[Event], closing: bool) -> list[int]:
        polluters = self._polluters()
        events.append(told.accident(closing, polluters))
        return polluters

    def _strike(self, polluters: list[int], events: list[Event]) -> None:
        """Fines each in turn, stopping to ask any who saved a Bribery (R16). Then the deal resumes."""
        for seat in polluters:
            if self.saved[seat] == BRIBERY:
                self.phase, self.seat, self._legal = BRIBING, seat, (BRIBE, DECLINE)
                return
            self._fine(seat, events, bribing=False)
        self._deal(events)

    def _answer_accident(self, seat: int, bribing: bool) -> list[Event]:
        events = [] if bribing else [told.decline(seat)]
        self._fine(seat, events, bribing)
        polluters = self._polluters()
        self._strike(polluters[polluters.index(seat) + 1 :], events)
        return events

    def _fine(self, seat: int, events: list[Event], bribing: bool) -> None:
        """A bribe spares the growth, never the fine."""
        zone = self.zone(seat)
        bribe = lost = 0
        if bribing:
            bribe = self.tables.bribe
            self.saved[seat] = None
            self.discards.append(BRIBERY)
            events.append(told.bribe(seat, bribe))
        else:
            lost = at_most(self.growth[seat] - self.tables.start_growth, zone.growth_lost)
            self.growth[seat] -= lost
        events.append(told.fine(seat, zone.name, zone.fine, lost))
        self.pay(seat, zone.fine + bribe, events)

    # Phase 2: the draft

    def _pick(self, seat: int, move: str) -> list[Event]:
        column = PICKS[move]
        taken, self.columns[column] = self.columns[column], NO_COLUMN
        self.hands[seat] = taken.hand
        events = [told.pick(seat, column, taken.cards)]
        self.seat = seat = (seat + 1) % self.players
        left = PICKS_AFTER[self._legal][move]
        if len(left) > 1:
            self._legal = left
        else:
            self._end_draft(seat, PICKS[left[0]], events)
        return events

    def _end_draft(self, starter: int, last_column: int, events: list[Event]) -> None:
        """The column left over is discarded, and saved cards return to their hands."""
        leftover, self.columns[last_column] = self.columns[last_column].cards, NO_COLUMN
        self.discards += leftover
        returned, self.saved = self.saved, [None] * self.players
        events.append(told.draft_end(leftover, returned))
        for seat in CLOCKWISE[self.players][0]:
            if card := returned[seat]:
                self.hands[seat] = hand_of((*self.hands[seat].cards, card))
        self.phase = ACTIONS
        self._legal = legal_actions(self, starter)

    # Phase 3: the actions, whose effects are in actions.py

    def _act(self, seat: int, move: str) -> list[Event]:
        hands = self.hands
        effect, spent, strength = ACTION_CARDS[move]
        events = effect(self, seat, strength)
        self.discards += spent
        try:
            hands[seat] = hands[seat].after[move]
        except KeyError:
            hands[seat] = hands[seat].without(move)

        self.seat = seat = (seat + 1) % self.players
        if self.auction:
            self.phase, self._legal = AUCTION, self.bids[0]
        elif hands[seat] is EMPTY:
            self._next_turn(seat, events)
        else:
            self._legal = legal_actions(self, seat)
        return events

    def _bid(self, auction: Auction, seat: int, amount: int) -> list[Event]:
        """One bid or pass each, the seller last. A bid must be covered at once, win or lose (R5)."""
        seller, lot, offers = auction
        events = [told.BID[amount][seat] if amount else told.PASS[seat]]
        if self.cash[seat] < amount:
            self.borrow(seat, amount, events)
        offers += (amount,)
        if seat != seller:
            self.auction, self.seat = (seller, lot, offers), (seat + 1) % self.players
            if amount:
                self._legal = self.bids[amount]
            return events

        if price := max(offers):
            buyer = (seller + 1 + offers.index(price)) % self.players
            self.supply -= lot
            self.stock[buyer] += lot
            self.cash[buyer] -= price
            if buyer != seller:
                self.cash[seller] += price
            events.append(told.sale(seller, buyer, lot, price))
        else:
            events.append(told.no_sale(seller, lot))
        self.phase, self.auction = ACTIONS, None
        self._next_turn((seller + 1) % self.players, events)
        return events

    def _next_turn(self, first: int, events: list[Event]) -> None:
        """Seats with no cards are passed over, and the round ends when nobody has any."""
        for seat in CLOCKWISE[self.players][first]:
            if self.hands[seat] is not EMPTY:
                self.seat, self._legal = seat, legal_actions(self, seat)
                return
        self._end_round(events)

    # Phases 4 and 5: the running costs, and the close of the round

    def _end_round(self, events: list[Event]) -> None:
        events.append(told.costs(self.workers.copy()))
        cash, workers = self.cash, self.workers
        for seat in CLOCKWISE[self.players][0]:
            if cash[seat] < workers[seat]:
                self.borrow(seat, workers[seat], events)
            cash[seat] -= workers[seat]

        if self.is_last_round():
            self._end_game(events)
            return
        if self.accident_aside:
            self.accident_aside = False
            self._reshuffle(events, with_accident=True)
        self.round += 1
        self._start_round(events)

    # The end of the game

    def _end_game(self, events: list[Event]) -> None:
        """One more accident, in which a saved Bribery is used exactly when it helps (R12, R18)."""
        for seat in self._announce_accident(events, closing=True):
            helps = self.saved[seat] == BRIBERY and self._outcome(seat, True) > self._outcome(seat, False)
            self._fine(seat, events, bribing=helps)
        self.phase, self.seat, self._legal = OVER, None, ()

    def _outcome(self, seat: int, bribing: bool) -> tuple[int, int]:
        trial = self.clone()
        trial._fine(seat, [], bribing)
        return trial.score(seat), trial.cash[seat]

    # What may be seen: everything but the order of the deck (R29)

    def view(self, seat: int | None) -> Json:
        check_viewer(seat, self.players)
        return views.view(self, seat)

    def reveal(self) -> Json:
        return {**self.view(None), "deck_cards": list(self.undrawn())}
