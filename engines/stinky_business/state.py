"""The rules of Stinky Business, phase by phase. Rulings (R1, R2, ...) are listed in rules.md.

Each phase goes on by itself until it needs a decision, and then returns. The decision's handler takes it
up again with the seats, or the rows, that are still to come.
"""

from collections.abc import Sequence

from engines.chance import shuffled
from engines.events import Event, Json
from engines.game import IllegalMove, ranks_by
from engines.stinky_business import views
from engines.stinky_business.cards import card_moves, move_card
from engines.stinky_business.investment import buy, purchases
from engines.stinky_business.position import (
    BUY,
    DECLARE,
    LITTER,
    LOAD,
    OVER,
    RECYCLE,
    Board,
    Position,
    replaced,
    turn_order,
)
from engines.stinky_business.scoring import points
from engines.stinky_business.tables import RECYCLABLES, SECTORS, Pile

RESIGN, INVEST, DONE = "resign", "invest", "done"


class StinkyState(Position):
    __slots__ = ()

    def set_up(self) -> None:
        """Shuffles both piles, fills sectors II and III, and starts the first round."""
        events: list[Event] = []
        self.golden = tuple(shuffled(self.tables.golden, self.seed, "golden"))
        self.deck = tuple(shuffled(self.tables.ordinary, self.seed, "deck"))
        self.piles[1] = self.draw(self.tables.sector_size, events)
        self.piles[2] = self.draw(self.tables.sector_size, events)
        self._start_round(events)
        self._opening = tuple(events)

    def opening(self) -> tuple[Event, ...]:
        return self._opening

    # Decisions

    def legal(self) -> tuple[str, ...]:
        if self._legal is None:
            seat, phase = self.seat, self.phase
            if seat is None:
                return ()
            if phase == LITTER:
                self._legal = tuple(card_moves(self, seat))
            elif phase == DECLARE:
                self._legal = (RESIGN, INVEST)
            elif phase == BUY:
                self._legal = (*purchases(self, seat), DONE)
            else:
                self._legal = (*card_moves(self, seat), DONE)
        return self._legal

    def passive(self) -> str:
        """Resigns, and takes nothing that it need not. In littering, keeps the first card on offer."""
        legal = self.legal()
        return DONE if DONE in legal else legal[0]

    def apply(self, move: str) -> list[Event]:
        seat, phase = self.seat, self.phase
        if seat is None or move not in (self._legal or self.legal()):
            raise IllegalMove(move, self.legal())
        self._legal = None
        if phase == LITTER:
            return self._litter(seat, move)
        if phase == DECLARE:
            return self._declare(seat, move)
        if phase == BUY:
            return self._buy(seat, move)
        if phase == RECYCLE:
            return self._recycle(seat, move)
        return self._load(seat, move)

    def _after(self, seat: int) -> tuple[int, ...]:
        return self.order[self.order.index(seat) + 1 :]

    def _start_round(self, events: list[Event]) -> None:
        self.order = turn_order(self.round, self.players)
        self.declared = [None] * self.players
        events.append(Event("round_start", {"round": self.round, "leader": self.order[0]}))
        self._littering(self.order, events)

    # Phase 1: littering

    def _littering(self, seats: Sequence[int], events: list[Event]) -> None:
        count = self.tables.litter_draw
        for seat in seats:
            # Nothing but junk is shown and drawn again, while there is anything better to draw (R6).
            cards = self.draw(count, events)
            while self.all_junk(cards) and not self.all_junk(self.deck + self.discards + self.surplus):
                self.discards += cards
                events.append(Event("redraw", {"seat": seat, "cards": sorted(cards)}))
                cards = self.draw(count, events)
            self.drawn = cards = tuple(sorted(cards))
            events.append(Event("draw", {"seat": seat, "count": len(cards)}, seat, {"cards": cards}))
            if cards:
                self.phase, self.seat = LITTER, seat
                return
        self._refill(events)
        self.phase, self.seat = DECLARE, self.order[0]

    def _litter(self, seat: int, move: str) -> list[Event]:
        verb, card = self.tables.card_moves[move]
        events = [move_card(self, seat, verb, card)]
        if verb != "load":
            # The seat has kept its one card, and the others go to sector I.
            if rest := self.drawn:
                self.piles[0] += rest
                self.drawn = ()
                events.append(Event("litter", {"seat": seat, "count": len(rest)}, seat, {"cards": rest}))
            self._littering(self._after(seat), events)
        return events

    def _refill(self, events: list[Event]) -> None:
        """Brings sector I to its size, and adds the round's golden card."""
        pile, size = self.piles[0], self.tables.sector_size
        added: Pile = ()
        removed: Pile = ()
        if len(pile) > size:
            pile = tuple(shuffled(pile, self.seed, f"surplus {self.round}"))
            pile, removed = pile[:size], pile[size:]
            self.surplus += removed
        elif len(pile) < size:
            added = self.draw(size - len(pile), events)
        golden, self.golden = self.golden[0], self.golden[1:]
        self.piles[0] = (*pile, *added, golden)
        events.append(
            Event("refill", {"added": len(added), "removed": len(removed)}, None, {"golden": golden})
        )

    # Phase 2: investment

    def _declare(self, seat: int, move: str) -> list[Event]:
        self.declared[seat] = move
        if move == RESIGN:
            self.money[seat] += self.tables.resign_income
            events = [Event("resign", {"seat": seat, "income": self.tables.resign_income})]
        else:
            events = [Event("invest", {"seat": seat})]

        # Everyone declares before anyone buys (R12).
        if seat != self.order[-1]:
            self.seat = (seat + 1) % self.players
        else:
            self._investing(self.order, events)
        return events

    def _investing(self, seats: Sequence[int], events: list[Event]) -> None:
        self.limited_bought = False
        for seat in seats:
            if self.declared[seat] == INVEST:
                self.phase, self.seat = BUY, seat
                return
        self._recycling(0, events)

    def _buy(self, seat: int, move: str) -> list[Event]:
        if move != DONE:
            return buy(self, seat, move)
        events = [Event("done", {"seat": seat, "phase": BUY})]
        self._investing(self._after(seat), events)
        return events

    # Phase 3: recycling, then incineration

    def _recycling(self, first_row: int, events: list[Event]) -> None:
        """Each owned row draws in turn, from the top of sector I to the bottom of sector III (R17)."""
        rows, owners = self.tables.rows, self.owners
        for index in range(first_row, len(rows)):
            seat = owners[index]
            if seat is None:
                continue
            row = rows[index]
            pile = shuffled(self.piles[row.sector], self.seed, f"round {self.round} row {index}")
            count = row.draws[self.plants[index] - 1]
            self.drawn = cards = tuple(sorted(pile[:count]))
            self.piles[row.sector] = tuple(pile[count:])
            fields = {"seat": seat, "sector": SECTORS[row.sector], "row": row.number, "count": len(cards)}
            events.append(Event("recycle", fields, seat, {"cards": cards}))
            if cards:
                self.phase, self.seat, self.row = RECYCLE, seat, index
                return
        self._incinerate(events)
        self._loading(self.order, events)

    def _recycle(self, seat: int, move: str) -> list[Event]:
        if move == DONE:
            sector, rest = self.tables.rows[self.row].sector, self.drawn
            self.piles[sector] += rest
            self.drawn = ()
            fields = {"seat": seat, "sector": SECTORS[sector], "count": len(rest)}
            events = [Event("return", fields, seat, {"cards": rest})]
        else:
            verb, card = self.tables.card_moves[move]
            events = [move_card(self, seat, verb, card)]
        if not self.drawn:
            self._recycling(self.row + 1, events)
        return events

    def _incinerate(self, events: list[Event]) -> None:
        # Everyone sees sector III, and what cannot burn is discarded.
        faces, shown = self.tables.cards, sorted(self.piles[2])
        fuel = tuple([card for card in shown if faces[card].burns])
        unburnable = tuple([card for card in shown if not faces[card].burns])
        self.discards += unburnable
        events.append(Event("inspect", {"cards": shown, "unburnable": unburnable}))

        # From the top, each incinerator burns a full load or earns nothing (R18).
        load, rate = self.tables.cards_per_burn, self.burn_rate()
        for space, seat in enumerate(self.incinerators, 1):
            if seat is not None:
                burnt, income = (fuel[:load], rate) if len(fuel) >= load else ((), 0)
                fuel = fuel[len(burnt) :]
                self.discards += burnt
                self.money[seat] += income
                events.append(Event("burn", {"seat": seat, "space": space, "cards": burnt, "income": income}))
        self.piles[2] = fuel

    # Phase 4: processing

    def _loading(self, seats: Sequence[int], events: list[Event]) -> None:
        """Every seat with a card in hand is asked, so being asked tells nothing (R10)."""
        for seat in seats:
            if self.hands[seat]:
                self.phase, self.seat = LOAD, seat
                return
        self._process(events)
        self._end_round(events)

    def _load(self, seat: int, move: str) -> list[Event]:
        if move == DONE:
            events = [Event("done", {"seat": seat, "phase": LOAD})]
        else:
            events = [move_card(self, seat, *self.tables.card_moves[move])]
        if move == DONE or not self.hands[seat]:
            self._loading(self._after(seat), events)
        return events

    def _process(self, events: list[Event]) -> None:
        for seat in self.order:
            for index, board in enumerate(self.boards[seat]):
                if board.cards:
                    capacity, multiplier, cards = board
                    income = self.income(board)
                    self.money[seat] += income
                    self.discards += cards
                    self.boards[seat] = replaced(self.boards[seat], index, Board(capacity, multiplier))
                    where = {"seat": seat, "board": RECYCLABLES[index], "cards": cards}
                    events.append(Event("process", {**where, "multiplier": multiplier, "income": income}))

    def _end_round(self, events: list[Event]) -> None:
        # Sector III is discarded, and the other piles move down one sector.
        first, second, third = self.piles
        self.piles = [(), first, second]
        self.discards += third
        events.append(Event("round_end", {"round": self.round, "discarded": third}))
        if self.round == self.tables.rounds:
            self.phase, self.seat = OVER, None
        else:
            self.round += 1
            self._start_round(events)

    # Scoring

    def tally(self) -> list[dict[str, int]]:
        return [points(self, seat, hand) for seat, hand in enumerate(self.hands)]

    def _ranks(self, scores: list[int]) -> list[int]:
        """There is no tie-break."""
        return ranks_by(scores)

    # What may be seen

    def stage(self) -> str:
        return f"Round {self.round}"

    def view(self, seat: int | None) -> Json:
        return views.view(self, seat)

    def reveal(self) -> Json:
        return views.reveal(self)
