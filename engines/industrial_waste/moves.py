"""Every move's wording and meaning, and tables of the picks, innovations and bids that are still legal."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations, combinations_with_replacement

from engines.industrial_waste.tables import (
    ACCIDENT,
    ADVISOR,
    BID_CEILING,
    CARDS,
    GROWTH,
    HIRING,
    INNOVATION,
    MATERIALS,
    ORDER,
    PLAYERS,
    RECYCLE,
    TOURISM,
    TRACKS,
    Cards,
    Tracks,
)

Moves = tuple[str, ...]

BRIBE, DECLINE, PASS, REPAY, SAVE = "bribe", "decline", "pass", "repay", "save"
BIDS = {f"bid {amount}": amount for amount in range(1, BID_CEILING + 1)}
PICKS = {f"pick {column}": column for column in range(PLAYERS[-1] + 1)}
FIRST_PICKS = {players: tuple(PICKS)[: players + 1] for players in PLAYERS}
# `PICKS_AFTER[picks][move]` is what is left of those picks once the move has been made.
PICKS_AFTER = {
    picks: {made: tuple(move for move in picks if move != made) for made in picks}
    for count in range(2, len(PICKS) + 1)
    for picks in combinations(PICKS, count)
}


@dataclass(frozen=True, slots=True)
class Action:
    """What a move of the action phase means."""

    name: str  # such as "play order", "innovate" or "discard"
    cards: Cards  # the cards that it spends, an Advisor first
    advised: bool = False
    strength: int = 1  # An Advisor doubles it.
    tracks: tuple[int, ...] = ()  # the track that each step of an Innovation lowers


def _plays(name: str, card: str) -> dict[str, Action]:
    """A card is played alone or with an Advisor."""
    advised = Action(name, (ADVISOR, card), advised=True, strength=2)
    return {name: Action(name, (card,)), f"{name} with advisor": advised}


def _innovations() -> dict[str, Action]:
    """An Innovation names one track, or with an Advisor two, which may be the same."""
    moves = {}
    for track, name in enumerate(TRACKS):
        moves[f"innovate {name}"] = Action("innovate", (INNOVATION,), tracks=(track,))
    for first, second in combinations_with_replacement(range(len(TRACKS)), 2):
        move = f"innovate {TRACKS[first]} {TRACKS[second]} with advisor"
        moves[move] = Action(
            "innovate", (ADVISOR, INNOVATION), advised=True, strength=2, tracks=(first, second)
        )
    return moves


# Legal moves are listed in this order.
ACTIONS = {
    **_plays("play order", ORDER),
    **_plays("play growth", GROWTH),
    **_innovations(),
    **_plays("hire", HIRING),
    **_plays("fire", HIRING),
    REPAY: Action(REPAY, (ADVISOR,)),
    **_plays("play materials", MATERIALS),
    **_plays("play recycle", RECYCLE),
    **_plays("play tourism", TOURISM),
    **{f"discard {card}": Action("discard", (card,)) for card in CARDS if card not in (MATERIALS, ACCIDENT)},
    SAVE: Action(SAVE, ()),
}


@cache
def innovations(values: Tracks, most_steps: int) -> Moves:
    """The `innovate` moves open to a factory with these tracks. No track may drop below 1 (R26)."""
    return tuple(
        move
        for move, action in _innovations().items()
        if action.strength <= most_steps
        and all(values[track] > action.tracks.count(track) for track in action.tracks)
    )


@cache
def bids_up_to(limit: int) -> list[Moves]:
    """The moves in an auction, for each standing bid: a seat may pass, or beat that bid (R6, R7)."""
    bids = tuple(BIDS)[:limit]
    return [(PASS, *bids[standing:]) for standing in range(limit + 1)]
