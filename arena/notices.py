"""What a person must be told about their bots, and their teams', on whatever page they open.

Notices are worked out from what is stored, so one goes away by itself once its cause is mended. Only
dismissals are kept.
"""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import connection
from django.utils import timezone

from arena.accounts.models import Dismissal, User

NEAR = timedelta(days=3)
"""A deadline is near from this long before it."""
RECENT = timedelta(days=30)
"""Something that happened longer ago is not news."""
MOST = 20

# Every page asks this, so it is one statement, written out: the ORM would build it anew for each page.
# `playable` restates which bots `arena.participation` lets play at a deadline, and a test compares the two.
_ASK = """
WITH mine AS (
    SELECT * FROM submissions_bot WHERE owner_id = ANY(%(person)s::bigint || ARRAY(
        SELECT team_id FROM accounts_membership WHERE person_id = %(person)s AND left_at IS NULL))
), uploads AS (
    SELECT upload.id, bot_id, name, version, status, message, chosen_at, NOT retired
        OR (brings_back AND status = 'pending') AS active,
        chosen_at = max(chosen_at) OVER (PARTITION BY bot_id) AS is_latest
    FROM mine JOIN submissions_submission upload ON bot_id = mine.id
), playable AS (
    SELECT bot_id FROM uploads WHERE active AND status IN ('pending', 'ready')
), entries AS (
    SELECT entry.*, name, current_id, NOT mine.retired AS active,
        disqualified = '' AND bot_id IN (SELECT bot_id FROM playable) AS plays
    FROM mine JOIN ladders_entry entry ON bot_id = mine.id
), entrants AS (
    SELECT tournament_id, submission_id IS NOT NULL OR bot_id IN (SELECT bot_id FROM playable) AS plays
    FROM mine JOIN tournaments_entrant ON bot_id = mine.id
), classes AS (
    SELECT schoolclass_id FROM accounts_schoolclass_students WHERE user_id = %(person)s
), notices (kind, identity, at, address, bot, competition, detail) AS (
    SELECT 'rejected', concat(id, ' ', extract(epoch FROM chosen_at)), chosen_at,
        '/submissions/' || id || '/', name || ' v' || version, '', message
    FROM uploads WHERE status = 'rejected' AND is_latest AND chosen_at > %(recent)s

    UNION ALL
    SELECT 'benched', concat(rating.id, ' ', pardoned), entries.chosen_at,
        '/bots/' || bot_id || '/', name, title, benched
    FROM entries JOIN ladders_rating rating ON rating.id = rating_id
    JOIN ladders_ladder ladder ON ladder.id = entries.ladder_id
    WHERE benched <> '' AND submission_id = current_id AND active AND disqualified = '' AND frozen_at IS NULL

    UNION ALL
    SELECT action, ruling.id::text, at, '/ladders/' || slug || '/moderation/', name, title, reason
    FROM (
        SELECT DISTINCT ON (ladder_id, bot_id) ruling.id, ladder_id, action, at, reason, name
        FROM mine JOIN ladders_moderation ruling ON bot_id = mine.id
        ORDER BY ladder_id, bot_id, ruling.id DESC
    ) ruling JOIN ladders_ladder ladder ON ladder.id = ladder_id
    WHERE at > %(recent)s

    UNION ALL
    SELECT action, ruling.id::text, at, '/ladders/' || slug || '/moderation/', name, title, reason
    FROM ladders_moderation ruling JOIN ladders_ladder ladder ON ladder.id = ruling.ladder_id,
    LATERAL (
        SELECT string_agg(name, ', ' ORDER BY name) AS name FROM entries
        WHERE entries.ladder_id = ladder.id AND entered_at < at
            AND (action IN ('close', 'reopen', 'replay') OR entries.bot_id = ANY(played_by))
    ) affected
    WHERE at > %(recent)s AND ruling.bot_id IS NULL AND name IS NOT NULL
        AND NOT (action IN ('close', 'reopen', 'replay') AND EXISTS (
            SELECT FROM ladders_moderation later
            WHERE later.ladder_id = ladder.id AND later.id > ruling.id AND later.action IN ('close', 'reopen')
        ))

    UNION ALL
    SELECT 'left_out', absentee.id::text, started_at,
        '/tournaments/' || tournament.id || '/', mine.name, tournament.name, reason
    FROM mine JOIN tournaments_absentee absentee ON bot_id = mine.id
    JOIN tournaments_tournament tournament ON tournament.id = tournament_id
    WHERE started_at > %(recent)s

    UNION ALL
    SELECT 'withdrawn', withdrawal.id::text, at, address, name, competition, ''
    FROM mine JOIN submissions_withdrawal withdrawal ON bot_id = mine.id WHERE at > %(recent)s

    UNION ALL
    SELECT 'deadline', concat('ladder ', id, ' ', extract(epoch FROM closes_at)), closes_at,
        '/ladders/' || slug || '/', '', title, ''
    FROM ladders_ladder
    WHERE closes_at BETWEEN %(now)s AND %(near)s AND frozen_at IS NULL
        AND id NOT IN (SELECT ladder_id FROM entries WHERE plays)
        AND (kept_to_id IN (TABLE classes) OR id IN (SELECT ladder_id FROM entries)
            OR id IN (SELECT ladder_id FROM ladders_ladder_owners WHERE user_id = %(person)s))

    UNION ALL
    SELECT 'deadline', concat('tournament ', id, ' ', extract(epoch FROM starts_at)), starts_at,
        '/tournaments/' || id || '/', '', name, ''
    FROM tournaments_tournament
    WHERE status = 'scheduled' AND starts_at BETWEEN %(now)s AND %(near)s
        AND id NOT IN (SELECT tournament_id FROM entrants WHERE plays)
        AND NOT (entry = 'top' AND ladder_id IN (SELECT ladder_id FROM entries WHERE plays))
        AND (kept_to_id IN (TABLE classes) OR id IN (SELECT tournament_id FROM entrants))
)
SELECT kind || ' ' || identity, kind, at, address, bot, competition, detail FROM notices
WHERE kind || ' ' || identity NOT IN (SELECT key FROM accounts_dismissal WHERE person_id = %(person)s)
ORDER BY CASE WHEN kind = 'deadline' THEN at END, at DESC, identity LIMIT %(most)s
"""

