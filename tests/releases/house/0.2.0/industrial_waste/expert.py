"""Plays out the rest of the round after each sensible move, and judges where every factory then stands.

Nothing is hidden within a round, so one sampled state is enough. Rivals are expected to play like `greedy`.
"""

from collections.abc import Sequence

from bots.house.industrial_waste import greedy
from bots.kit import Turn, run
from engines import Json, State

DEPTH = 1  # of its own later turns that it searches. The rest, and later bids, are left to greedy
BIDS = 12  # that it tries, from the lowest up

# Estimates of how the game tends to go, and of what things are worth in points.
ROUNDS_PER_GROWTH = 1.6
ORDERS_PER_ROUND = 0.55
ACCIDENTS_PER_ROUND = 0.3
INNOVATIONS_PER_ROUND = 0.4
MATERIAL = 0.65
WASTE = 0.65
SAVED_CARD = 0.5  # of what greedy thinks it worth
WIN = 100  # Without it, a leader would put off the end of the game in order to widen its lead.


def prospects(me: Json, rounds: float, components: Json) -> float:
    """The points that a factory may expect to add to its score, with so many rounds still to play."""
    per_point = components["money"]["per_point"]
    orders = ORDERS_PER_ROUND * rounds

    # Orders to come pay for their materials and their waste. Stock in hand saves buying, and waiting.
    profit = me["growth"] / per_point - MATERIAL * me["input"] - WASTE * me["output"]
    points = orders * profit * (0.4 if "workers" in me["lacks"] else 1)
    points += MATERIAL * min(me["stock"], 1.3 * orders * me["input"])
    points += 0 if me["lacks"] else min(1.5, orders)
    points -= rounds * me["workers"] / per_point
    points += 0.08 * rounds * max(0, me["workers"] - me["labour"])

    # Waste takes cards to clear, and risks the accidents to come.
    points -= WASTE * me["waste"] * min(1, rounds / 3)
    if me["zone"] != "green":
        zone = components["zones"][me["zone"]]
        points -= (zone["fine"] / per_point + zone["growth_lost"]) * max(ACCIDENTS_PER_ROUND, 1 - rounds / 4)

    # A track's later steps score more, so a track once begun is worth following.
    spaces = components["innovation"]["points"]
    begun = [len(spaces) - me[track] for track in ("labour", "input", "output") if me[track] > 1]
    points += 0.4 * min(3, INNOVATIONS_PER_ROUND * rounds) * max(begun, default=0)

    # An Advisor may yet clear a loan, and cash in hand keeps the next one away.
    points += min(me["loans"], 1) * min(2.5, rounds / 2)
    points += 0.25 * min(me["cash"], 12) * min(1, rounds)
    if me["saved"]:
        points += SAVED_CARD * greedy.card_worth(me["saved"], me)
    return float(points)


def lead(view: Json, seat: int, components: Json) -> float:
    """How far the seat should finish ahead of its rivals, the best counting most. A won game adds WIN."""
    players = view["players"]
    standings = [float(player["score"]) for player in players]
    if view["to_move"] is not None:
        to_grow = components["growth"]["goal"] - max(player["growth"] for player in players)
        rounds = min(ROUNDS_PER_GROWTH * to_grow, components["last_round"] - view["round"] + 1)
        standings = [player["score"] + prospects(player, rounds, components) for player in players]
    mine = standings.pop(seat)
    has_won = view["to_move"] is None and mine > max(standings)
    return WIN * has_won + mine - (max(standings) + sum(standings) / len(standings)) / 2


def sensible(view: Json, legal: Sequence[str]) -> Sequence[str]:
    """The moves worth trying: a seller, who speaks last, never needs more than the lowest bid."""
    if auction := view["auction"]:
        return legal[:2] if auction["seller"] == view["to_move"] else legal[: 1 + BIDS]
    return legal


class Search:
    def __init__(self, turn: Turn) -> None:
        self.seat = turn.seat
        self.round = turn.view["round"]
        self.components = turn.components.data
        self.innovation_cost = turn.components["innovation"]["cost"]

    def outcome(self, start: State, move: str, depth: int) -> float:
        """The lead at the round's end, after this move and the best of the seat's next `depth` turns."""
        state = start.clone()
        state.apply(move)
        while (view := state.view(self.seat))["round"] == self.round and state.seat is not None:
            legal = state.legal()
            if depth and state.seat == self.seat and not view["auction"]:
                return max(self.outcome(state, move, depth - 1) for move in legal)
            state.apply(greedy.decide(view, legal, self.innovation_cost))
        return lead(view, self.seat, self.components)


def choose(turn: Turn) -> str:
    # `prospects` prices the risk of an accident, so the search leaves that card out rather than guess at it.
    calm = turn.view | {"deck": turn.view["deck"] | {"accident": 0}, "accident_aside": False}
    state = turn.game.sample(calm, turn.rng, turn.components, rules=turn.rules)
    search = Search(turn)
    return max(sensible(turn.view, turn.legal), key=lambda move: search.outcome(state, move, DEPTH))


if __name__ == "__main__":
    run(choose)
