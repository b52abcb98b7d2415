"""Plays by rules of thumb: takes the most useful column, plays its best card, and bids for what it needs."""

from collections.abc import Sequence

from bots.kit import Turn, run
from engines import Json

# Try other values as `greedy@bid=1`.
PARAMS = {"bid": 1.5}  # The most that it offers for each unit of materials, when it is short of them.


def card_worth(card: str, me: Json) -> float:
    """Roughly the points that a card is worth to this factory now."""
    match card:
        case "order":
            return 1 if me["lacks"] else 7
        case "innovation":
            return 4
        case "growth" | "materials":
            return 3
        case "advisor":
            return 4 if me["loans"] else 2
        case "recycle":
            return float(me["waste"] / 3)
        case "tourism":
            return 1
        case "hiring":
            return 3 if me["workers"] > me["labour"] else 0
    return 0


def move_worth(move: str, view: Json, me: Json, innovation_cost: int) -> float:
    spare_cash = me["cash"] - me["workers"]  # what is left after this round's running costs
    verb, *words = move.split()
    advisor = 0.5 if "advisor" in words else 0
    match verb:
        case "pick":
            return sum(card_worth(card, me) for card in view["columns"][int(words[0])])
        case "play":
            return card_worth(words[0], me) + advisor
        case "innovate":
            # Cleaner orders first, and never on credit.
            tracks = words[:2] if advisor else words
            affordable = innovation_cost * len(tracks) <= spare_cash
            return (
                4 + sum(("labour", "input", "output").index(track) + 1 for track in tracks)
                if affordable
                else -2
            )
        case "fire":
            return 3 if me["workers"] - (2 if advisor else 1) >= me["labour"] else -2
        case "hire":
            return 3 if me["workers"] < me["labour"] else -2
        case "repay":
            return 5
        case "discard":
            return -1 - card_worth(words[0], me) / 10
    return 1 if verb == "bribe" else 0


def bid(view: Json, me: Json, legal: Sequence[str], price: float = PARAMS["bid"]) -> str:
    """Offers more when short of materials. The seller speaks last, so need only beat the standing bid."""
    auction = view["auction"]
    short = me["stock"] < me["input"]
    limit = min(int(auction["lot"] * price) if short else auction["lot"] // 2, me["cash"] - me["workers"])
    amount = min(limit, auction["high_bid"] + 1) if auction["seller"] == view["to_move"] else limit
    return f"bid {amount}" if f"bid {amount}" in legal else "pass"


def decide(view: Json, legal: Sequence[str], innovation_cost: int, price: float = PARAMS["bid"]) -> str:
    me = view["players"][view["to_move"]]
    if view["auction"]:
        return bid(view, me, legal, price)
    return max(legal, key=lambda move: move_worth(move, view, me, innovation_cost))


def choose(turn: Turn) -> str:
    params = PARAMS | turn.params
    return decide(turn.view, turn.legal, turn.components["innovation"]["cost"], params["bid"])


if __name__ == "__main__":
    run(choose)
