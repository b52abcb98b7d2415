"""A worker's lease on a match. Each step is one conditional statement, so repeating it does nothing.

No step opens a transaction: a worker that froze inside one would keep its match locked, and make the
scheduler wait. All times are the database's, so the workers' clocks need not agree.
"""

import logging
from collections.abc import Collection, Mapping
from datetime import timedelta
from typing import Any, NamedTuple

import orjson
from django.conf import settings
from django.db import connection
from django.db.models import QuerySet
from django.db.models.functions import Now

from arena.matches.games import resume
from arena.matches.models import FailedAttempt, Match
from arena.matches.records import columns_of
from arena.matches.turns import IN_LANE, LANES, PLACE_IN_LANE, UNSETTLED, Priority
from engines import GAMES, Json

MOST_ATTEMPTS = 5

logger = logging.getLogger(__name__)

_HELD = "id = %(match_id)s AND attempts = %(number)s AND status = 'running'"

_STINT = "match_id = %(match_id)s AND attempt = %(number)s AND until > statement_timestamp()"
_END_STINT = f"UPDATE matches_stint SET until = statement_timestamp() WHERE {_STINT}"

_CLAIM = f"""
WITH {UNSETTLED}, claimed AS (
    UPDATE matches_match
    SET status = 'running', attempts = attempts + 1, held_until = statement_timestamp() + %(lease)s
    WHERE id = (
        SELECT head.id FROM ({LANES}) lane, LATERAL (
            SELECT id FROM matches_match match
            WHERE {IN_LANE} AND (held_until IS NULL OR held_until <= statement_timestamp())
                AND languages <@ %(languages)s::varchar[]
                AND (SELECT rules FROM matches_deal WHERE id = deal_id) <= (%(games)s::jsonb ->> game)::int
                AND game NOT IN (
                    SELECT slug FROM matches_knowngame WHERE paused_until > statement_timestamp()
                )
            ORDER BY {PLACE_IN_LANE} LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED
        ) head
        ORDER BY lane.place LIMIT 1
    )
    RETURNING id, attempts, game, share, priority, held_until
), stint AS (
    INSERT INTO matches_stint (match_id, attempt, share, routine, started_at, until)
    SELECT id, attempts, share, priority = {Priority.ROUTINE}, statement_timestamp(), held_until FROM claimed
)
SELECT id, attempts, game FROM claimed
"""

_RENEW = f"""
WITH stint AS (UPDATE matches_stint SET until = statement_timestamp() + %(lease)s WHERE {_STINT})
UPDATE matches_match SET held_until = statement_timestamp() + %(lease)s WHERE {_HELD} RETURNING id
"""

_HAND_BACK = f"""
WITH stint AS ({_END_STINT})
UPDATE matches_match SET status = 'queued', held_until = NULL WHERE {_HELD} RETURNING id
"""

_FINISH = f"""
WITH held AS (
    UPDATE matches_match
    SET status = 'finished', finished_at = statement_timestamp(), held_until = NULL, has_fault = %(has_fault)s
    WHERE {_HELD} RETURNING id
), move_log AS (
    INSERT INTO matches_movelog (match_id, moves, seats, cpu_us, made_by)
    SELECT id, string_to_array(%(moves)s, E'\\n'), %(movers)s::int2[], %(cpu_us)s::int4[], %(made_by)s
    FROM held
), seats AS (
    UPDATE matches_seat seat
    SET rank = result.rank, score = result.score, cpu_ms = result.cpu_ms, build = result.build,
        fault = result.fault, fault_turn = result.fault_turn, fault_message = result.fault_message
    FROM held, json_to_recordset(%(seats)s) result (
        number int, rank int, score int, cpu_ms int, build text,
        fault text, fault_turn int, fault_message text, log text
    )
    WHERE seat.match_id = held.id AND seat.number = result.number RETURNING seat.id, result.log
), logs AS (
    INSERT INTO matches_seatlog (seat_id, text) SELECT id, log FROM seats WHERE log <> ''
), stint AS ({_END_STINT})
SELECT id FROM held
"""

_RELEASE = f"""
WITH released AS (
    UPDATE matches_match SET status = %(status)s, held_until = statement_timestamp() + %(pause)s::interval
    WHERE {_HELD} AND (held_until < statement_timestamp() OR NOT %(only_if_expired)s) RETURNING id
), stint AS ({_END_STINT} AND (EXISTS (SELECT FROM released) OR NOT %(only_if_expired)s))
INSERT INTO matches_failedattempt (match_id, error) SELECT id, %(error)s FROM released RETURNING id
"""


class Attempt(NamedTuple):
    match_id: int
    number: int
    game: str = ""


def lease() -> timedelta:
    return timedelta(seconds=settings.BOTYARD_LEASE_SECONDS)


def claim(languages: Collection[str], games: Mapping[str, int] | None = None) -> Attempt | None:
    """Takes the first match in the queue that needs only these languages and games, and is not paused.

    `games` gives the newest rules version of each game. By default it has all that are installed.
    """
    games = {slug: game.rules for slug, game in GAMES.items()} if games is None else games
    row = _execute(_CLAIM, lease=lease(), languages=list(languages), games=orjson.dumps(games).decode())
    return None if row is None else Attempt(*row)


def renew(attempt: Attempt) -> bool:
    return _execute(_RENEW, **attempt._asdict(), lease=lease()) is not None


def finish(attempt: Attempt, record: Json) -> bool:
    """Stores the result, unless the attempt has lost its lease."""
    return _execute(_FINISH, **attempt._asdict(), **columns_of(record)) is not None


def hand_back(attempt: Attempt) -> bool:
    """Puts the match back at once and records no failure, because the trouble lies with this worker."""
    return _execute(_HAND_BACK, **attempt._asdict()) is not None


def give_up(
    attempt: Attempt, error: str, only_if_expired: bool = False, wait: timedelta = timedelta(0)
) -> bool:
    """Records a failure and puts the match back, for at least `wait` and for longer after each failure.

    After too many failures the match is set aside for staff.
    """
    failures = FailedAttempt.objects.filter(match=attempt.match_id).count() + 1
    again = failures < MOST_ATTEMPTS
    released = _execute(
        _RELEASE,
        **attempt._asdict(),
        status=(Match.Status.QUEUED if again else Match.Status.FAILED).value,
        pause=max(wait, timedelta(seconds=3 ** (failures - 1) - 1)) if again else None,
        only_if_expired=only_if_expired,
        error=error.replace("\0", "").encode(errors="replace").decode(),
    )
    if released:
        logger.warning("Match %d, attempt %d: %s", attempt.match_id, attempt.number, error)
    return released is not None


def release_expired() -> int:
    expired = Match.objects.filter(status=Match.Status.RUNNING, held_until__lt=Now())
    error = "The lease expired: the worker was stopped, stalled or cut off."
    return sum(give_up(Attempt(*row), error, True) for row in expired.values_list("pk", "attempts"))


def try_again(matches: QuerySet[Match]) -> int:
    """Gives matches that were set aside one more attempt, and ends the pauses of their games."""
    failed = matches.filter(status=Match.Status.FAILED)
    resume(set(failed.values_list("game", flat=True)))
    return failed.update(status=Match.Status.QUEUED)


def _execute(statement: str, **values: object) -> tuple[Any, ...] | None:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)  # type: ignore[arg-type]
        row: tuple[Any, ...] | None = cursor.fetchone()
        return row
