"""Picks the tree that is worth most to it now."""

from bots.kit import Turn, run


def choose(turn: Turn) -> str:
    favourite = turn.view["favourites"][turn.seat]

    def worth(square: str) -> int:
        tree = turn.view["trees"][square]
        return int(tree["crop"]) * (2 if tree["fruit"] == favourite else 1)

    return max(turn.legal, key=worth)


if __name__ == "__main__":
    run(choose)
