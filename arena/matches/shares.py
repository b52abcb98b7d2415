"""The scheduler's accounts of worker time. Workers only add stints, so they never wait for a share's lock.

A share's lead is how much more time it has used than the waiting share that has used least. So time that
nobody else wanted does not count against it, and being idle earns it no credit.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping

from django.db import transaction
from django.db.models.functions import Now

from arena.matches.backlog import Backlog
from arena.matches.models import Share, Stint
from arena.matches.queue import claimable
from arena.matches.turns import ALL_OWNERS, NEWCOMER_AFTER, Priority

MOST_OWED_SECONDS = 60
"""The most time that owners are owed for waiting behind ladders and tournaments."""


def leads(used: Mapping[str, float], waiting: Collection[str]) -> dict[str, float]:
    """How far each share of one side is ahead of the waiting share that has used least."""
    least = min((used.get(name, 0) for name in waiting), default=0)
    return {name: max(seconds - least, 0) for name, seconds in used.items()}


def settle_shares() -> None:
    """One scheduler pass, which moves the stints that have ended into their shares."""
    stints = list(Stint.objects.annotate(now=Now()))
    ended = [stint.pk for stint in stints if stint.until <= stint.now]
    if not ended:
        return
    now, waiting = stints[0].now, _waiting_by_side()
    shares = Share.objects.in_bulk()
    owners = shares.setdefault(ALL_OWNERS, Share(ALL_OWNERS, routine=False, used_at=now))

    # Stints in progress count towards the leads. They are taken off again below, since their rows remain.
    in_progress: dict[str, float] = defaultdict(float)
    for stint in stints:
        seconds = (min(stint.until, now) - stint.started_at).total_seconds()
        share = shares.setdefault(stint.share, Share(stint.share, routine=stint.routine))
        share.used_at = now
        for account, amount in ((share, seconds), (owners, -seconds if stint.routine else seconds)):
            account.lead += amount
            in_progress[account.name] += amount if stint.until > now else 0

    most_owed = MOST_OWED_SECONDS if waiting[False] else 0
    owners.lead = max(owners.lead, -most_owed) if waiting[True] else 0
    for routine, names in waiting.items():
        side = [share for share in shares.values() if share.routine == routine and share is not owners]
        for name, lead in leads({share.name: share.lead for share in side}, names).items():
            shares[name].lead = lead
    for name, seconds in in_progress.items():
        shares[name].lead -= seconds

    kept = {ALL_OWNERS, *waiting[True], *waiting[False]}
    idle = {name for name, share in shares.items() if share.used_at < now - NEWCOMER_AFTER} - kept
    with transaction.atomic():
        Stint.objects.filter(pk__in=ended).delete()
        Share.objects.filter(pk__in=idle).delete()
        Share.objects.bulk_create(
            [share for name, share in shares.items() if name not in idle],
            update_conflicts=True,
            unique_fields=["name"],
            update_fields=["lead", "used_at"],
        )


def _waiting_by_side() -> dict[bool, set[str]]:
    """The shares with a match that a worker could take now. Ladders and tournaments are under True."""
    waiting: dict[bool, set[str]] = {True: set(), False: set()}
    backlog = Backlog()
    for share, priority, languages in claimable().values_list("share", "priority", "languages").distinct():
        if backlog.playable(languages):
            waiting[priority == Priority.ROUTINE].add(share)
    return waiting
