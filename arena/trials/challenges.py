"""Unrated matches that an author asks for, against opponents of their choice."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.conf import settings
from django.db import transaction
from django.db.models import Prefetch, QuerySet
from limits import RateLimitItemPerDay

from arena.accounts.models import User
from arena.accounts.rate_limits import Allowance, Throttled, spend
from arena.matches.models import Match
from arena.matches.queue import Priority, queue_deal
from arena.matches.records import summary_of, with_seats
from arena.matches.terms import default_terms
from arena.refusals import OverQuota, Refused
from arena.runner.record import win_shares
from arena.submissions.models import Submission
from arena.submissions.quotas import is_exempt
from arena.trials.models import Challenge
from engines import GAMES
from engines.english import counted

PURPOSE = "challenge"
MOST_DEALS = 5


@transaction.atomic
def challenge(asker: User, submission_id: int, opponent_ids: Sequence[int], deals: int = 1) -> Challenge:
    """Queues each deal once from every seat, on the game's default terms. An opponent may be repeated."""
    if not 1 <= deals <= MOST_DEALS:
        raise Refused("deals", f"Ask for 1 to {MOST_DEALS} deals, not {deals}.")
    lineup = _lineup(asker, submission_id, opponent_ids)
    _spend_one(asker)
    terms = default_terms(GAMES[lineup[0].game])
    made = Challenge.objects.create(asker=asker, submission=lineup[0])
    for _ in range(deals):
        made.deals.add(queue_deal(terms, lineup, PURPOSE, Priority.AWAITED)[0].deal)
    return made


def challenges_left(asker: User) -> int | None:
    """None for those who have no quota."""
    return None if is_exempt(asker) else _daily(asker).left()


def _daily(asker: User) -> Allowance:
    most = settings.BOTYARD_CHALLENGES_PER_DAY
    refusal = f"You have used up the quota of {counted(most, 'challenge')} a day."
    return Allowance(RateLimitItemPerDay(most), f"challenge {asker.pk}", refusal)


def _spend_one(asker: User) -> None:
    """Inside the challenge's transaction, so that only one that is queued counts."""
    try:
        if not is_exempt(asker):
            spend(_daily(asker))
    except Throttled as refusal:
        raise OverQuota("quota", str(refusal), refusal.seconds) from refusal


def _lineup(asker: User, submission_id: int, opponent_ids: Sequence[int]) -> list[Submission]:
    found = Submission.objects.select_related("bot").defer("log").in_bulk([submission_id, *opponent_ids])
    own = found.get(submission_id)
    if own is None or not asker.may_manage(own.owner_id) or own.game not in GAMES:
        raise Refused("submission", f"You have no submission {submission_id}.")
    _check_can_play("submission", own)

    game = GAMES[own.game]
    if len(opponent_ids) + 1 not in game.players:
        least, most = game.players[0] - 1, game.players[-1] - 1
        raise Refused(
            "opponents", f"{game.title} takes {least} to {most} opponents, not {len(opponent_ids)}."
        )
    for pk in opponent_ids:
        if (opponent := found.get(pk)) is None or opponent.game != own.game:
            raise Refused("opponents", f"There is no submission {pk} for {game.title}.")
        _check_can_play("opponents", opponent)
        if opponent.bot.current_id != pk and not asker.may_manage(opponent.owner_id):
            raise Refused("opponents", f"{opponent} no longer plays. Choose {opponent.bot.current}.")
    return [own, *(found[pk] for pk in opponent_ids)]


def _check_can_play(field: str, submission: Submission) -> None:
    if submission.status != Submission.Status.READY:
        raise Refused(field, f"{submission} is {submission.status}. Only a ready submission can play.")
    if submission.bot.retired:
        raise Refused(field, f"{submission.bot} is retired, so it plays no matches.")


@dataclass
class Showing:
    """How one place in the line-up has fared. A shared first place splits the win."""

    submission: Submission
    matches: int = 0
    wins: float = 0
    faults: int = 0
    ranks: int = 0
    scores: int = 0

    @property
    def win_share(self) -> float | None:
        return self.wins / self.matches if self.matches else None

    @property
    def mean_rank(self) -> float | None:
        return self.ranks / self.matches if self.matches else None

    @property
    def mean_score(self) -> float | None:
        return self.scores / self.matches if self.matches else None


def with_matches(challenges: QuerySet[Challenge]) -> QuerySet[Challenge]:
    """Fetches all that `matches_of` and `showings` read."""
    matches = Prefetch("deals__matches", with_seats(Match.objects.all()))
    return challenges.select_related("asker").prefetch_related(matches)


def matches_of(challenge: Challenge) -> list[Match]:
    return sorted(
        (match for deal in challenge.deals.all() for match in deal.matches.all()), key=lambda m: m.pk
    )


def showings(matches: Sequence[Match]) -> list[Showing]:
    """The challenger's, then each opponent's in the order given."""
    table = [Showing(seat.submission) for seat in sorted(matches[0].seats.all(), key=lambda s: s.entrant)]
    for match in matches:
        if match.status == Match.Status.FINISHED:
            for seat, share in zip(match.seats.all(), win_shares(summary_of(match)), strict=True):
                showing = table[seat.entrant]
                showing.matches += 1
                showing.wins += share
                showing.faults += bool(seat.fault)
                showing.ranks += seat.rank or 0
                showing.scores += seat.score or 0
    return table
