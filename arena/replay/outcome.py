"""The closing caption: who won, and the tie-break or the fault that decided it."""

from collections.abc import Iterable, Sequence

from engines import Json, State
from engines.english import counted, listed
from engines.game import TieBreaker

FAULTS = {
    "start": "failed to start",
    "crash": "crashed",
    "timeout": "ran out of time",
    "memory": "ran out of memory",
    "illegal_move": "made an illegal move",
    "output": "wrote too long a line",
}


def what_it_did(fault: Json) -> str:
    return FAULTS.get(fault["kind"], "faulted")


def outcome(end: State, faults: Sequence[Json | None]) -> list[str]:
    """A sentence that names the winner, and then the reasons. Seats are written `{0}`, as in commentary."""
    scores, ranks = end.result()
    sound = [seat for seat, fault in enumerate(faults) if not fault]
    if not sound:
        return ["Every bot faulted, so nobody wins."]
    best = min(ranks[seat] for seat in sound)
    winners = [seat for seat in sound if ranks[seat] == best]
    score = scores[winners[0]]
    sentences = [f"{_named(winners)} {'share the win' if winners[1:] else 'wins'} with {_points(score)}."]

    if level := [seat for seat in sound if scores[seat] == score and ranks[seat] > best]:
        runner_up = min(level, key=lambda seat: ranks[seat])
        reason = _tie_break(end.tie_breakers(), winners[0], runner_up)
        sentences.append(f"The tie with {_named(level)} {reason}.")

    # Without its fault, each of these would have won or shared the win.
    denied = [seat for seat, fault in enumerate(faults) if fault and ranks[seat] <= best]
    if denied or len(sound) == 1 < len(faults):
        sentences.append("A fault decided the result.")
    for seat, fault in enumerate(faults):
        if fault:
            despite = f" despite its {_points(scores[seat])}" if seat in denied else ""
            sentences.append(f"{{{seat}}} {what_it_did(fault)}, and ranks last{despite}.")
    return sentences


def _tie_break(tie_breakers: Iterable[TieBreaker], winner: int, other: int) -> str:
    for rule, values, figure in tie_breakers:
        if values[winner] < values[other]:
            break  # The game has a `_ranks` of its own, which does not follow its tie-breakers.
        if values[winner] > values[other]:
            figures = " against ".join(figure.format(values[seat]) for seat in (winner, other))
            return f"goes to {rule}: {figures}" if figure else f"goes to {rule}"
    return "is settled by the game's own tie-break"


def _named(seats: Iterable[int]) -> str:
    return listed(f"{{{seat}}}" for seat in seats)


def _points(score: int) -> str:
    return ("\N{MINUS SIGN}" if score < 0 else "") + counted(abs(score), "point")
