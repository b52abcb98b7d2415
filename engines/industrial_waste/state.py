"""The rules of Industrial Waste, phase by phase. Rulings (R1, R2, ...) are listed in rules.md.

Each step adds what happened to `events`, and then either rests at a decision or calls the next step.
"""

from typing import Self

from engines.events import Event, Json
from engines.game import IllegalMove
from engines.industrial_waste.actions import legal_actions, take_action
from engines.industrial_waste.moves import (
    BIDS,
    BRIBE,
    DECLINE,
    DISCARDS,
    PASS,
    PICKS,
    SAVE,
    Moves,
    bids,
    picks,
)
from engines.industrial_waste.position import ACTIONS, AUCTION, BRIBING, DRAFT, OVER, Auction, Position
from engines.industrial_waste.tables import ACCIDENT, BRIBERY, GREEN, Tables
from engines.industrial_waste.views import public_view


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
        if self._legal is None:
            if self.seat is None:
                self._legal = ()
            elif self.auction:
                self._legal = bids(max((0, *self.auction[2])), self.tables.highest_bid)
            elif self.phase == ACTIONS:
                self._legal = legal_actions(self, self.seat)
            elif self.phase == DRAFT:
                self._legal = picks(tuple(map(bool, self.columns)))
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
        self._legal = None
        if self.auction:
            return self._bid(self.auction, seat, BIDS[move])
        if self.phase == ACTIONS:
            return self._act(seat, move)
        if self.phase == DRAFT:
            return self._pick(seat, PICKS[move])
        return self._answer_accident(seat, bribing=move == BRIBE)

    # Phase 1: the deal

    def _start_round(self, events: list[Event]) -> None:
        events.append(Event("round_start", {"round": self.round, "starter": self.starter}))
        if self.round == self.tables.last_round:
            events.append(Event("last_round", {"round": self.round, "seat": None}))
        self._deal(events)

    def _deal(self, events: list[Event]) -> None:
        """Fills the open slots row by row, until all are full or something interrupts (R14)."""
        columns, width = list(self.columns), self.players + 1
        slot, slots = sum(map(len, columns)), width * self.tables.column
        placed, repeats, card = [], [], None
        for card in self.undrawn():
            if card == ACCIDENT:
                break
            if card in columns[slot % width]:
                repeats.append(card)
                continue
            columns[slot % width] += (card,)
            placed.append(card)
            slot += 1
            if slot == slots:
                break
        self.columns = tuple(columns)
        self.discards += tuple(repeats)
        self.drawn += len(placed) + len(repeats)
        if placed or repeats:
            events.append(Event("deal", {"cards": placed, "repeats": repeats}))

        if slot == slots:
            self.phase, self.seat = DRAFT, self.starter
        elif card == ACCIDENT:
            self.drawn += 1
            self.accident_aside = True
            self._strike(self._announce_accident(events, closing=False), events)
        else:
            self._reshuffle(events, with_accident=False)
            self._deal(events)

    def _reshuffle(self, events: list[Event], with_accident: bool) -> None:
        self.shuffle_into_deck(self.undrawn() + self.discards + ((ACCIDENT,) if with_accident else ()))
        self.discards = ()
        events.append(Event("reshuffle", {"size": len(self.deck), "accident": with_accident}))

    # Accidents

    def _polluters(self) -> list[int]:
        """The seats outside the green zone, clockwise from the starter (R17)."""
        seats = [*range(self.starter, self.players), *range(self.starter)]
        return [seat for seat in seats if self.zone(seat) != GREEN]

    def _announce_accident(self, events: list[Event], closing: bool) -> list[int]:
        polluters = self._polluters()
        events.append(Event("accident", {"closing": closing, "seats": polluters}))
        return polluters

    def _strike(self, polluters: list[int], events: list[Event]) -> None:
        """Fines each in turn, stopping to ask any who saved a Bribery (R16). Then the deal resumes."""
        for seat in polluters:
            if self.saved[seat] == BRIBERY:
                self.phase, self.seat = BRIBING, seat
                return
            self._fine(seat, events, bribing=False)
        self._deal(events)

    def _answer_accident(self, seat: int, bribing: bool) -> list[Event]:
        events = [] if bribing else [Event("decline", {"seat": seat})]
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
            self.discards += (BRIBERY,)
            events.append(Event("bribe", {"seat": seat, "amount": bribe}))
        else:
            lost = min(zone.growth_lost, self.growth[seat] - self.tables.start_growth)
            self.growth[seat] -= lost
        events.append(
            Event("fine", {"seat": seat, "zone": zone.name, "amount": zone.fine, "growth_lost": lost})
        )
        self.pay(seat, zone.fine + bribe, events)

    # Phase 2: the draft

    def _pick(self, seat: int, column: int) -> list[Event]:
        columns = list(self.columns)
        cards, columns[column] = columns[column], ()
        self.columns = tuple(columns)
        self.hands[seat] = tuple(sorted(cards))
        events = [Event("pick", {"seat": seat, "column": column, "cards": cards})]
        self.seat = (seat + 1) % self.players
        if self.seat == self.starter:
            self._end_draft(events)
        return events

    def _end_draft(self, events: list[Event]) -> None:
        """The column left over is discarded, and saved cards return to their hands."""
        (leftover,) = filter(None, self.columns)
        self.columns = ((),) * len(self.columns)
        self.discards += leftover
        events.append(Event("draft_end", {"discarded": leftover, "returned": tuple(self.saved)}))
        for seat, card in enumerate(self.saved):
            if card:
                self.hands[seat] = tuple(sorted((*self.hands[seat], card)))
                self.saved[seat] = None
        self.phase = ACTIONS

    # Phase 3: the actions, whose effects are in actions.py

    def _act(self, seat: int, move: str) -> list[Event]:
        events = take_action(self, seat, move)
        if self.auction:
            self.phase, self.seat = AUCTION, (seat + 1) % self.players
        else:
            self._next_turn(seat, events)
        return events

    def _bid(self, auction: Auction, seat: int, amount: int) -> list[Event]:
        """One bid or pass each, the seller last. A bid must be covered at once, win or lose (R5)."""
        seller, lot, earlier = auction
        events = [Event("bid", {"seat": seat, "amount": amount}) if amount else Event("pass", {"seat": seat})]
        self.cover(seat, amount, events)
        offers = (*earlier, amount)
        if seat != seller:
            self.auction, self.seat = (seller, lot, offers), (seat + 1) % self.players
            return events

        if price := max(offers):
            buyer = (seller + 1 + offers.index(price)) % self.players
            self.supply -= lot
            self.stock[buyer] += lot
            self.cash[buyer] -= price
            if buyer != seller:
                self.cash[seller] += price
            events.append(Event("sale", {"seller": seller, "buyer": buyer, "lot": lot, "price": price}))
        else:
            events.append(Event("no_sale", {"seller": seller, "lot": lot}))
        self.phase, self.auction = ACTIONS, None
        self._next_turn(seller, events)
        return events

    def _next_turn(self, seat: int, events: list[Event]) -> None:
        if not any(self.hands):
            self._end_round(events)
            return
        seat = (seat + 1) % self.players
        while not self.hands[seat]:
            seat = (seat + 1) % self.players
        self.seat = seat

    # Phases 4 and 5: the running costs, and the close of the round

    def _end_round(self, events: list[Event]) -> None:
        events.append(Event("costs", {"amounts": tuple(self.workers)}))
        for seat, workers in enumerate(self.workers):
            self.pay(seat, workers, events)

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
        self.phase, self.seat = OVER, None

    def _outcome(self, seat: int, bribing: bool) -> tuple[int, int]:
        trial = self.clone()
        trial._fine(seat, [], bribing)
        return trial.score(seat), trial.cash[seat]

    # What may be seen: everything but the order of the deck (R29)

    def view(self, seat: int | None) -> Json:
        return {"you": seat, **public_view(self)}

    def reveal(self) -> Json:
        return {**self.view(None), "deck_cards": list(self.undrawn())}
