"""Bids its highest card for the best prize left, its second for the second best, and so on."""

from bots.kit import Turn, run


def choose(turn: Turn) -> str:
    smaller = sum(prize < turn.view["prize"] for prize in turn.view["to_come"])
    return turn.legal[smaller]


if __name__ == "__main__":
    run(choose)
