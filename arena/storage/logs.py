"""An owner's match logs: how much room they take, and deleting them."""

from django.db import transaction
from django.db.models import QuerySet, Sum, Window

from arena.accounts.models import User
from arena.matches.models import SeatLog
from arena.submissions.quotas import Size

BATCH = 1000


def log_bytes(owner: User) -> int:
    return int(_logs_of(owner).aggregate(total=Sum(Size("text"), default=0))["total"])


def delete_logs(owner: User, keep: int = 0) -> None:
    """Deletes all but the newest `keep` bytes. Each log's row stays, empty, to show that there was one."""
    totals = _logs_of(owner).annotate(total=Window(Sum(Size("text")), order_by="-pk"))
    unwanted = [pk for pk, _ in totals.filter(total__gt=keep).values_list("pk", "total")]
    for start in range(0, len(unwanted), BATCH):
        with transaction.atomic():
            # A log that is locked is being deleted already, and waiting for it could deadlock.
            batch = SeatLog.objects.filter(pk__in=unwanted[start : start + BATCH])
            free = list(batch.select_for_update(no_key=True, skip_locked=True).values_list("pk", flat=True))
            SeatLog.objects.filter(pk__in=free).update(text="")


def _logs_of(owner: User) -> QuerySet[SeatLog]:
    return SeatLog.objects.alias(size=Size("text")).filter(seat__submission__owner=owner, size__gt=0)
