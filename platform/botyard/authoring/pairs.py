"""The matches of a comparison: on each deal NEW and OLD take every seat, against the same opponents."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from arena.runner.series import PlannedMatch
from botyard.authoring.deals import deal_seeds, distinct, likeness, seating_of
from engines import Json
from engines.chance import shuffled

NEW, OLD = 0, 1


@dataclass(frozen=True)
class Pairs:
    players: int
    opponents: Sequence[int]
    """Entrants to fill the other seats from. OLD may be among them."""
    versions: Sequence[Hashable]
    """An item for each entrant, equal for those that are alike."""

    def _seatings(self, seed: int) -> list[list[tuple[int, ...]]]:
        """Gives two lists, for NEW and for OLD, with a seating for each seat that the bot takes."""
        others = shuffled(self.opponents, seed, "opponents") * self.players
        return [
            [(*others[:seat], tested, *others[seat : self.players - 1]) for seat in range(self.players)]
            for tested in (NEW, OLD)
        ]

    def matches_of(self, seed: int) -> list[PlannedMatch]:
        """Lists one deal's matches. A seating that is needed twice, such as OLD in every seat, plays once."""
        new, old = self._seatings(seed)
        return [PlannedMatch(seed, seating) for seating in distinct(new + old, self.versions).values()]

    def matches(self, first_seed: int, most: int) -> Iterator[PlannedMatch]:
        """Yields the matches of as many whole deals as fit within `most` matches."""
        for seed in deal_seeds(first_seed):
            matches = self.matches_of(seed)
            if (most := most - len(matches)) < 0:
                return
            yield from matches

    def is_whole(self, records: Sequence[Json]) -> bool:
        """Whether these are all the records of their deal."""
        return len(records) == len(self.matches_of(int(records[0]["seed"], 16)))

    def means(self, records: Sequence[Json], values: Callable[[Json], list[float]]) -> tuple[float, float]:
        """Gives NEW's and OLD's mean value over the seats of one deal."""
        by_seat = {likeness(seating_of(record), self.versions): values(record) for record in records}
        new, old = (
            fmean(by_seat[likeness(seating, self.versions)][seat] for seat, seating in enumerate(seatings))
            for seatings in self._seatings(int(records[0]["seed"], 16))
        )
        return new, old