_HEADLINES = {
    "rejected": "{bot} was rejected",
    "benched": "{bot} is benched on {competition}",
    "disqualify": "Staff disqualified {bot} from {competition}",
    "reinstate": "Staff reinstated {bot} on {competition}",
    "unbench": "Staff took {bot} off the bench on {competition}",
    "void": "Staff voided matches of {bot} on {competition}",
    "restore": "Staff restored matches of {bot} on {competition}",
    "close": "Staff closed {competition} early",
    "reopen": "Staff reopened {competition}",
    "replay": "Staff had the finals of {competition} played again",
    "left_out": "{bot} was left out of {competition}",
    "withdrawn": "Staff withdrew {bot} from {competition}",
    "deadline": "You have no bot that will play in {competition}",
}


class Notice(NamedTuple):
    key: str
    """It names one occurrence. A new rejection, or a new deadline, has a new key."""
    kind: str
    at: datetime
    """For a deadline, when that is."""
    address: str
    """The page that says more."""
    bot: str
    competition: str
    detail: str

    @property
    def headline(self) -> str:
        return _HEADLINES[self.kind].format(bot=self.bot, competition=self.competition)

    @property
    def is_bad_news(self) -> bool:
        return self.kind in ("rejected", "benched", "disqualify", "left_out", "withdrawn", "deadline")


def notices_for(person: User) -> list[Notice]:
    """Those that they have not dismissed: the nearest deadlines, and then the newest. It takes one query."""
    now = timezone.now()
    with connection.cursor() as cursor:
        cursor.execute(
            _ASK, {"person": person.pk, "now": now, "near": now + NEAR, "recent": now - RECENT, "most": MOST}
        )
        return list(map(Notice._make, cursor.fetchall()))


def dismiss(person: User, keys: Collection[str]) -> None:
    """For this person alone, and not their team. A key that is not of a notice of theirs is ignored."""
    shown = [Dismissal(person=person, key=notice.key) for notice in notices_for(person) if notice.key in keys]
    Dismissal.objects.bulk_create(shown, ignore_conflicts=True)
