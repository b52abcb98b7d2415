"""Keeps a ladder's short backlog of matches topped up. Callers hold the ladder's lock."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta
from itertools import islice
from random import Random

from django.db.models.functions import Now

from arena.accounts.teams import member_ids
from arena.ladders.models import Entry, Ladder, LadderMatch
from arena.matches.backlog import Backlog
from arena.matches.models import Match, Seat
from arena.matches.queue import queue_deals
from arena.stats.matchmaker import Contestant, finals_lineups, ladder_lineups
from arena.stats.rater import Skill
from arena.submissions.models import Submission

FAILED_DEALS_TO_SIT_OUT = 2


def top_up(ladder: Ladder, just_ended: int) -> bool:
    """Queues deals as needed. Returns False once the ladder has no match left to play or to wait for."""
    backlog = Backlog()
    unrated = ladder.matches.filter(order=None).exclude(match__status=Match.Status.FAILED)
    waiting = dict(unrated.values_list("pk", "match__languages"))
    if not (deals := backlog.deals_wanted(ladder.seats, just_ended, waiting.values())):
        return True

    field, languages = _field(ladder, waiting)
    failing = _failing(ladder)
    present = [
        bot
        for bot in field
        if bot.id not in failing and (ladder.frozen_at or backlog.playable([languages[bot.id]]))
    ]
    lineups = list(islice(_lineups(ladder, present), deals))
    if lineups:
        _queue(ladder, lineups)
    absent = [bot for bot in set(field) - set(present) if ladder.frozen_at or not ladder.rest.settles(bot)]
    return bool(lineups or waiting or absent)


def _failing(ladder: Ladder) -> set[int]:
    """Finds submissions whose matches keep failing on the host, as when one no longer builds.

    They are left out for an hour. Otherwise, having no finished matches, they would always be seated first. A
    failed match is blamed on the submission with the most failures, so its opponents play on.
    """
    lately = Match.objects.filter(status=Match.Status.FAILED, queued_at__gt=Now() - timedelta(hours=1))
    failed = list(lately.filter(on_ladder__ladder=ladder).values_list("pk", flat=True))
    seats = set(Seat.objects.filter(match__in=failed).values_list("match", "submission"))
    failing = set()
    while seats:
        ((worst, count),) = Counter(submission for _, submission in sorted(seats)).most_common(1)
        if count < FAILED_DEALS_TO_SIT_OUT * ladder.seats:
            break
        failing.add(worst)
        explained = {match for match, submission in seats if submission == worst}
        seats = {seat for seat in seats if seat[0] not in explained}
    return failing


def _field(ladder: Ladder, waiting: Collection[int]) -> tuple[list[Contestant], dict[int, str]]:
    """The submissions that can be seated, and their languages."""
    seats = set(Seat.objects.filter(match__in=list(waiting)).values_list("match", "submission"))
    booked = Counter(submission for _, submission in seats)
    rows = ladder.entries.filter(Entry.PLAYABLE, rating__benched="").values_list(
        *("rating__submission", "rating__submission__language", "bot__owner", "bot__owner__is_house"),
        *("rating__mu", "rating__sigma", "rating__matches", "rating__cpu_ms", "bot__owner__is_team"),
    )
    # The finals keep each team as it was at the deadline.
    members = member_ids([row[2] for row in rows if row[-1]], ladder.closes_at)
    field, languages = [], {}
    for pk, language, owner, is_house, mu, sigma, matches, cpu_ms, _ in rows:
        seconds = cpu_ms / 1000 / (matches or 1)
        skill, people = Skill(mu, sigma), frozenset(members[owner])
        field.append(
            Contestant(pk, None if is_house else owner, skill, matches + booked[pk], seconds, people)
        )
        languages[pk] = language
    return field, languages


def _lineups(ladder: Ladder, field: Sequence[Contestant]) -> Iterator[list[int]]:
    if ladder.frozen_at:
        return finals_lineups(field, ladder.seats, ladder.finals_matches, Random())
    return ladder_lineups(field, ladder.seats, ladder.rest, Random())


def _queue(ladder: Ladder, lineups: Sequence[Sequence[int]]) -> None:
    finals = ladder.frozen_at is not None
    submissions = Submission.objects.only("game", "language").in_bulk({pk for pks in lineups for pk in pks})
    seated = [[submissions[pk] for pk in lineup] for lineup in lineups]
    queued = queue_deals(ladder.terms(), seated, "finals" if finals else "ladder", share=ladder.share)
    LadderMatch.objects.bulk_create(LadderMatch(match_id=pk, ladder=ladder, finals=finals) for pk in queued)
