"""How many bots an owner may have, and how often they may upload. Staff and the house have no quota."""

from django.conf import settings
from limits import RateLimitItemPerDay

from arena.accounts.models import User
from arena.accounts.rate_limits import Allowance
from arena.submissions.models import Bot
from engines.english import counted


def is_exempt(owner: User) -> bool:
    return owner.is_staff or owner.is_house


def has_room(owner: User, game: str, name: str) -> bool:
    """Whether an upload under this name stays within the owner's limit of active bots."""
    if is_exempt(owner):
        return True
    playing = owner.bots.filter(game=game, retired=False)
    return playing.count() < settings.BOTYARD_BOTS_PER_GAME or playing.filter(Bot.called(name)).exists()


def daily_uploads(owner: User) -> Allowance:
    most = settings.BOTYARD_UPLOADS_PER_DAY
    refusal = f"You have used up the quota of {counted(most, 'upload')} a day."
    return Allowance(RateLimitItemPerDay(most), f"upload {owner.pk}", refusal)


def describe(owner: User) -> str:
    if is_exempt(owner):
        return ""
    uploads = daily_uploads(owner)
    return (
        f"You may have {counted(settings.BOTYARD_BOTS_PER_GAME, 'bot')} in each game, besides retired ones, "
        f"and make {counted(uploads.rate.amount, 'upload')} a day. You have {uploads.left()} left."
    )
