"""Works down a fixed shopping list and takes whichever card pays most now. It never looks at its rivals."""

from bots.kit import Turn, run


def shopping_list(turn: Turn) -> list[str]:
    """The purchases that it wants and can pay for, the most wanted first."""
    view = turn.view
    me = view["players"][turn.seat]
    boards, sector = me["boards"], view["sectors"]["II"]
    rounds_left = view["rounds"] - view["round"]
    wishes = {}

    # While there is time for them to pay: one row of plants, and multipliers on the better boards.
    if rounds_left >= 2:
        has_row = any(row["owner"] == turn.seat for row in sector["rows"])
        price = sector["plant_cost"] + sector["unlock_cost"] * sector["locked"]
        for number, row in enumerate(sector["rows"], 1):
            if row["owner"] is None and not has_row and boards["plastic"]["capacity"] and me["markers"]:
                wishes[f"buy first plant ii {number}"] = price
            if row["owner"] == turn.seat and row["plants"] == 1 and me["markers"]:
                wishes[f"buy second plant ii {number}"] = price
        for waste in ("plastic", "paper", "glass"):
            top = min(view["tokens"][waste]["spaces"], turn.components["multipliers"]["max"])
            if boards[waste]["capacity"] and boards[waste]["multiplier"] < top:
                wishes[f"buy multiplier {waste}"] = view["tokens"][waste]["price"]

    # Open boards score at the end, so one facility of each type is always welcome.
    for waste in ("plastic", "paper", "bio", "glass", "aluminium"):
        if not boards[waste]["capacity"] and view["tokens"][waste]["supply"]:
            wishes[f"buy facility {waste}"] = view["tokens"][waste]["price"]
    return [move for move, price in wishes.items() if price <= me["money"]]


def appeal(turn: Turn, move: str) -> float:
    """Roughly what a card move is worth, in dollars."""
    if move == "done":
        return 0
    view = turn.view
    verb, name = move.split(" ", 1)
    card = view["cards"][name]
    if verb == "landfill":
        return float(card["points"] * turn.components["scoring"]["money_per_point"])
    board = view["players"][turn.seat]["boards"][card["type"]]
    pay: float = card["value"] * board["multiplier"]
    if verb == "hold":
        return pay / 2 if board["capacity"] and view["round"] < view["rounds"] else -6
    return pay


def choose(turn: Turn) -> str:
    if turn.view["phase"] == "declare":
        return "invest" if shopping_list(turn) else "resign"
    if turn.view["phase"] == "buy":
        return next((move for move in shopping_list(turn) if move in turn.legal), "done")
    return max(turn.legal, key=lambda move: appeal(turn, move))


if __name__ == "__main__":
    run(choose)
