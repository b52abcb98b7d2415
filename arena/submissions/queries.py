"""The bots and submissions that pages and the API read."""

from collections.abc import Collection

from django.db.models import OuterRef, Q, QuerySet, Subquery

from arena.accounts.models import User
from arena.submissions.models import Bot, Submission


def given(**conditions: object) -> Q:
    """A filter made of the conditions that are not None."""
    return Q(**{name: value for name, value in conditions.items() if value is not None})


def find_bots(game: str | None = None, owner: str | None = None, name: str | None = None) -> QuerySet[Bot]:
    """Each comes with its owner and its current submission. Names match whole, in any letter case."""
    bots = Bot.objects.filter(given(game=game, owner__username__iexact=owner, name__iexact=name))
    return bots.select_related("owner", "current").defer("current__log")


def find_submissions(
    game: str | None = None, owner: str | None = None, bot: int | None = None, status: str | None = None
) -> QuerySet[Submission]:
    """The newest come first, each with its bot, owner and sender. A log is fetched only if it is read."""
    found = Submission.objects.filter(given(game=game, owner__username__iexact=owner, bot=bot, status=status))
    return found.select_related("bot", "owner", "sent_by").defer("log").order_by("-pk")


def bots_of(owner_ids: Collection[int]) -> QuerySet[Bot]:
    """Each has `newest`, the status of its last upload. Retired bots come last."""
    newest = Submission.objects.filter(bot=OuterRef("pk")).order_by("-version").values("status")[:1]
    return (
        find_bots()
        .filter(owner__in=owner_ids)
        .annotate(newest=Subquery(newest))
        .order_by("retired", "game", "name")
    )


def bots_run_by(person: User) -> QuerySet[Bot]:
    """The person's own and their teams', each with its owner."""
    return Bot.objects.filter(owner__in=person.owner_ids).select_related("owner")


def bot_names(person: User) -> list[str]:
    return list(bots_run_by(person).order_by("name").values_list("name", flat=True).distinct())


def playing_bots(game: str) -> QuerySet[Bot]:
    """Those that have a ready submission and are not retired, with the house bots last."""
    bots = find_bots(game).filter(retired=False, current__isnull=False)
    return bots.order_by("owner__is_house", "owner__username", "name")
