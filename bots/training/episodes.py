"""What both environments share: how an episode ends, and how it is shown."""

import json
from collections.abc import Sequence

from engines import Json, State

ILLEGAL_ACTION_REWARD = -1.0
RENDER_MODES = ["ansi"]


def rewards(ranks: Sequence[int]) -> list[float]:
    """For each seat, the share of its rivals that it beat, less the share that beat it.

    >>> rewards([1, 1, 3])
    [0.5, 0.5, -1.0]
    """
    rivals = max(len(ranks) - 1, 1)
    return [sum((rank < other) - (rank > other) for other in ranks) / rivals for rank in ranks]


def outcomes(state: State) -> list[Json]:
    """For each seat, its `score`, its `rank`, and in `win` its share of first place."""
    scores, ranks = state.result()
    return [
        {"score": score, "rank": rank, "win": (rank == 1) / ranks.count(1)}
        for score, rank in zip(scores, ranks, strict=True)
    ]


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise ValueError(f"The only render_mode is 'ansi', not {mode!r}.")
    return mode


def rendered(state: State, seat: int | None, mode: str | None) -> str | None:
    return json.dumps(state.view(seat), indent=2) if mode else None
