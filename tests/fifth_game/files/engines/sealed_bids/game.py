from collections.abc import Sequence
from copy import copy, deepcopy
from random import Random
from typing import Self

from engines.chance import shuffled
from engines.components import Entry
from engines.events import Event, Json
from engines.game import Game, IllegalMove, State, check_viewer, ranks_by

Prizes = tuple[int, ...]


class Auction(State):
    def __init__(self, players: int, deck: list[int]) -> None:
        self.seat: int | None = 0
        self.deck = deck  # The first is face up.
        self.won: list[int] = []
        self.hands = [list(range(1, len(deck) + 1)) for _ in range(players)]  # A sealed bid is still here.
        self.bids: list[int] = []
        self.points = [0] * players

    def legal(self) -> list[str]:
        return [] if self.seat is None else [f"bid {card}" for card in self.hands[self.seat]]

    def apply(self, move: str) -> list[Event]:
        if move not in self.legal():
            raise IllegalMove(move, self.legal())
        self.bids.append(card := int(move.split()[1]))
        events = [Event("bid", {"seat": self.seat}, owner=self.seat, secret={"card": card})]
        if len(self.bids) == len(self.hands):
            events.append(self._award())
        self.seat = len(self.bids) if self.deck else None
        return events

    def _award(self) -> Event:
        prize, bids, self.bids = self.deck.pop(0), self.bids, []
        winners = [seat for seat, bid in enumerate(bids) if bid == max(bids)]
        for seat, bid in enumerate(bids):
            self.hands[seat].remove(bid)
            self.points[seat] += prize * (seat in winners)
        self.won.append(prize)
        return Event("award", {"prize": prize, "bids": bids, "winners": winners})

    def passive(self) -> str:
        return self.legal()[0]

    def view(self, seat: int | None) -> Json:
        check_viewer(seat, len(self.hands))
        bids = [bid if bidder == seat else None for bidder, bid in enumerate(self.bids)]
        return {**self.reveal(), "you": seat, "bids": bids, "to_come": sorted(self.deck[1:])}

    def reveal(self) -> Json:
        return {
            "you": None,
            "to_move": self.seat,
            "prize": self.deck[0] if self.deck else None,
            "to_come": self.deck[1:],
            "won": self.won[:],
            "bids": self.bids[:],
            "hands": deepcopy(self.hands),
            "points": self.points[:],
        }

    def clone(self) -> Self:
        twin = copy(self)
        vars(twin).update(deepcopy(vars(self)))
        return twin

    def tally(self) -> list[dict[str, int]]:
        return [{"Prizes": points} for points in self.points]

    def stage(self) -> str:
        return f"Prize {len(self.won) + bool(self.deck)}"

    def _ranks(self, scores: list[int]) -> list[int]:
        return ranks_by(scores)


class SealedBids(Game[Prizes]):
    title = "Sealed Bids"
    credit = "A variant of a traditional card game"
    aim = "Each player bids one card, face down, for each prize. The most points in prizes wins."
    players = range(2, 4)

    def narrate(self, event: Json) -> str:
        if event["type"] == "bid":
            return f"{{{event['seat']}}} bids {event.get('card', 'in secret')}."
        return f"The {event['prize']} goes to {' and '.join(f'{{{seat}}}' for seat in event['winners'])}."

    def _tables(self, components: Entry) -> Prizes:
        return tuple(prize.integer(1, 99) for prize in components.only("prizes")["prizes"].items(2, 20))

    def _new(self, players: int, seed: int, rules: int, tables: Prizes) -> Auction:
        return Auction(players, shuffled(tables, seed, "prizes"))

    def _sample(self, view: Json, rng: Random, events: Sequence[Json], rules: int, tables: Prizes) -> Auction:
        face_up = [view["prize"]] if view["prize"] else []
        state = Auction(len(view["hands"]), face_up + rng.sample(view["to_come"], len(view["to_come"])))
        state.seat, state.hands = view["to_move"], deepcopy(view["hands"])
        state.won, state.points = view["won"][:], view["points"][:]
        state.bids = [bid or rng.choice(state.hands[seat]) for seat, bid in enumerate(view["bids"])]
        return state


GAME = SealedBids()
