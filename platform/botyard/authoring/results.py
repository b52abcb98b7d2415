"""Adds up a series' records into a summary for the terminal."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.runner.excerpt import excerpt
from arena.runner.record import lowest_time_left_ms, win_shares
from engines import Json

COLUMNS = ("Bot", "Wins", "Win share", "Mean rank", "Mean score", "Faults", "Least time left", "Peak memory")


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """A table whose first column is set to the left, and the others to the right."""
    name_width, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([name.ljust(name_width), *map(str.rjust, cells, widths)]) for name, *cells in rows
    )


@dataclass
class Totals:
    name: str
    seats: int = 0
    wins: float = 0
    scores: int = 0
    ranks: int = 0
    faults: int = 0
    lowest_ms: int | None = None
    peak_kib: int = 0
    first_fault: str = ""


class Results:
    def __init__(self, names: Sequence[str]) -> None:
        labels = [
            f"{name} ({place + 1})" if names.count(name) > 1 else name for place, name in enumerate(names)
        ]
        self.totals = [Totals(label) for label in labels]
        self._seat_wins: dict[int, float] = {}
        self.matches = 0

    def add(self, record: Json) -> None:
        self.matches += 1
        seats = zip(record["seats"], win_shares(record), lowest_time_left_ms(record), strict=True)
        for number, (seat, share, left_ms) in enumerate(seats):
            self._seat_wins[number] = self._seat_wins.get(number, 0) + share
            totals = self.totals[seat["entrant"]]
            totals.seats += 1
            totals.wins += share
            totals.scores += seat["score"]
            totals.ranks += seat["rank"]
            totals.lowest_ms = left_ms if totals.lowest_ms is None else min(totals.lowest_ms, left_ms)
            totals.peak_kib = max(totals.peak_kib, seat["peak_memory_kib"])
            if seat["fault"]:
                totals.faults += 1
                totals.first_fault = totals.first_fault or self._explained(seat, number, record)

    def _explained(self, seat: Json, number: int, record: Json) -> str:
        fault = seat["fault"]
        when = "at start-up" if fault["turn"] is None else f"at turn {fault['turn']}"
        ending = "".join(f"\n  {line}" for line in excerpt(seat["log"]))
        where = f"match {self.matches}, seat {number}, seed {record['seed']}"
        return f"{fault['kind']} {when} ({where}). From its log:{ending}"

    def summary(self) -> str:
        rows = [COLUMNS]
        rows += [
            (
                totals.name,
                f"{round(totals.wins, 1):g}",
                f"{totals.wins / totals.seats:.1%}",
                f"{totals.ranks / totals.seats:.2f}",
                f"{totals.scores / totals.seats:.1f}",
                str(totals.faults),
                f"{totals.lowest_ms} ms",
                f"{totals.peak_kib / 1024:.0f} MiB",
            )
            for totals in sorted(self.totals, key=lambda totals: (-totals.wins, totals.ranks))
        ]
        return aligned(rows)

    def by_seat(self) -> str:
        return "Win share by seat: " + ", ".join(
            f"{wins / self.matches:.1%}" for wins in self._seat_wins.values()
        )

    def faults(self) -> list[str]:
        return [
            f"First fault of {totals.name}: {totals.first_fault}" for totals in self.totals if totals.faults
        ]
