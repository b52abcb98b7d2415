"""Gives every legal move a rough worth in points, and makes the best. It plans nothing beyond this year."""

from collections import Counter

from bots.kit import Turn, run
from engines import Json

CLASSES = {"basic": "wood stone brick", "intermediate": "tar concrete", "advanced": "steel glass"}
WORTH = {"basic": 1, "intermediate": 2, "advanced": 3, "producible": 2, "money": 1}
WORTH |= {good: WORTH[name] for name, goods in CLASSES.items() for good in goods.split()}
FIXED = {"place temp worker": 3.0, "place factory upgrade": 2, "place business upgrade": 2, "skip": -1}


def sets_in(goods: Counter[str], takes: dict[str, int]) -> int:
    """How many of a Business's sets these goods make."""
    return min(
        max(goods[good] for good in CLASSES.get(symbol, symbol).split()) // count
        for symbol, count in takes.items()
    )


def choose(turn: Turn) -> str:
    view, me = turn.view, turn.view["players"][turn.seat]
    cards: Json = {
        card["id"].lower(): card for kind in ("factory", "business") for card in turn.components[kind]
    }
    crews = {
        stack["top"].lower(): stack["workers"] for player in view["players"] for stack in player["stacks"]
    }

    # The goods it will have to spare, after what its placed workers make and sell.
    goods = Counter(me["goods"])
    for id, crew in crews.items():
        for _ in range(crew.count(turn.seat)):
            goods.update(cards[id].get("makes"))
            goods.subtract(cards[id].get("takes"))

    worth = {**FIXED, "place train": 1925 - view["year"], "site new": -1}
    for move in turn.legal:
        match move.split():
            case ["buy", id] if id in cards:
                affordable = me["cash"] >= cards[id]["level"] + me["upkeep"] / 2
                worth[move] = cards[id]["vp"] + 0.5 - cards[id]["upkeep"] if affordable else -1
            case ["place", pile] if pile in view["piles"]:
                worth[move] = view["piles"][pile] * WORTH[pile]
            case ["place", id] if id in cards and "makes" in cards[id]:
                worth[move] = sum(WORTH[symbol] * count for symbol, count in cards[id]["makes"].items())
            case ["place", id] if id in cards:
                # A first worker may sell a set for each worker there; a further one adds only one set.
                most = 1 if turn.seat in crews[id] else len(crews[id]) + 1
                pay = max(cards[id]["money"], cards[id]["points"])
                worth[move] = pay * min(most, sets_in(goods, cards[id]["takes"]))
            case ["sell", id, currency]:
                wanted = "money" if me["cash"] < me["upkeep"] + 3 else "points"
                worth[move] = cards[id][currency] + (currency == wanted)
    return max(turn.legal, key=lambda move: worth.get(move, 0))


if __name__ == "__main__":
    run(choose)
