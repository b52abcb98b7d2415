"""Players take turns to push one cart through an orchard and pick fruit. rules.md has the rules.

Change this into your own game, and run `check-game` as you go. If yours has no secrets, delete `reveal`,
`_sample` and `secret_points` here, and `scramble` in probes.py.
"""

from collections.abc import Sequence
from copy import deepcopy
from random import Random

from engines.chance import shuffled
from engines.events import Event, Json
from engines.game import Game, State, check_viewer

FRUITS = ("apple", "lemon", "pear", "plum")
CROPS = (1, 1, 1, 2, 2, 3)  # Each fruit has a tree with each of these crops.
SQUARES = [column + row for row in "12345" for column in "abcde"]
CENTRE = "c3"


class Orchard(State):
    """One game in progress. Keep everything that changes in its attributes."""

    def __init__(self, trees: dict[str, Json], favourites: list[str]) -> None:
        self.seat: int | None = 0  # Who moves now. None ends the game.
        self.cart = CENTRE
        self.trees = trees  # By square, each with its `fruit` and `crop`.
        self.favourites = favourites  # By seat. Each is a secret until the end.
        self.baskets = [dict.fromkeys(FRUITS, 0) for _ in favourites]

    def legal(self) -> list[str]:
        """A move is the square of a tree in the cart's column or row."""
        column, row = self.cart[0], self.cart[1]
        return [square for square in SQUARES if square in self.trees and (column in square or row in square)]

    def _play(self, move: str) -> list[Event]:
        """Makes a legal move, and returns what happened, for bots and replays."""
        assert self.seat is not None
        tree = self.trees.pop(move)
        self.cart = move
        self.baskets[self.seat][tree["fruit"]] += tree["crop"]
        events = [Event("pick", {"seat": self.seat, "square": move, **tree})]

        if self.legal():
            self.seat = (self.seat + 1) % len(self.baskets)
        else:
            self.seat = None
            events += [Event("show", {"seat": seat, "fruit": it}) for seat, it in enumerate(self.favourites)]
        return events

    def tally(self) -> list[dict[str, int]]:
        """Each seat's points so far, by source. The highest total at the end wins."""
        return [
            {"Fruit": sum(basket.values()), "Favourite": basket[favourite]}
            for basket, favourite in zip(self.baskets, self.favourites, strict=True)
        ]

    def reveal(self) -> Json:
        """Everything, for replays. It must be JSON, and a copy: never the state's own lists or dicts."""
        return {
            "you": None,
            "to_move": self.seat,
            "cart": self.cart,
            "trees": deepcopy(self.trees),
            "baskets": deepcopy(self.baskets),
            "favourites": list(self.favourites),
        }

    def view(self, seat: int | None) -> Json:
        """What one seat may see, which is all that its bot is sent. None is a spectator."""
        check_viewer(seat, len(self.baskets))
        over = self.seat is None
        known = [fruit if over or owner == seat else None for owner, fruit in enumerate(self.favourites)]
        return {**self.reveal(), "you": seat, "favourites": known}

    def stage(self) -> str:
        return "Harvest"


class OrchardGame(Game[Json]):
    # The title comes from the folder's name, unless you set `title` here.
    aim = (
        "Players take turns to push one cart along its row or column, and pick the tree where it stops. "
        "The most fruit wins, and each player's secret favourite counts twice."
    )
    players = range(2, 5)  # Two, three or four.
    secret_points = frozenset({"Favourite"})

    def _new(self, players: int, seed: int, rules: int, tables: Json) -> Orchard:
        """Sets up a game. Take all chance from `shuffled`, so that the seed replays it."""
        trees = shuffled(
            [{"fruit": fruit, "crop": crop} for fruit in FRUITS for crop in CROPS], seed, "trees"
        )
        squares = [square for square in SQUARES if square != CENTRE]
        return Orchard(dict(zip(squares, trees, strict=True)), shuffled(FRUITS, seed, "favourites")[:players])

    def _sample(self, view: Json, rng: Random, events: Sequence[Json], rules: int, tables: Json) -> Orchard:
        """A whole state that agrees with one seat's view, for bots that search. It guesses the secrets."""
        unseen = [fruit for fruit in FRUITS if fruit not in view["favourites"]]
        rng.shuffle(unseen)
        state = Orchard(deepcopy(view["trees"]), [fruit or unseen.pop() for fruit in view["favourites"]])
        state.seat, state.cart, state.baskets = view["to_move"], view["cart"], deepcopy(view["baskets"])
        return state

    def _all_moves(self, players: int, rules: int, tables: Json) -> list[str]:
        """Every move that can ever be legal. Only those who train bots need this."""
        return SQUARES

    def narrate(self, event: Json) -> str:
        """A sentence for the replay, which puts the name of seat 0's bot in place of {0}."""
        who = "{" + str(event["seat"]) + "}"
        if event["type"] == "show":
            return f"{who} likes {event['fruit']}s best."
        plural = "s" if event["crop"] > 1 else ""
        return f"{who} picks {event['crop']} {event['fruit']}{plural} at {event['square']}."


GAME = OrchardGame()
