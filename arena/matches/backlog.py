"""How much a ladder or a tournament may have queued."""

from collections.abc import Collection, Iterable
from math import ceil

from arena.matches.workers import languages_by_worker

MOST_DEALS = 256
"""The most that one pass queues for one ladder or tournament."""


class Backlog:
    """Allows two queued matches for each worker, and two more for each match that ended since the last pass.

    With quick matches the backlog grows, so that no worker is idle. With slow ones it stays short, so that
    line-ups are drawn from recent ratings.
    """

    def __init__(self) -> None:
        self._workers = languages_by_worker()

    def playable(self, languages: Collection[str]) -> bool:
        return not self._workers or any(worker.issuperset(languages) for worker in self._workers)

    def deals_wanted(self, seats: int, just_ended: int, waiting: Iterable[Collection[str]]) -> int:
        """`waiting` has each open match's languages. A match that no worker can play takes up no room."""
        room = 2 * (max(len(self._workers), 1) + just_ended) - sum(map(self.playable, waiting))
        return max(0, min(ceil(room / seats), MOST_DEALS))
