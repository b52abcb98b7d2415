"""How many bots an owner may have, and how much they may upload. Staff and the house have no quota."""

from django.conf import settings
from django.db.models import Func, IntegerField, QuerySet, Sum
from limits import RateLimitItemPerDay

from arena.accounts.models import User
from arena.accounts.rate_limits import Allowance
from arena.intake.limits import MIB
from arena.refusals import OverQuota
from arena.submissions.models import Bot, Submission
from engines.english import counted


class Size(Func):
    """A column's size in bytes, which Postgres knows without reading its value."""

    function = "octet_length"
    output_field = IntegerField()


def is_exempt(owner: User) -> bool:
    return owner.is_staff or owner.is_house


def has(owner: User) -> str:
    """The start of a sentence about the quota of the reader, or of their team."""
    return f"{owner} has" if owner.is_team else "You have"


def has_room(owner: User, game: str, name: str) -> bool:
    """Whether an upload under this name stays within the owner's limit of active bots."""
    if is_exempt(owner):
        return True
    playing = owner.bots.filter(Bot.active(), game=game)
    return playing.count() < settings.BOTYARD_BOTS_PER_GAME or playing.filter(Bot.called(name)).exists()


def daily_uploads(owner: User) -> Allowance:
    most = settings.BOTYARD_UPLOADS_PER_DAY
    refusal = f"{has(owner)} used up the quota of {counted(most, 'upload')} a day."
    return Allowance(RateLimitItemPerDay(most), f"upload {owner.pk}", refusal)


def storage_limit(owner: User) -> int | None:
    """In bytes, for uploads and logs together. None is no limit."""
    return None if is_exempt(owner) else settings.BOTYARD_STORAGE_MIB * MIB or None


def stored_uploads(owner: User) -> QuerySet[Submission]:
    """Each has its `size`: that of its packed files, even if others share them, and its validation log."""
    stored = owner.submissions.exclude(status=Submission.Status.DELETED)
    return stored.annotate(size=Size("source__archive") + Size("log"))


def upload_bytes(owner: User) -> int:
    return int(stored_uploads(owner).aggregate(total=Sum("size", default=0))["total"])


def require_storage(owner: User, size: int) -> None:
    """Match logs are not counted here, because the oldest are deleted to make room."""
    if (limit := storage_limit(owner)) and (used := upload_bytes(owner)) + size > limit:
        page = f"the Storage page of {owner}" if owner.is_team else "your account's Storage page"
        raise OverQuota(
            "file",
            f"Your uploads take {in_units(used)} of your {in_units(limit)} of storage, and this one needs "
            f"{in_units(size)}. Delete some on {page}, then upload it again.",
        )


def in_units(size: int) -> str:
    """
    >>> [in_units(size) for size in (0, 1, 300_000, 5_500_000, 500 * MIB)]
    ['0 KiB', '1 KiB', '293 KiB', '5.2 MiB', '500 MiB']
    """
    return f"{-(-size // 1024)} KiB" if size < MIB else f"{size / MIB:,.1f}".removesuffix(".0") + " MiB"


def describe(owner: User) -> str:
    if is_exempt(owner):
        return ""
    uploads, limit = daily_uploads(owner), storage_limit(owner)
    storage = f" Your uploads take {in_units(upload_bytes(owner))} of {in_units(limit)}." if limit else ""
    if owner.is_team:
        used = f", and stores {in_units(upload_bytes(owner))} of {in_units(limit)}" if limit else ""
        return f"{owner} has {counted(uploads.left(), 'upload')} left today{used}."
    return (
        f"You may have {counted(settings.BOTYARD_BOTS_PER_GAME, 'bot')} in each game, besides retired ones, "
        f"and make {counted(uploads.rate.amount, 'upload')} a day. You have {uploads.left()} left.{storage}"
    )
