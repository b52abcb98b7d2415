"""Players take turns to mark a square. Three marks in a line win."""

from engines import Game, State

LINES = ["012", "345", "678", "036", "147", "258", "048", "246"]


class Squares(State):
    def __init__(self):
        self.seat, self.board = 0, [None] * 9

    def legal(self):
        return [] if self.seat is None else [str(at) for at, mark in enumerate(self.board) if not mark]

    def _play(self, move):
        self.board[int(move)] = "XO"[self.seat]
        self.seat = None if all(self.board) or self.has_line("XO"[self.seat]) else 1 - self.seat

    def has_line(self, mark):
        return any(all(self.board[int(at)] == mark for at in line) for line in LINES)

    def view(self, seat):
        return {"you": seat, "to_move": self.seat, "board": list(self.board)}

    def tally(self):
        return [{"line": int(self.has_line(mark))} for mark in "XO"]


class Noughts(Game):
    """A move is a square's number, from `0` to `8`."""

    title = "Noughts and Crosses"
    aim = "Get three in a row."
    players = range(2, 3)

    def _new(self, players, seed, rules, tables):
        return Squares()


GAME = Noughts()
