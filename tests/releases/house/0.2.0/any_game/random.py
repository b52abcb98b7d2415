"""Plays any legal move, each as likely as the next."""

from bots.kit import Turn, run


def choose(turn: Turn) -> str:
    return turn.rng.choice(turn.legal)


if __name__ == "__main__":
    run(choose)
