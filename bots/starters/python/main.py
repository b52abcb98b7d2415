"""Your bot. Edit `choose`; the kit does the rest."""

from bots.kit import Turn, run


def choose(turn: Turn) -> str:
    """Returns one of `turn.legal`.

    `turn.view` is the table as your seat sees it, `turn.events` what happened since you were last
    asked, and `turn.time_ms` the CPU time that you have left.
    """
    # To look ahead, sample a full state that agrees with all you have seen, and play on it:
    #
    #     state = turn.sample()
    #     state.apply(turn.legal[0])
    #     while state.seat is not None:
    #         state.apply(turn.rng.choice(state.legal()))
    #     won = state.result().ranks[turn.seat] == 1
    return turn.rng.choice(turn.legal)


if __name__ == "__main__":
    run(choose)
