"""A game with a large and awkward view, for more seats than there are seat colours."""

from engines import Game, State

MARKUP = '<b id="made">{0} a-b</b>'


class Counting(State):
    def __init__(self, players):
        self.seat, self.players = 0, players

    def legal(self):
        return [] if self.seat is None else ["go"]

    def _play(self, move):
        self.seat = self.seat + 1 if self.seat + 1 < self.players else None

    def view(self, seat):
        turn = self.players if self.seat is None else self.seat
        deep = "bottom"
        for _ in range(30):
            deep = {"in": deep}
        return {
            "you": seat,
            "to_move": self.seat,
            MARKUP: MARKUP,
            "a.b": turn / 3,
            "constructor": {},
            "word": "w" * 5000,
            "log": list(range(5000 + turn)),
            "terrain": [[(row * column + (row == turn)) % 3 for column in range(40)] for row in range(30)],
            "mixed": [1, None, "", [], {}, [2, "♥"], {"on": True}],
            "changeable": [0, "text", [[1, 2], [3]], {"length": 9}][turn % 4],
            "deep": deep,
            "players": [{"cash": -at, "rows": [[at, 0], [0, turn]]} for at in range(self.players)],
        }

    def tally(self):
        return [{"seat": seat} for seat in range(self.players)]


class Oddities(Game):
    players = range(2, 13)

    def _new(self, players, seed, rules, tables):
        return Counting(players)


GAME = Oddities()
