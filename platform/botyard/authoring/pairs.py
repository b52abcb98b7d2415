"""The matches of a comparison: on each deal NEW and OLD take every seat, against the same opponents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from arena.runner.record import win_shares
from arena.runner.series import Table
from botyard.authoring.deals import deal_seeds
from engines import Json
from engines.chance import shuffled

NEW, OLD = 0, 1


@dataclass(frozen=True)
class Pairs:
    players: int
    opponents: Sequence[int]
    """Entrants to fill the other seats from. OLD may be among them."""

    def _seatings(self, seed: int) -> list[list[tuple[int, ...]]]:
        """For NEW and then for OLD, the table with it in each seat."""
        others = shuffled(self.opponents, seed, "opponents") * self.players
        return [
            [(*others[:seat], tested, *others[seat : self.players - 1]) for seat in range(self.players)]
            for tested in (NEW, OLD)
        ]

    def tables_of(self, seed: int) -> list[Table]:
        """A table that serves several times, as one of OLD alone does, is played once."""
        new, old = self._seatings(seed)
        return [Table(seed, seating) for seating in dict.fromkeys(new + old)]

    def tables(self, first_seed: int, most: int) -> Iterator[Table]:
        """Whole deals, up to that many matches."""
        for seed in deal_seeds(first_seed):
            tables = self.tables_of(seed)
            if (most := most - len(tables)) < 0:
                return
            yield from tables

    def win_shares(self, records: Sequence[Json]) -> tuple[float, float] | None:
        """NEW's and OLD's over one deal's records, or None while some are still to come."""
        seed = int(records[0]["seed"], 16)
        if len(records) < len(self.tables_of(seed)):
            return None
        shares = {
            tuple(seat["entrant"] for seat in record["seats"]): win_shares(record) for record in records
        }
        new, old = (
            fmean(shares[seating][seat] for seat, seating in enumerate(seatings))
            for seatings in self._seatings(seed)
        )
        return new, old
