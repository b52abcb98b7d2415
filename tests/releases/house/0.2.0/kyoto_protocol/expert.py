"""Tries each sensible move on many guesses at the hidden cards, playing the round out by rule of thumb.

All moves are tried on the same guesses, so luck cancels out, and the worse half is dropped as it goes.
Playouts read the engine's state directly, where a fuel is an index: a view for each step would cost
several times as much.
"""

from collections.abc import Sequence
from math import exp, log
from typing import cast

from bots.kit import Turn, run
from engines.kyoto_protocol.moves import DRAW, FLIPS
from engines.kyoto_protocol.state import KyotoState
from engines.kyoto_protocol.tables import FUELS, ROUNDS, Counts

WORK = 2400  # moves played out for one decision
SAMPLE_WORK = 15  # what a guess costs, in moves
TURN_WORTH = 0.8  # the points that a turn spent playing a set could have earned
LEAD_DOUBT = 1.5  # the cards by which a lead in a fuel may still change, for each round to come
RIVALRY = 3.0  # opponents within about this many points of the best of them matter too


def sensible_moves(turn: Turn) -> list[str]:
    """Every way to get a card, whole sets, sets that stay just short of the lead, and flips that shed it."""
    players = turn.view["players"]
    me = players[turn.seat]
    moves = {DRAW, *(f"take {fuel}" for fuel in FUELS)}
    excess = {}
    for fuel, held in me["hand"].items():
        most = max(player["up"][fuel] for player in players if player is not me)
        excess[fuel] = me["up"][fuel] - max(most - 1, 0) if turn.view["fines"][fuel] else 0
        moves |= {f"play {held} {fuel}", f"play {-excess[fuel]} {fuel}"}
    # Playouts assume that nobody flips, but a real opponent can flip to hand the lead back. So before its
    # last turn of a round, it flips only the cards that it can spare from the goal.
    spare = me["production"] - (0 if turn.view["turns_left"] else turn.view["goal"])
    for move, fuels in FLIPS.items():
        if len(fuels) <= spare and all(fuels.count(fuel) <= excess[FUELS[fuel]] <= 2 for fuel in fuels):
            moves.add(move)
    return [move for move in turn.legal if move in moves] or turn.legal


def sets_needed(hand: Counts, missing: int) -> int:
    sets = 0
    for size in sorted(hand, reverse=True):
        if missing <= 0 or not size:
            break
        missing -= size
        sets += 1
    return sets


def rule_of_thumb(state: KyotoState, seat: int) -> str:
    """Collects big sets, and plays them when the round has only just enough turns left."""
    hand = state.hands[seat]
    deck = len(state.decks[state.round - 1]) - state.drawn
    turns_left = 2 + deck // state.players if deck else 1
    missing = sum(hand) if state.round == ROUNDS else state.goal - sum(state.up[seat])
    if turns_left > len(FUELS) or sets_needed(hand, missing) < turns_left:
        wanted, most = None, -1
        for fuel, offered in enumerate(state.offer):
            if offered and hand[fuel] > most:
                wanted, most = fuel, hand[fuel]
        if wanted is not None:
            return f"take {FUELS[wanted]}"
    most = max(hand)
    return f"play {most} {FUELS[hand.index(most)]}" if most else state.legal()[0]


def prospects(state: KyotoState) -> Sequence[float]:
    """Each seat's score, plus what its hand may bring and less the fines that its cards invite."""
    points: list[float] = [sum(tally.values()) for tally in state.tally()]
    if state.seat is None:
        return points
    for seat, hand in enumerate(state.hands):
        points[seat] += sum([size - TURN_WORTH for size in hand if size])
    fines_to_come = state.tables.fines[state.round - 1 :]
    doubt = LEAD_DOUBT * len(fines_to_come)
    for fuel, fines in enumerate(zip(*fines_to_come, strict=True)):
        odds = [exp((hand[fuel] + up[fuel]) / doubt) for hand, up in zip(state.hands, state.up, strict=True)]
        fine = sum(fines) / sum(odds)
        for seat, chance in enumerate(odds):
            points[seat] -= fine * chance
    return points


def lead(state: KyotoState, seat: int) -> float:
    """How far the seat looks to be ahead of its strongest opponents."""
    others = list(prospects(state))
    mine, best = others.pop(seat), max(others)
    return mine - best - RIVALRY * log(sum([exp((points - best) / RIVALRY) for points in others]))


def play_out_round(state: KyotoState, move: str) -> int:
    """Makes the move and the rest of the round. Returns the number of moves."""
    round, moves = state.round, 1
    state.apply(move)
    while state.seat is not None and state.round == round:
        state.apply(rule_of_thumb(state, state.seat))
        moves += 1
    return moves


def choose(turn: Turn) -> str:
    moves = sensible_moves(turn)
    leads = dict.fromkeys(moves, 0.0)
    heats = (len(moves) - 1).bit_length()
    for _ in range(heats):
        work = 0
        while work < WORK / heats:
            guess = cast(KyotoState, turn.sample())
            work += SAMPLE_WORK
            for move in moves:
                state = guess.clone()
                work += play_out_round(state, move) + SAMPLE_WORK
                leads[move] += lead(state, turn.seat)
        moves = sorted(moves, key=leads.__getitem__, reverse=True)[: (len(moves) + 1) // 2]
    return moves[0]


if __name__ == "__main__":
    run(choose)
