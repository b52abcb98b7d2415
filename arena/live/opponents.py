"""The bots that a person may play against."""

from collections.abc import Collection

from django.db.models import F, QuerySet

from arena.live.players import Player
from arena.refusals import Refused
from arena.submissions.models import Submission
from arena.submissions.queries import find_submissions

MOST_OFFERED = 200
"""A form lists this many of the player's own submissions, and this many of other people's."""
_ADVISERS = ("expert", "greedy")


def _playable(game: str) -> QuerySet[Submission]:
    return find_submissions(game, status=Submission.Status.READY).filter(bot__retired=False)


def _house(game: str) -> QuerySet[Submission]:
    return _playable(game).filter(owner__is_house=True, bot__current=F("pk"))


def _first_house_bot(game: str, *names: str) -> Submission | None:
    found = {submission.bot.name: submission for submission in _house(game).filter(bot__name__in=names)}
    return next((found[name] for name in names if name in found), None)


def _required(bot: Submission | None) -> Submission:
    if bot is None:
        raise Refused("opponents", "This game has no house bot on this site to take a seat.")
    return bot


def default_opponent(game: str) -> Submission:
    return _required(_first_house_bot(game, "greedy", "random", "expert"))


def stand_in(game: str) -> Submission:
    """The house bot that takes over a seat."""
    return _required(_first_house_bot(game, "expert", "greedy", "random"))


def adviser(game: str) -> Submission | None:
    """The house bot that gives hints. A game that has only `random` has none."""
    return _first_house_bot(game, *_ADVISERS)


def has_adviser(game: str) -> bool:
    """This is asked at every turn, and costs far less than loading the bot."""
    return _house(game).filter(bot__name__in=_ADVISERS).exists()


def opponents_offered(player: Player, game: str, also: Collection[int] = ()) -> list[Submission]:
    """The house bots, then the player's and their teams' submissions, then other people's current ones.

    The submissions with the ids in `also` are added, even if `chosen_opponents` would refuse them.
    """
    offered = list(_house(game).order_by("bot__name"))
    if player.user:
        newest = _playable(game).filter(owner__is_house=False).order_by("-chosen_at")
        own = list(newest.filter(owner__in=player.user.owner_ids)[:MOST_OFFERED])
        others = newest.filter(bot__current=F("pk")).exclude(owner__in=player.user.owner_ids)[:MOST_OFFERED]
        offered += own + sorted(others, key=lambda each: each.bot.name.casefold())
    if missing := set(also) - {each.pk for each in offered}:
        offered += find_submissions(game).filter(pk__in=missing)
    return offered


def can_play(submission: Submission) -> bool:
    return submission.status == Submission.Status.READY and not submission.bot.retired


def chosen_opponents(player: Player, game: str, ids: list[int | None]) -> list[Submission | None]:
    """The submissions with these ids, if the player may choose them. None stays None, for an open seat."""
    found = find_submissions(game).in_bulk([pk for pk in ids if pk is not None])
    for pk in filter(lambda pk: pk is not None, ids):
        if (opponent := found.get(pk)) is None:
            raise Refused("opponents", f"There is no submission {pk} for this game.")
        if not can_play(opponent):
            why = "retired" if opponent.bot.retired else opponent.status
            raise Refused("opponents", f"{opponent} is {why}, so it cannot play.")
        if opponent.bot.current_id != pk and not (player.user and player.user.may_manage(opponent.owner_id)):
            raise Refused("opponents", f"{opponent} no longer plays. Choose {opponent.bot.current}.")
    return [found.get(pk) for pk in ids]
