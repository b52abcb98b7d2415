"""The rules of Stinky Business, phase by phase. Rulings (R1, R2, ...) are listed in rules.md.

Each phase goes on by itself until it needs a decision, and then returns. The decision's handler takes it
up again with the seats, or the rows, that are still to come.
"""

from collections.abc import Sequence

from engines.chance import shuffled
from engines.events import Event, Json
from engines.game import IllegalMove, check_viewer, ranks_by
from engines.stinky_business import told, views
from engines.stinky_business.cards import move_card, work_out_choices
from engines.stinky_business.investment import buy, purchases
from engines.stinky_business.position import BUY, DECLARE, LITTER, LOAD, OVER, RECYCLE, Position, turn_order
from engines.stinky_business.scoring import points
from engines.stinky_business.tables import DONE, INVEST, JUNK, RESIGN, SECTORS, Moves, Row

DECLARATIONS = (RESIGN, INVEST)
all_junk = frozenset(JUNK).issuperset


class StinkyState(Position):
    __slots__ = ()

    def set_up(self) -> None:
        """Shuffles both piles, fills sectors II and III, and starts the first round."""
        events: list[Event] = []
        self.golden = tuple(shuffled(self.tables.golden, self.seed, "golden"))
        self.deck = shuffled(self.tables.ordinary, self.seed, "deck")
        self.piles[1] = self.draw(self.tables.sector_size, events)
        self.piles[2] = self.draw(self.tables.sector_size, events)
        self._start_round(events)
        self._opening = tuple(events)

    def opening(self) -> tuple[Event, ...]:
        return self._opening

    # Decisions

    def legal(self) -> Moves:
        if self._legal or (seat := self.seat) is None:
            return self._legal
        if self.drawn:
            # Every way to keep a drawn card, then every load from the hand. Equal cards give one move.
            littering, recycling, loads, loads_or_done = self.choices[seat] or work_out_choices(self, seat)
            keeps = littering if self.phase == LITTER else recycling
            moves: Moves = ()
            previous = ""
            for card in self.drawn:
                if card != previous:
                    moves += keeps[card]
                    previous = card
            moves += loads if keeps is littering else loads_or_done
        elif self.phase == BUY:
            moves = purchases(self, seat)
        elif self.phase == DECLARE:
            moves = DECLARATIONS
        else:
            _, _, _, moves = self.choices[seat] or work_out_choices(self, seat)
        self._legal = moves
        return moves

    def passive(self) -> str:
        """Resigns, and takes nothing that it need not. In littering, keeps the first card on offer."""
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

    def _start_round(self, events: list[Event]) -> None:
        self.order, self.after = turn_order(self.round, self.players)
        self.declared = [None] * self.players
        events.append(told.round_start(self.round, self.order[0]))
        self._littering(self.order, events)

    # Phase 1: littering

    def _littering(self, seats: Sequence[int], events: list[Event]) -> None:
        count = self.tables.litter_draw
        for seat in seats:
            # Nothing but junk is shown and drawn again, while there is anything better to draw (R6).
            cards = self.draw(count, events)
            while all_junk(cards) and not all_junk([*self.deck, *self.discards, *self.surplus]):
                self.discards += cards
                events.append(told.redraw(seat, sorted(cards)))
                cards = self.draw(count, events)
            cards.sort()
            events.append(told.draw(seat, len(cards), cards.copy()))
            if cards:
                self.phase, self.seat, self.drawn = LITTER, seat, cards
                return
        self._refill(events)
        self.phase, self.seat = DECLARE, self.order[0]

    def _litter(self, seat: int, move: str) -> list[Event]:
        count = len(self.drawn)
        events = [move_card(self, seat, move)]
        if len(self.drawn) < count:
            # The seat has kept its one card, and the others go to sector I.
            if rest := self.drawn:
                self.piles[0] = self.piles[0] + rest
                self.drawn = []
                events.append(told.litter(seat, len(rest), rest))
            self._littering(self.after[seat], events)
        return events

    def _refill(self, events: list[Event]) -> None:
        """Brings sector I to its size, and adds the round's golden card."""
        pile, size = self.piles[0], self.tables.sector_size
        added = removed = 0
        if len(pile) > size:
            removed = len(pile) - size
            pile = shuffled(pile, self.seed, f"surplus {self.round}")
            self.surplus += tuple(pile[size:])
            del pile[size:]
        elif len(pile) < size:
            cards = self.draw(size - len(pile), events)
            added = len(cards)
            pile = pile + cards
        golden, self.golden = self.golden[0], self.golden[1:]
        self.piles[0] = [*pile, golden]
        events.append(told.refill(added, removed, golden))

    # Phase 2: investment

    def _declare(self, seat: int, move: str) -> list[Event]:
        self.declared[seat] = move
        if move == RESIGN:
            self.money[seat] += self.tables.resign_income
            events = [self.tables.resigned[seat]]
        else:
            events = [told.INVEST[seat]]

        # Everyone declares before anyone buys (R12).
        if later := self.after[seat]:
            self.seat, self._legal = later[0], DECLARATIONS
        else:
            self._investing(self.order, events)
        return events

    def _investing(self, seats: Sequence[int], events: list[Event]) -> None:
        self.limited_bought = False
        for seat in seats:
            if self.declared[seat] == INVEST:
                self.phase, self.seat = BUY, seat
                return
        self._recycling(self.tables.rows, events)

    def _buy(self, seat: int, move: str) -> list[Event]:
        if move != DONE:
            return buy(self, seat, move)
        events = [told.DONE_BUYING[seat]]
        self._investing(self.after[seat], events)
        return events

    # Phase 3: recycling, then incineration

    def _recycling(self, rows: Sequence[Row], events: list[Event]) -> None:
        """Each owned row draws in turn, from the top of sector I to the bottom of sector III (R17)."""
        owners = self.owners
        for row in rows:
            seat = owners[row.index]
            if seat is None:
                continue
            pile, count = self.piles[row.sector], row.draws[self.plants[row.index] - 1]
            if count < len(pile):
                cards = shuffled(pile, self.seed, row.shuffles[self.round - 1])
                self.piles[row.sector] = cards[count:]
                del cards[count:]
            else:
                cards, self.piles[row.sector] = pile.copy(), []
            cards.sort()
            events.append(told.recycle(seat, SECTORS[row.sector], row.number, len(cards), cards.copy()))
            if cards:
                self.phase, self.seat, self.drawn = RECYCLE, seat, cards
                self.row = row.index
                return
        self._incinerate(events)
        self._loading(self.order, events)

    def _recycle(self, seat: int, move: str) -> list[Event]:
        if move == DONE:
            sector, rest = self.tables.rows[self.row].sector, self.drawn
            self.piles[sector] = self.piles[sector] + rest
            self.drawn = []
            events = [told.put_back(seat, SECTORS[sector], len(rest), rest)]
        else:
            events = [move_card(self, seat, move)]
        if not self.drawn:
            self._recycling(self.tables.rows_below[self.row], events)
        return events

    def _incinerate(self, events: list[Event]) -> None:
        # Everyone sees sector III, and what cannot burn is discarded.
        tables, shown = self.tables, self.piles[2].copy()
        shown.sort()
        fuel, unburnable = [], []
        for card in shown:
            if card in tables.unburnable:
                unburnable.append(card)
            else:
                fuel.append(card)
        self.discards += unburnable
        events.append(told.inspect(shown, unburnable))

        # From the top, each incinerator burns a full load or earns nothing (R18).
        load, rate = tables.cards_per_burn, self.burn_rate()
        for space in tables.spaces:
            if (seat := self.incinerators[space.index]) is None:
                continue
            if len(fuel) < load:
                events.append(told.burn(seat, space.index + 1, (), 0))
                continue
            burnt, fuel = fuel[:load], fuel[load:]
            self.discards += burnt
            self.money[seat] += rate
            events.append(told.burn(seat, space.index + 1, burnt, rate))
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
        events = [told.DONE_LOADING[seat] if move == DONE else move_card(self, seat, move)]
        if move == DONE or not self.hands[seat]:
            self._loading(self.after[seat], events)
        return events

    def _process(self, events: list[Event]) -> None:
        for seat in self.order:
            for board in self.boards[seat]:
                if board.cards:
                    card, income = self.tables.cards[board.cards[0]], self.income(board)
                    assert card.board is not None
                    self.money[seat] += income
                    self.discards += board.cards
                    self.set_board(seat, card.board, board.capacity, board.multiplier, ())
                    events.append(told.process(seat, card.type, board.cards, board.multiplier, income))

    def _end_round(self, events: list[Event]) -> None:
        # Sector III is discarded, and the other piles move down one sector.
        first, second, third = self.piles
        self.piles = [[], first, second]
        self.discards += third
        events.append(told.round_end(self.round, third))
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
        check_viewer(seat, self.players)
        return views.view(self, seat)

    def reveal(self) -> Json:
        return views.reveal(self)
