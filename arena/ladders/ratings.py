"""Computes a ladder's ratings from its finished matches. Callers hold the ladder's lock.

Ended matches are first numbered, and then rated in that order. Rebuilding rates the same order again from
the start, with the same code, so it gives the same numbers.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import count
from operator import attrgetter
from typing import NamedTuple

import orjson
from django.db import connection
from django.db.models import Model, Q, QuerySet

from arena.ladders.models import Ladder, LadderMatch, Rating
from arena.matches.models import Match, Seat
from arena.stats.matchmaker import rated_seats
from arena.stats.rater import UNKNOWN, Skill, successor

BATCH = 2000
"""A batch takes about a second, so that a rebuild does not delay the scheduler's other work."""
BENCH_FAULTS, BENCH_MATCHES = 10, 20
"""A submission is benched once it has this many faults in this many consecutive matches."""
HISTORY_POINTS = 64

DERIVED = ["mu", "sigma", "matches", "wins", "faults", "cpu_ms", "recent_faults", "benched", "history"]


class _Result(NamedTuple):
    """One seat of a finished match."""

    match: int
    number: int
    entrant: int
    submission: int
    rank: int
    cpu_ms: int
    fault: str
    fault_message: str


def number_ended_matches(ladder: Ladder) -> int:
    """Gives each ended match its place in the rating order. A failed one waits, as it may be retried."""
    waiting = ladder.matches.filter(order=None).order_by("match__finished_at", "pk")
    over = waiting.filter(match__status__in=[Match.Status.FINISHED, Match.Status.CANCELLED])
    if ended := list(over.values_list("pk", flat=True)):
        _update_rows(LadderMatch, ("match_id", "order"), zip(ended, count(ladder.numbered + 1)))
        ladder.update(numbered=ladder.numbered + len(ended))
    return len(ended)


def start_over(ladder: Ladder) -> None:
    """Resets every rating, so that `rate_batch` computes them again."""
    reset(ladder.ratings.all())
    ladder.update(rated=0, resting=False)


def reset(ratings: QuerySet[Rating]) -> None:
    blank = Rating()
    ratings.update(**{name: getattr(blank, name) for name in DERIVED})


def rate_batch(ladder: Ladder) -> None:
    """Rates the next numbered matches, in a fixed number of queries."""
    if not ladder.rebuilding:
        return
    last = min(ladder.rated + BATCH, ladder.numbered)
    links = list(ladder.matches.filter(order__gt=ladder.rated, order__lte=last).order_by("order"))
    by_match: defaultdict[int, list[_Result]] = defaultdict(list)
    seats = Seat.objects.filter(match__in=[link.pk for link in links if not link.voided], rank__isnull=False)
    for result in map(_Result._make, seats.values_list(*_Result._fields)):
        by_match[result.match].append(result)

    batch = _Batch(ladder, {result.submission for results in by_match.values() for result in results})
    changes = [(link.pk, batch.rate(link, by_match[link.pk]) or None) for link in links]
    batch.save()
    _update_rows(LadderMatch, ("match_id", "changes"), changes)
    ladder.update(rated=last)


def starting_skill(rating: Rating, find: Callable[[int], Rating]) -> Skill:
    """Gives the skill of a submission that has not played, from its latest predecessor that has."""
    while rating.predecessor_id:
        rating = find(rating.predecessor_id)
        if rating.matches:
            return successor(rating.skill)
    return UNKNOWN


class _Batch:
    """The ratings that one batch touches, in memory."""

    def __init__(self, ladder: Ladder, submissions: Collection[int]) -> None:
        self._rater, self._first_rater = ladder.rater, ladder.first_rater
        self._first_rater_until = ladder.first_rater_until
        unplayed = ladder.ratings.filter(matches=0, predecessor__isnull=False)
        needed = Q(submission__in=submissions) | Q(pk__in=unplayed) | Q(pk__in=unplayed.values("predecessor"))
        self._by_id = ladder.ratings.filter(needed).in_bulk()
        self._by_seat = {(rating.finals, rating.submission_id): rating for rating in self._by_id.values()}
        self._changed: set[Rating] = set()
        out = ladder.entries.exclude(disqualified="").values_list("bot__submissions", flat=True)
        self._disqualified = set(out)

    def rate(self, link: LadderMatch, results: list[_Result]) -> list[list[float]]:
        """Returns what the match did to each rating."""
        counted = rated_seats([seat.submission for seat in results], [seat.entrant for seat in results])
        results = [seat for seat in results if seat.submission not in self._disqualified]
        seats = [seat for seat in results if seat.number in counted]
        ratings = [self._by_seat[link.finals, seat.submission] for seat in seats]
        before = [self._skill(rating) for rating in ratings]
        rater = self._first_rater if (link.order or 0) <= self._first_rater_until else self._rater
        after = rater.rate(before, [seat.rank for seat in seats])

        best = min((seat.rank for seat in results), default=1)
        winners = [seat for seat in results if seat.rank == best and not seat.fault]
        for seat, rating, skill in zip(seats, ratings, after, strict=True):
            rating.mu, rating.sigma = skill
            rating.matches += 1
            rating.wins += 1 / len(winners) if seat in winners else 0
            rating.faults += bool(seat.fault)
            rating.cpu_ms += seat.cpu_ms
            _extend_history(rating)
            if not link.finals and (link.order or 0) > rating.pardoned:
                _watch_faults(rating, seat)
        self._changed.update(ratings)
        return [[float(seat.number), *old, *new] for seat, old, new in zip(seats, before, after, strict=True)]

    def _skill(self, rating: Rating) -> Skill:
        return rating.skill if rating.matches else starting_skill(rating, self._by_id.__getitem__)

    def save(self) -> None:
        for rating in self._by_id.values():
            if (skill := self._skill(rating)) != rating.skill:  # Its predecessor's rating has changed.
                rating.mu, rating.sigma = skill
                self._changed.add(rating)
        columns = ("id", *DERIVED)
        _update_rows(Rating, columns, map(attrgetter(*columns), self._changed))


def _extend_history(rating: Rating) -> None:
    """Keeps every match's point at first, then every second, then every fourth, and so on."""
    stride = 1 << ((rating.matches - 1) // HISTORY_POINTS).bit_length()
    if rating.matches % stride == 0:
        kept = [point for point in rating.history if point[0] % stride == 0]
        rating.history = [*kept, [float(rating.matches), rating.mu, rating.sigma]]


def _watch_faults(rating: Rating, seat: _Result) -> None:
    rating.recent_faults = (rating.recent_faults << 1 | bool(seat.fault)) % (1 << BENCH_MATCHES)
    if rating.recent_faults.bit_count() >= BENCH_FAULTS and not rating.benched:
        rating.benched = (
            f"It faulted in {BENCH_FAULTS} of its last {min(rating.matches, BENCH_MATCHES)} matches, "
            f"lastly in match {seat.match}. {seat.fault_message} "
            "Read its log of that match, and upload a mended version."
        )


def _update_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Updates many rows in one statement. The first column is the primary key.

    The values go as JSON, because Django and the driver take longer to quote arrays than rating takes.
    """
    table, key, *changed = map(connection.ops.quote_name, (model._meta.db_table, *columns))
    given = [dict(zip(columns, row, strict=True)) for row in rows]
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {table} SET {', '.join(f'{name} = given.{name}' for name in changed)} "
            f"FROM json_populate_recordset(NULL::{table}, %s) given WHERE {table}.{key} = given.{key}",
            [orjson.dumps(given).decode()],
        )
