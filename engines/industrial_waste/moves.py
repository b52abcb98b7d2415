"""Every move's wording, built once."""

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

BRIBE = "bribe"
DECLINE = "decline"
PASS = "pass"
REPAY = "repay"
SAVE = "save"
PICKS = {f"pick {column}": column for column in range(PLAYERS[-1] + 1)}
BIDS = {PASS: 0} | {f"bid {amount}": amount for amount in range(1, BID_CEILING + 1)}
DISCARDS = {f"discard {card}": card for card in CARDS if card not in (MATERIALS, ACCIDENT)}

# A card's moves are listed by strength: alone, then with an Advisor.
PLAYS = {
    card: (f"play {card}", f"play {card} with advisor")
    for card in (ORDER, MATERIALS, GROWTH, RECYCLE, TOURISM)
}
HIRES = ("hire", "hire with advisor")
FIRES = ("fire", "fire with advisor")
INNOVATIONS = {
    f"innovate {' '.join(TRACKS[track] for track in tracks)}{advisor}": tracks
    for strength, advisor in ((1, ""), (2, " with advisor"))
    for tracks in combinations_with_replacement(range(len(TRACKS)), strength)
}

# The cards that each action discards, the Advisor first.
SPENT: dict[str, Cards] = {SAVE: (), REPAY: (ADVISOR,)}
for card, (alone, advised) in (*PLAYS.items(), (HIRING, HIRES), (HIRING, FIRES)):
    SPENT |= {alone: (card,), advised: (ADVISOR, card)}
SPENT |= {move: (ADVISOR, INNOVATION)[-len(tracks) :] for move, tracks in INNOVATIONS.items()}
SPENT |= {move: (card,) for move, card in DISCARDS.items()}

# For the columns that are open, the picks that each pick leaves.
PICKS_AFTER = {
    open_picks: {taken: tuple(move for move in open_picks if move != taken) for taken in open_picks}
    for count in range(2, len(PICKS) + 1)
    for open_picks in combinations(PICKS, count)
}
FIRST_PICKS = {players: tuple(PICKS)[: players + 1] for players in PLAYERS}


@cache
def bids(highest: int) -> tuple[Moves, ...]:
    """The moves in an auction, by the standing bid."""
    amounts = tuple(BIDS)[1 : highest + 1]
    return tuple((PASS, *amounts[standing:]) for standing in range(highest + 1))


@cache
def innovations(values: Tracks, strength: int) -> Moves:
    """Every step must be a real one: no track may drop below 1 (R26)."""
    return tuple(
        move
        for move, tracks in INNOVATIONS.items()
        if len(tracks) <= strength and all(values[track] > tracks.count(track) for track in tracks)
    )
