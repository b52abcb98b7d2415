"""The ladders, entries and ratings that pages read."""

from collections.abc import Iterable

from django.db.models import Count, Exists, F, OuterRef, QuerySet
from django.db.models.functions import Lower

from arena.accounts.models import User
from arena.ladders.models import Entry, Ladder, Moderation, Rating
from arena.matches.games import installed
from arena.submissions.models import Bot
from arena.submissions.queries import bots_run_by


def listed_ladders() -> QuerySet[Ladder]:
    """Running ladders come first, by deadline."""
    order = (F("finished_at").desc(nulls_first=True), F("closes_at").asc(nulls_last=True), "pk")
    return Ladder.objects.order_by(*order)


def running_ladders() -> QuerySet[Ladder]:
    return listed_ladders().filter(installed(), finished_at=None)


def default_ladders() -> dict[str, Ladder]:
    """Each game's default ladder, by the game's slug."""
    return {ladder.game: ladder for ladder in Ladder.objects.filter(is_default=True)}


def ladders_for(game: str) -> QuerySet[Ladder]:
    return Ladder.objects.filter(game=game).order_by("pk")


def ranked_counts(ladders: Iterable[Ladder]) -> dict[int, int]:
    """How many bots each ladder ranks, by the ladder's id."""
    ranked = Entry.objects.filter(Entry.RANKED, ladder__in=list(ladders))
    return dict(ranked.values_list("ladder").annotate(Count("pk")))


def disqualified_from(ladder: Ladder) -> QuerySet[Entry]:
    return ladder.entries.exclude(disqualified="").select_related("bot__owner").order_by("pk")


def moderation_of(ladder: Ladder) -> QuerySet[Moderation]:
    """What staff did to the ladder, the newest first, without any earlier standings."""
    return ladder.moderation.select_related("bot__owner").defer("earlier").order_by("-pk")


def latest_moderation(ladder: Ladder, count: int) -> QuerySet[Moderation]:
    """For the ladder's page. A disqualification that was lifted is left to the whole record."""
    lifted = ladder.moderation.filter(
        action=Moderation.Action.REINSTATE, bot=OuterRef("bot"), pk__gt=OuterRef("pk")
    )
    return moderation_of(ladder).exclude(Exists(lifted), action=Moderation.Action.DISQUALIFY)[:count]


def rated_bots(ladder: Ladder) -> QuerySet[Bot]:
    """Every bot that may have played on the ladder, even if it has since left."""
    bots = Bot.objects.filter(pk__in=ladder.ratings.values("submission__bot"))
    return bots.select_related("owner").order_by(Lower("name"), "pk")


def entered_bots(ladder: Ladder) -> QuerySet[Bot]:
    """Ranked or not, by owner, with the house bots last."""
    bots = Bot.objects.filter(entries__ladder=ladder).select_related("owner")
    return bots.order_by("owner__is_house", "owner__username", "name")


def own_bots(ladder: Ladder, person: User) -> tuple[QuerySet[Bot], QuerySet[Bot]]:
    """The bots of the person and their teams that are on the ladder, and those that could be entered."""
    own = bots_run_by(person).filter(game=ladder.game)
    spare = own.exclude(entries__ladder=ladder).filter(retired=False)
    entered = own.filter(entries__ladder=ladder)
    return entered.order_by("name"), spare.order_by(F("current").desc(nulls_last=True))


def default_ratings(submissions: Iterable[int]) -> dict[int, Rating]:
    """Each submission's rating on its game's default ladder, if it has one, in order of submission id."""
    ratings = Rating.objects.filter(submission__in=list(submissions), ladder__is_default=True)
    ratings = ratings.select_related("ladder", "submission").defer("submission__log").order_by("submission")
    return {rating.submission_id: rating for rating in ratings}


def best_rated(game: str, count: int) -> QuerySet[Rating]:
    """The highest ratings of current submissions on the game's default ladder."""
    ratings = Rating.objects.filter(
        ladder__game=game, ladder__is_default=True, submission__bot__current=F("submission")
    )
    return ratings.order_by("-mu")[:count]
