"""Every move's wording, built once."""

from functools import cache
from itertools import combinations_with_replacement

from engines.industrial_waste.tables import (
    ACCIDENT,
    ADVISOR,
    BID_CEILING,
    CARDS,
    GROWTH,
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


@cache
def picks(open_columns: tuple[bool, ...]) -> Moves:
    return tuple(move for move, is_open in zip(PICKS, open_columns, strict=False) if is_open)


@cache
def bids(standing: int, highest: int) -> Moves:
    return (PASS, *(move for move, amount in BIDS.items() if standing < amount <= highest))


@cache
def innovations(values: Tracks, strength: int) -> Moves:
    """Every step must be a real one: no track may drop below 1 (R26)."""
    return tuple(
        move
        for move, tracks in INNOVATIONS.items()
        if len(tracks) <= strength and all(values[track] > tracks.count(track) for track in tracks)
    )


@cache
def unconditional(hand: Cards) -> Moves:
    """The moves that a hand allows whatever the state of its factory."""
    strength = 2 if ADVISOR in hand else 1
    return (
        *(move for card in (MATERIALS, RECYCLE, TOURISM) if card in hand for move in PLAYS[card][:strength]),
        *(move for move, card in DISCARDS.items() if card in hand),
        *([SAVE] if len(hand) == 1 else []),
    )
