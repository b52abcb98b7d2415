"""What `compare` and `league` can judge by. A metric gives each seat a value, and more is better."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean

from arena.runner.record import win_shares
from engines import Json


def places_ahead(record: Json) -> list[float]:
    """How many other seats each seat beat. A tie counts as half."""
    ranks = [seat["rank"] for seat in record["seats"]]
    return [sum(other > rank for other in ranks) + (ranks.count(rank) - 1) / 2 for rank in ranks]


def score_leads(record: Json) -> list[float]:
    """Each seat's score less the mean of the others', which takes out the luck that they share.

    In a game that the lowest score wins, the scores are negated. A faulted seat comes behind all the others.
    """
    seats = record["seats"]
    sound = [seat for seat in seats if not seat["fault"]]
    # This is negative if the seats with the lower scores have the better ranks.
    agreement = sum((a["score"] - b["score"]) * (b["rank"] - a["rank"]) for a in sound for b in sound)
    sign = -1 if agreement < 0 else 1
    behind = min((sign * seat["score"] for seat in sound), default=0) - 1
    scores = [min(sign * seat["score"], behind) if seat["fault"] else sign * seat["score"] for seat in seats]
    mean = fmean(scores)
    return [(score - mean) * len(scores) / max(len(scores) - 1, 1) for score in scores]


@dataclass(frozen=True)
class Metric:
    name: str
    values: Callable[[Json], list[float]]
    bound: Callable[[int], float] | None
    """The most that two values can differ by, for a number of players. Scores have no known bound."""
    unit: str
    shown_times: int = 1
    decimals: int = 2

    def shown(self, value: float) -> str:
        return f"{value * self.shown_times:+.{self.decimals}f}"


WIN = Metric("win", win_shares, lambda players: 1, "points of win share", shown_times=100, decimals=1)
RANK = Metric("rank", places_ahead, lambda players: max(players - 1, 1), "places")
SCORE = Metric("score", score_leads, None, "points of score")
METRICS = {metric.name: metric for metric in (WIN, RANK, SCORE)}
