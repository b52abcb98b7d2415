"""A game with no board and no wording of its own. Each seat makes three moves, and the longest ones win."""

from engines import Game, State


class Bids(State):
    def __init__(self):
        self.seat, self.moves = 0, []

    def legal(self):
        bids = [f"bid {amount}" for amount in range(2, 101, 2)]
        return [] if self.seat is None else ["take gold", "take <b>tin", "pass", *bids]

    def _play(self, move):
        self.moves.append(move)
        self.seat = None if len(self.moves) == 6 else 1 - self.seat

    def view(self, seat):
        return {"you": seat, "to_move": self.seat, "moves": list(self.moves)}

    def tally(self):
        return [{"letters": len("".join(self.moves[seat::2]))} for seat in (0, 1)]


class Bidding(Game):
    players = range(2, 3)

    def _new(self, players, seed, rules, tables):
        return Bids()


GAME = Bidding()
