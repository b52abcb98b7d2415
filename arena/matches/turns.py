"""The order in which queued matches are played, as SQL that claiming and `place_in_queue` share.

`shares.py` keeps the accounts that it reads. docs/running-a-site.md states the rule for users.
"""

from datetime import timedelta
from enum import IntEnum

NEWCOMER_AFTER = timedelta(minutes=10)
"""An owner who has used no worker for this long is a newcomer again."""

ALL_OWNERS = "all owners"
"""The share that records how far owners together are ahead of ladders and tournaments together."""


class Priority(IntEnum):
    """Validations are URGENT and challenges AWAITED. Ladders and tournaments queue at ROUTINE."""

    URGENT = 0
    AWAITED = 1
    ROUTINE = 2


def owner_share(owner_id: int) -> str:
    return f"owner {owner_id}"


# Time that the scheduler has not added to the shares yet, which includes time in progress.
UNSETTLED = f"""
stints AS (
    SELECT share, routine, until > statement_timestamp() AS running,
        date_part('epoch', least(until, statement_timestamp()) - started_at) AS seconds
    FROM matches_stint
), unsettled AS (
    SELECT share, sum(seconds) AS seconds FROM stints GROUP BY share
), owners AS MATERIALIZED (
    SELECT coalesce(sum(CASE WHEN routine THEN -seconds ELSE seconds END), 0)
            + coalesce((SELECT lead FROM matches_share WHERE name = '{ALL_OWNERS}'), 0) <= 0
        AND count(*) FILTER (WHERE running AND NOT routine) <= count(*) FILTER (WHERE running AND routine)
        AS have_the_turn
    FROM stints
)"""

# A lane is the queued matches of one share and one priority. Only lanes are sorted, since they are few.
LANES = f"""
SELECT lane.share, lane.priority, row_number() OVER (ORDER BY
    -- A newcomer's validation goes first.
    (priority = {Priority.URGENT} AND unsettled.share IS NULL AND coalesce(
        settled.used_at < statement_timestamp() - interval '{NEWCOMER_AFTER.total_seconds()} seconds', true
    )) DESC,
    -- Then comes the side whose turn it is, and on that side the share that has used the least time.
    (priority < {Priority.ROUTINE}) = (SELECT have_the_turn FROM owners) DESC,
    coalesce(settled.lead, 0) + coalesce(unsettled.seconds, 0),
    settled.used_at NULLS FIRST,
    priority,
    oldest
) AS place
FROM (
    SELECT share, priority, min(id) AS oldest
    FROM matches_match WHERE status = 'queued' GROUP BY share, priority
) lane
LEFT JOIN matches_share settled ON settled.name = lane.share
LEFT JOIN unsettled ON unsettled.share = lane.share
ORDER BY place"""

IN_LANE = "match.status = 'queued' AND match.share = lane.share AND match.priority = lane.priority"

# Validations go newest first, and other matches oldest first. The index `match_in_lane` has this order.
PLACE_IN_LANE = f"CASE WHEN match.priority = {Priority.URGENT} THEN match.id * -1 ELSE match.id END"
