"""Unrated matches that an author asks for, against opponents of their choice."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F, Prefetch, Q, QuerySet
from limits import RateLimitItemPerDay

from arena.accounts.models import User
from arena.accounts.rate_limits import Allowance, spend
from arena.accounts.users import lock_owner
from arena.matches.models import Match
from arena.matches.queue import Priority, cancel, queue_deal
from arena.matches.records import summary_of, with_seats
from arena.matches.terms import default_terms
from arena.matches.turns import owner_share
from arena.refusals import Refused
from arena.runner.record import win_shares
from arena.submissions.games import require_game
from arena.submissions.models import Bot, Submission
from arena.submissions.queries import find_submissions, given
from arena.submissions.quotas import has, is_exempt
from arena.trials.models import Challenge
from engines import GAMES
from engines.english import counted

PURPOSE = "challenge"
MOST_DEALS = 5
MOST_OFFERED = 100
"""The form lists this many of the asker's submissions, and this many of the best on the ladder."""


@transaction.atomic
def challenge(asker: User, submission_id: int, opponent_ids: Sequence[int], deals: int = 1) -> Challenge:
    """Queues each deal once from every seat, on the game's default terms. An opponent may be repeated."""
    if not 1 <= deals <= MOST_DEALS:
        raise Refused("deals", f"Ask for 1 to {MOST_DEALS} deals, not {deals}.")
    lineup = _lineup(asker, submission_id, opponent_ids)
    made = Challenge(asker=asker, submission=lineup[0])
    if not is_exempt(asker):
        spend(_daily(made.owner))  # Inside the transaction, so that only a challenge that is queued counts.
    terms = default_terms(GAMES[lineup[0].game])
    made.save()
    for _ in range(deals):
        made.deals.add(
            queue_deal(terms, lineup, PURPOSE, Priority.AWAITED, share=owner_share(made.owner.pk))[0].deal
        )
    return made


@transaction.atomic
def cancel_challenge(challenge: Challenge) -> int:
    """Cancels its matches that have not ended, and returns how many. Finished matches keep their results."""
    lock_owner(challenge.owner.pk)
    return cancel(Match.objects.filter(deal__in=list(challenge.deals.values_list("pk", flat=True))))


def cancel_challenges_of_retired_bots() -> bool:
    """One scheduler pass. Returns whether it cancelled anything."""
    unplayed = Match.objects.filter(status__in=Match.OPEN, priority=Priority.AWAITED)
    retired = Challenge.objects.filter(deals__in=unplayed.values("deal"), submission__bot__retired=True)
    return sum(map(cancel_challenge, retired.distinct())) > 0


def was_cancelled(matches: Sequence[Match]) -> bool:
    return any(match.status == Match.Status.CANCELLED for match in matches)


def challenges_left(owner: User) -> int | None:
    """Returns None for an owner who has no quota."""
    return None if is_exempt(owner) else _daily(owner).left()


def _daily(owner: User) -> Allowance:
    most = settings.BOTYARD_CHALLENGES_PER_DAY
    refusal = f"{has(owner)} used up the quota of {counted(most, 'challenge')} a day."
    return Allowance(RateLimitItemPerDay(most), f"challenge {owner.pk}", refusal)


def _lineup(asker: User, submission_id: int, opponent_ids: Sequence[int]) -> list[Submission]:
    found = find_submissions().in_bulk([submission_id, *opponent_ids])
    own = found.get(submission_id)
    if own is None or not asker.may_manage(own.owner_id):
        raise Refused("submission", f"You have no submission {submission_id}.")
    _check_can_play("submission", own)

    game = require_game(own.game)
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


def own_submissions(asker: User, game: str) -> list[Submission]:
    """Those of the asker and their teams that can play, the last chosen first."""
    return list(_playable(game).filter(owner__in=asker.owner_ids).order_by("-chosen_at")[:MOST_OFFERED])


def opponents_offered(asker: User, bot: Bot, best: QuerySet[Any]) -> list[Submission]:
    """The current submissions of this bot, the house bots and the `best` ratings, less the asker's own."""
    current = _playable(bot.game).filter(bot__current=F("pk")).exclude(owner__in=asker.owner_ids)
    wanted = Q(pk__in=best.values("submission")) | Q(owner__is_house=True) | Q(bot=bot)
    return list(current.filter(wanted).order_by("bot__name", "pk"))


def _playable(game: str) -> QuerySet[Submission]:
    return find_submissions(game, status=Submission.Status.READY).filter(bot__retired=False)


def challenge_of(match: Match) -> Challenge | None:
    return Challenge.objects.filter(deals=match.deal_id).first() if match.purpose == PURPOSE else None


def challenges_by(owner: User, game: str | None = None) -> QuerySet[Challenge]:
    """Those that a person asked for, or that a team's bots made."""
    whose = Q(submission__owner=owner) if owner.is_team else Q(asker=owner)
    challenges = Challenge.objects.filter(whose, given(submission__game=game)).select_related(
        "submission__bot"
    )
    return challenges.defer("submission__log").order_by("-pk")


@dataclass
class Showing:
    """The results of one place in the line-up. A shared first place splits the win."""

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
    return challenges.select_related("asker", "submission__owner").prefetch_related(matches)


def matches_of(challenge: Challenge) -> list[Match]:
    return sorted(
        (match for deal in challenge.deals.all() for match in deal.matches.all()), key=lambda m: m.pk
    )


def showings(matches: Sequence[Match]) -> list[Showing]:
    """Gives the challenger's results, then each opponent's in the order given."""
    seats = sorted(matches[0].seats.all(), key=lambda seat: seat.entrant)
    lineup = [Showing(seat.submission) for seat in seats if seat.submission]
    for match in matches:
        if match.status == Match.Status.FINISHED:
            for seat, share in zip(match.seats.all(), win_shares(summary_of(match)), strict=True):
                showing = lineup[seat.entrant]
                showing.matches += 1
                showing.wins += share
                showing.faults += bool(seat.fault)
                showing.ranks += seat.rank or 0
                showing.scores += seat.score or 0
    return lineup
