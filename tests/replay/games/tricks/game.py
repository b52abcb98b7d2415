from random import Random

from engines import Game, State


class Hands(State):
    """Each seat plays a card to every trick, and the highest card takes it."""

    def __init__(self, players, seed):
        deck = [f"{rank}{suit}" for rank in range(1, 10) for suit in "♠♥♦♣"]
        Random(seed).shuffle(deck)
        self.hands = [sorted(deck[seat::players][:5]) for seat in range(players)]
        self.seat, self.trick, self.last, self.taken = 0, [], [], [0] * players

    def legal(self):
        return [] if self.seat is None else list(self.hands[self.seat])

    def _play(self, move):
        self.hands[self.seat].remove(move)
        self.trick.append(move)
        if len(self.trick) == len(self.hands):
            self.taken[self.trick.index(max(self.trick))] += 1
            self.trick, self.last = [], self.trick
        self.seat = len(self.trick) if any(self.hands) else None

    def view(self, seat):
        hands = [list(hand) if at == seat else [None] * len(hand) for at, hand in enumerate(self.hands)]
        shared = {"round": sum(self.taken) + 1, "trick": list(self.trick), "last_trick": list(self.last)}
        return {"you": seat, "to_move": self.seat, **shared, "hands": hands, "taken": list(self.taken)}

    def reveal(self):
        return self.view(None) | {"hands": [list(hand) for hand in self.hands]}

    def tally(self):
        return [{"tricks": taken} for taken in self.taken]


class Tricks(Game):
    players = range(2, 5)

    def _new(self, players, seed, rules, tables):
        return Hands(players, seed)


GAME = Tricks()
