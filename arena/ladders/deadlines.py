"""What staff do about a contest's deadline: close early, reopen, or play the finals again.

Each action is added to the ladder's public record. Reopening and replaying keep the standings that they
replace there, and the earlier finals' matches stay on view, voided.
"""

from datetime import UTC, datetime

from django.db import transaction
from django.utils import timezone

from arena.ladders import eligibility, ratings
from arena.ladders.entries import enter_house_bots
from arena.ladders.models import Ladder, Moderation
from arena.ladders.moderation import public_reason
from arena.ladders.standings import whole_standings
from arena.matches.models import Match
from arena.matches.queue import cancel
from arena.refusals import Refused
from arena.submissions.games import require_game

Action, Phase = Moderation.Action, Ladder.Phase


def check_deadline(closes_at: datetime | None) -> None:
    """Refuses a new deadline that has passed, which is nearly always a slip."""
    if closes_at and closes_at <= timezone.now():
        raise Refused(
            "closes_at",
            "That time has passed. Check the date, AM or PM, and the time zone. "
            "To end a contest at once, use Close now on its page.",
        )


@transaction.atomic
def close_now(ladder: Ladder, reason: str = "") -> None:
    """Makes this moment the deadline. The finals follow as usual."""
    ladder.lock()
    if ladder.is_default:
        raise Refused("ladder", f"{ladder} is its game's default ladder, which never closes.")
    if ladder.phase != Phase.OPEN:
        state = "has not opened yet" if ladder.phase == Phase.UPCOMING else "has already closed"
        raise Refused("ladder", f"{ladder} {state}.")
    reason = public_reason(reason, required=False)
    ladder.update(closes_at=timezone.now(), resting=False)
    ladder.moderation.create(action=Action.CLOSE, reason=reason)


@transaction.atomic
def reopen(ladder: Ladder, closes_at: datetime, reason: str) -> None:
    """Takes entries again until a new deadline, with the ratings from before the finals."""
    ladder.lock()
    if ladder.takes_entries:
        raise Refused("ladder", f"{ladder} has not closed. To move its deadline, use its Settings.")
    check_deadline(closes_at)
    _set_finals_aside(ladder, Action.REOPEN, reason)
    ladder.ratings.filter(finals=True).delete()
    ladder.update(closes_at=closes_at, frozen_at=None, finished_at=None, resting=False)
    if problem := eligibility.among_teams(ladder, list(ladder.owners.all())):
        raise Refused("", f"{problem} First mend that on the team's page.")
    ladder.entries.update(chosen_at=None)  # Each entry then follows its bot's current submission again.
    enter_house_bots(ladder)


@transaction.atomic
def replay_finals(ladder: Ladder, reason: str, finals_matches: int | None = None) -> None:
    """Plays the finals again from fresh ratings, with the same submissions and new deals."""
    ladder.lock()
    if not ladder.matches.filter(finals=True, superseded=False, order__isnull=False).exists():
        raise Refused("ladder", f"{ladder} has not played a match of its finals yet.")
    _set_finals_aside(ladder, Action.REPLAY, reason)
    finalists = ladder.ratings.filter(finals=True)
    finalists.filter(submission__owner__is_house=True).delete()  # They are called again if still needed.
    ratings.reset(finalists)
    ladder.update(finals_matches=finals_matches or ladder.finals_matches, finished_at=None, resting=False)


def _set_finals_aside(ladder: Ladder, action: Moderation.Action, reason: str) -> None:
    """Records the action with the standings as they are, and voids the finals so far for good."""
    reason = public_reason(reason)
    require_game(ladder.game)
    ladder.moderation.create(
        action=action,
        reason=reason,
        earlier={
            "phase": ladder.phase.value,
            "closes_at": ladder.closes_at and ladder.closes_at.astimezone(UTC).isoformat(),
            "standings": [row.as_json() for row in whole_standings(ladder)],
        },
    )
    finals = ladder.matches.filter(finals=True, superseded=False)
    cancel(Match.objects.filter(pk__in=finals.filter(order=None).values("pk")))
    finals.filter(voided="").update(voided=f"{action.label}: {reason}")
    finals.update(superseded=True, changes=None)
