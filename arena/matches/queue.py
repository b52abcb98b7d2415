"""Putting matches in the queue, and taking them out unplayed."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any

import orjson
from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from arena.matches.games import installed, paused_games
from arena.matches.models import Deal, Match
from arena.matches.turns import IN_LANE, LANES, PLACE_IN_LANE, UNSETTLED
from arena.matches.turns import Priority as Priority
from arena.submissions.models import Submission
from engines import GAMES

NOT_HELD = Q(held_until=None) | Q(held_until__lte=Now())

# This is plain SQL because building a model for each seat took much of the scheduler's time.
_COLUMNS = ("deal", "game", "languages", "entrants", "submissions")
_INSERT = """
WITH new AS MATERIALIZED (
    SELECT nextval(pg_get_serial_sequence('matches_match', 'id')) AS id, * FROM json_to_recordset(%(rows)s)
        AS given (deal bigint, game text, languages varchar[], entrants int[], submissions bigint[])
), matches AS (
    INSERT INTO matches_match
        (id, deal_id, game, languages, purpose, priority, share, status, attempts, has_fault)
    SELECT id, deal, game, languages, %(purpose)s, %(priority)s, %(share)s, 'queued', 0, false FROM new
), seats AS (
    INSERT INTO matches_seat (match_id, number, entrant, submission_id, fault, fault_message)
    SELECT id, place - 1, entrant, submission, '', ''
    FROM new, unnest(entrants, submissions) WITH ORDINALITY AS seat (entrant, submission, place)
)
SELECT id FROM new ORDER BY id
"""

_PLACE = f"""
WITH {UNSETTLED}, queue AS (
    SELECT match.id, row_number() OVER (ORDER BY lane.place, {PLACE_IN_LANE}) - 1 AS ahead
    FROM ({LANES}) lane, matches_match match WHERE {IN_LANE} AND game = ANY(%(games)s)
)
SELECT ahead FROM queue WHERE id = %(id)s
"""


def queue_deal(
    terms: Mapping[str, Any],
    lineup: Sequence[Submission],
    purpose: str,
    priority: Priority = Priority.ROUTINE,
    rotate: bool = True,
    share: str = "",
) -> list[Match]:
    """Seats the line-up at random for a new deal, and queues a match from each rotation, or only the first.

    `terms` comes from `Terms.terms()` or `default_terms`. The matches' worker time is charged to `share`,
    or by default to a share for their purpose.
    """
    ids = queue_deals(terms, [lineup], purpose, priority, rotate, share)
    return list(Match.objects.filter(pk__in=ids).select_related("deal").order_by("pk"))


@transaction.atomic
def queue_deals(
    terms: Mapping[str, Any],
    lineups: Sequence[Sequence[Submission]],
    purpose: str,
    priority: Priority = Priority.ROUTINE,
    rotate: bool = True,
    share: str = "",
) -> list[int]:
    """Does what `queue_deal` does for many line-ups, in two statements. Returns the matches' ids."""
    deals = Deal.objects.bulk_create(Deal(seed=secrets.token_hex(16), **terms) for _ in lineups)
    matches = []
    for deal, lineup in zip(deals, lineups, strict=True):
        players = len(lineup)
        if players not in deal.engine.players or any(entry.game != deal.game for entry in lineup):
            raise ValueError(f"That line-up of {players} cannot play {deal.engine.title}.")
        order = secrets.SystemRandom().sample(range(players), players)
        languages = sorted({submission.language for submission in lineup})
        for shift in range(players if rotate else 1):
            entrants = [order[(number - shift) % players] for number in range(players)]
            matches.append((deal.pk, deal.game, languages, entrants, [lineup[each].pk for each in entrants]))
    rows = orjson.dumps([dict(zip(_COLUMNS, match, strict=True)) for match in matches]).decode()
    with connection.cursor() as cursor:
        cursor.execute(
            _INSERT, {"rows": rows, "purpose": purpose, "priority": int(priority), "share": share or purpose}
        )
        return [pk for (pk,) in cursor.fetchall()]


def claimable() -> QuerySet[Match]:
    """The queued matches that a worker with the right game and languages could take now."""
    queued = Match.objects.filter(NOT_HELD, installed(), status=Match.Status.QUEUED)
    return queued.exclude(game__in=paused_games().values("slug"))


def place_in_queue(match: Match) -> int:
    """How many queued matches are ahead of it now. The order changes as shares use worker time."""
    with connection.cursor() as cursor:
        cursor.execute(_PLACE, {"id": match.pk, "games": list(GAMES)})
        row = cursor.fetchone()
    return int(row[0]) if row else 0


def cancel(matches: QuerySet[Match]) -> int:
    """Cancels those that have not ended. The result of one that is running will be ignored."""
    return matches.filter(status__in=Match.OPEN).update(status=Match.Status.CANCELLED, held_until=None)
