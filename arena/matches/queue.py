"""Putting matches in the queue, and taking them out unplayed."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from arena.matches.games import installed, paused_games
from arena.matches.models import Deal, Match, Seat
from arena.matches.turns import MATCHES, ORDER, UNSETTLED
from arena.matches.turns import Priority as Priority
from arena.submissions.models import Submission
from engines import GAMES

NOT_HELD = Q(held_until=None) | Q(held_until__lte=Now())

_PLACE = f"""
WITH {UNSETTLED}, queue AS (
    SELECT match.id, row_number() OVER (ORDER BY {ORDER}) - 1 AS ahead
    FROM {MATCHES} WHERE status = 'queued' AND game = ANY(%(games)s)
)
SELECT ahead FROM queue WHERE id = %(id)s
"""


@transaction.atomic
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
    deal = Deal.objects.create(seed=secrets.token_hex(16), **terms)
    players = len(lineup)
    if players not in deal.engine.players or any(entry.game != deal.game for entry in lineup):
        raise ValueError(f"That line-up of {players} cannot play {deal.engine.title}.")
    order = secrets.SystemRandom().sample(range(players), players)
    languages = sorted({submission.language for submission in lineup})
    matches = Match.objects.bulk_create(
        Match(
            deal=deal,
            game=deal.game,
            purpose=purpose,
            priority=priority,
            share=share or purpose,
            languages=languages,
        )
        for _ in range(players if rotate else 1)
    )
    Seat.objects.bulk_create(
        Seat(match=match, number=(place + shift) % players, entrant=entrant, submission=lineup[entrant])
        for shift, match in enumerate(matches)
        for place, entrant in enumerate(order)
    )
    return matches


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
