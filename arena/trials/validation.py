"""Gives each pending submission a match against `random` house bots, and then its verdict."""

from collections.abc import Callable, Iterable

from django.db import transaction
from django.db.models import Exists, OuterRef

from arena.accounts.users import lock_owner
from arena.intake import LANGUAGES
from arena.matches.games import installed
from arena.matches.models import Match, Seat, SeatLog
from arena.matches.queue import Priority, cancel, queue_deal
from arena.matches.terms import default_terms
from arena.matches.turns import owner_share
from arena.matches.verdicts import cause_of
from arena.matches.workers import languages_lacking
from arena.runner import Clock
from arena.runner.toolchains import TOOLCHAINS
from arena.submissions.house import house_submission
from arena.submissions.models import Submission
from arena.submissions.uploads import conclude
from arena.trials.models import Validation
from engines import GAMES

PURPOSE = "validation"


def validate_submissions(clocks_awaiting: Callable[[Submission], Iterable[Clock]] = lambda _: ()) -> bool:
    """One scheduler pass. Returns whether it did anything.

    `clocks_awaiting` gives the clocks that a submission will play under. Its match gets the highest of each
    limit among those and the default clock, so a bot is not rejected for using what its ladder allows.
    """
    undecided = Validation.objects.filter(concluded=False)
    ended = list(undecided.exclude(match__status__in=Match.OPEN).select_related("submission", "match"))
    for validation in ended:
        _conclude(validation)

    pending = Submission.objects.filter(installed(), status=Submission.Status.PENDING)
    waiting = pending.exclude(Exists(undecided.filter(submission=OuterRef("pk")))).order_by("chosen_at", "pk")
    begun = [submission for submission in waiting if _begin(submission, clocks_awaiting(submission))]
    return bool(ended or begun or _reject_unplayable())


def last_validation(submission: Submission) -> Match | None:
    return Match.objects.filter(validation__submission=submission).order_by("validation").last()


def _reject_unplayable() -> int:
    """Rejects submissions in a language that no worker has, which would otherwise wait for ever."""
    queued = Validation.objects.filter(concluded=False, match__status=Match.Status.QUEUED)
    if not queued.exists():
        return 0
    unplayable = list(
        queued.filter(submission__language__in=languages_lacking()).select_related("submission")
    )
    for validation in unplayable:
        language = validation.submission.language
        with transaction.atomic():
            lock_owner(validation.submission.owner_id)
            cancel(Match.objects.filter(validation=validation))
            Validation.objects.filter(pk=validation.pk).update(concluded=True)
            conclude(
                validation.submission,
                Submission.Status.REJECTED,
                f"{LANGUAGES[language].title} is unavailable on this site. Ask its staff to install "
                f"{TOOLCHAINS[language].install}, then upload the bot again.",
            )
    return len(unplayable)


@transaction.atomic
def _begin(submission: Submission, clocks: Iterable[Clock]) -> bool:
    """Returns False if the game has no house bot yet. Its submission waits, and holds up no other."""
    game = GAMES[submission.game]
    try:
        lineup = [submission] + [house_submission(game.slug, "random")] * (game.usual_players - 1)
    except Submission.DoesNotExist:
        return False
    terms = default_terms(game) | _most_of([Clock(), *clocks])
    (match,) = queue_deal(
        terms, lineup, PURPOSE, Priority.URGENT, rotate=False, share=owner_share(submission.owner_id)
    )
    Validation.objects.create(submission=submission, match=match)
    return True


def _most_of(clocks: list[Clock]) -> dict[str, int]:
    return {name: max(getattr(clock, name) for clock in clocks) for name in clocks[0].as_json()}


@transaction.atomic
def _conclude(validation: Validation) -> None:
    lock_owner(validation.submission.owner_id)
    if not Validation.objects.filter(pk=validation.pk, concluded=False).update(concluded=True):
        return
    seat = Seat.objects.get(match=validation.match, entrant=0)
    log = SeatLog.objects.filter(seat=seat).values_list("text", flat=True).first() or ""
    conclude(validation.submission, *_verdict(validation.match, seat, log), log, seat.build)


def _verdict(match: Match, seat: Seat, log: str) -> tuple[Submission.Status, str]:
    if match.status != Match.Status.FINISHED:
        return Submission.Status.REJECTED, (
            "The site could not play its validation match, through no fault of the bot. "
            "Upload it again, and tell the site's staff if this repeats."
        )
    if seat.fault:
        when = "at start-up" if seat.fault_turn is None else f"at turn {seat.fault_turn}"
        cause = cause_of(seat.fault_message) + (" Its log says more." if log else "")
        return Submission.Status.REJECTED, f"It failed its validation match {when}. {cause}"
    return Submission.Status.READY, "It passed its validation match."
