"""A tournament's points and tie-breaks. They are whole numbers and fractions, so a tie is exactly a tie."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

POINT = 5040
"""Points and wins are stored in this many parts, so that half of one divides evenly among up to ten."""


class Finish(NamedTuple):
    """An entrant's result in one match. Fillers have none."""

    rank: int
    score: int = 0
    faulted: bool = False


class Tally(NamedTuple):
    points: int = 0
    wins: int = 0
    score: int = 0
    matches: int = 0
    faults: int = 0

    def plus(self, other: "Tally") -> "Tally":
        return Tally(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))

    @property
    def mean_score(self) -> Fraction:
        return Fraction(self.score, self.matches or 1)

    def merit(self, opposition: Fraction | int = 0) -> tuple[Fraction | int, ...]:
        """A sort key that puts the best first. The seed settles what this does not."""
        return -self.points, -opposition, -self.wins, self.faults, -self.mean_score


def tie_break(ahead: Tally, behind: Tally) -> str:
    """What separates two tallies that have equal points, by the steps of `Tally.merit`, with no opposition.

    >>> tie_break(Tally(wins=POINT), Tally(wins=POINT // 2)), tie_break(Tally(), Tally())
    ('more wins, 1 against 0.5', 'the better seed')
    """
    steps = {
        "more wins": (Fraction(ahead.wins, POINT), Fraction(behind.wins, POINT)),
        "fewer faults": (Fraction(ahead.faults), Fraction(behind.faults)),
        "a higher mean score": (ahead.mean_score, behind.mean_score),
    }
    for step, figures in steps.items():
        if figures[0] != figures[1]:
            # Two decimal places, or as many more as it takes to show the difference.
            places = next((n for n in range(2, 9) if round(figures[0], n) != round(figures[1], n)), 9)
            first, second = (f"{float(round(figure, places)):.15g}" for figure in figures)
            return f"{step}, {first} against {second}"
    return "the better seed"


def score_match(finishes: Sequence[Finish | None]) -> list[Tally]:
    """Each entrant scores the share of the others that it beat, a tie counting half. None is a forfeit.

    >>> [tally.points / POINT for tally in score_match([Finish(1), Finish(2), Finish(2)])]
    [1.0, 0.25, 0.25]
    """
    sound = [finish.rank for finish in finishes if finish and not finish.faulted]
    rivals = len(finishes) - 1
    tallies = []
    for finish in finishes:
        if finish is None:
            tallies.append(Tally())
        elif finish.faulted:
            tallies.append(Tally(score=finish.score, matches=1, faults=1))
        else:
            ahead, level = sum(rank < finish.rank for rank in sound), sound.count(finish.rank) - 1
            points = POINT * (2 * (rivals - ahead) - level) // (2 * rivals) if rivals else POINT // 2
            tallies.append(Tally(points, 0 if ahead else POINT // (level + 1), finish.score, matches=1))
    return tallies


def score_unplayed(present: Sequence[bool], matches: int = 1) -> list[Tally]:
    """Those present tie, ahead of those who forfeit. So a bye is worth half a point a match.

    >>> [tally.points / POINT for tally in score_unplayed([True]) + score_unplayed([True, False])]
    [0.5, 1.0, 0.0]
    """
    tallies = score_match([Finish(1) if here else None for here in present])
    return [Tally(points=tally.points * matches) for tally in tallies]


def opposition(tables: Iterable[Sequence[int]], totals: Mapping[int, Tally]) -> dict[int, Fraction]:
    """For each entrant: the mean points of those it has met, one met twice counting twice."""
    rivals: defaultdict[int, list[int]] = defaultdict(list)
    for table in tables:
        for entrant in table:
            rivals[entrant] += [totals[other].points for other in table if other != entrant]
    return {entrant: Fraction(sum(points), len(points) or 1) for entrant, points in rivals.items()}
