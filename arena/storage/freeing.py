"""Deleting an owner's uploads. They leave the quota at once, and the `sweeper` erases their files later."""

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now

from arena.accounts.models import User
from arena.accounts.users import lock_owner
from arena.ladders.models import Entry
from arena.refusals import Refused
from arena.submissions.models import Submission
from arena.submissions.quotas import stored_uploads
from arena.submissions.uploads import mark_deleted
from arena.tournaments.models import Entrant, Tournament

NOT_OVER = (Tournament.Status.SCHEDULED, *Tournament.UNDER_WAY)


def reasons_to_keep(owner: User) -> dict[int, str]:
    """Why each of the owner's submissions that cannot be deleted is needed, by its id."""
    own = owner.submissions.all()
    if owner.is_house:
        return dict.fromkeys(own.values_list("pk", flat=True), "It is a house bot's.")
    entries = Entry.objects.filter(bot__owner=owner)
    entrants = Entrant.objects.filter(bot__owner=owner, tournament__status__in=NOT_OVER, withdrawn=False)
    # From a deadline until the field is fixed, any upload of an entered bot may be the one that plays.
    closing = entries.filter(ladder__closes_at__lte=Now(), ladder__frozen_at=None)
    starting = entrants.filter(submission=None, tournament__starts_at__lte=Now())
    # An entry on a ladder that is still open follows its bot, so only the bot's own choice matters there.
    closed = entries.filter(ladder__frozen_at__isnull=False)
    needed = [
        (closing.values_list("bot__submissions", "ladder__title"), "{} has yet to choose its finalists."),
        (starting.values_list("bot__submissions", "tournament__name"), "{} is about to start."),
        (closed.values_list("rating__submission", "ladder__title"), "It is a finalist of {}."),
        (entrants.values_list("submission", "tournament__name"), "It is entered in {}."),
        (
            own.filter(bot__current=F("pk"), bot__retired=False).values_list("pk", "bot__name"),
            "It is playing. Retire {} to delete it.",
        ),
        (
            own.filter(status=Submission.Status.PENDING).values_list("pk", "bot__name"),
            "It is being validated.",
        ),
    ]
    return {pk: reason.format(name) for rows, reason in needed for pk, name in rows}


@transaction.atomic
def delete_upload(submission: Submission) -> None:
    """Its ratings and matches stay. Deleting twice is harmless."""
    lock_owner(submission.owner_id)
    if reason := reasons_to_keep(submission.owner).get(submission.pk):
        raise Refused("submission", f"{submission} cannot be deleted. {reason}")
    mark_deleted(submission)


@transaction.atomic
def delete_unused_uploads(owner: User) -> None:
    lock_owner(owner.pk)
    for submission in (
        stored_uploads(owner).exclude(pk__in=[*filter(None, reasons_to_keep(owner))]).defer("log")
    ):
        mark_deleted(submission)
