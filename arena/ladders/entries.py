"""Which bots are on a ladder, and which of its submissions each one plays."""

from datetime import UTC, datetime
from typing import BinaryIO

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Coalesce, Now
from django.utils import timezone

from arena.accounts.models import User
from arena.accounts.teams import lock_teams
from arena.ladders.eligibility import check_entering
from arena.ladders.models import Entry, Ladder, Rating
from arena.ladders.ratings import starting_skill
from arena.matches.games import installed
from arena.refusals import Refused
from arena.runner import Clock
from arena.submissions.models import Bot, Submission
from arena.submissions.uploads import (
    Receipt,
    go_back_to,
    register,
    set_retired,
    submit,
    unpack,
    why_not_playing,
)


def open_to(person: User, asked_at: datetime | None = None) -> QuerySet[Ladder]:
    """The ladders that this person can enter a bot in now. Default ladders need no entering."""
    chosen = Ladder.owners.through.objects.filter(ladder=OuterRef("pk"))
    ladders = _taking_entries(asked_at).filter(installed(), is_default=False)
    for_anyone = Q(~Exists(chosen), kept_to=None)
    for_them = Q(kept_to__in=person.classes.all()) | Exists(chosen.filter(user=person))
    return ladders.filter(for_anyone | for_them).order_by("closes_at", "pk")


def clocks_awaiting(submission: Submission) -> list[Clock]:
    """Gives the clocks of the ladders that this submission will play on once it is ready."""
    on = Q(game=submission.game, is_default=True) | Q(entries__bot=submission.bot_id)
    return [ladder.clock for ladder in Ladder.objects.filter(on, frozen_at=None).distinct()]


@transaction.atomic
def enter(ladder: Ladder, bot: Bot, asked_at: datetime | None = None) -> Entry:
    """Enters a bot, even one whose first upload is still pending. Entering twice is harmless."""
    asked_at = asked_at or timezone.now()
    lock_teams([bot.owner])
    ladder.lock()
    _refuse_if_closed(ladder, asked_at)
    if bot.game != ladder.game:
        raise Refused("ladder", f"{ladder} is a ladder for {ladder.engine.title}, which {bot} does not play.")
    if not Bot.objects.filter(Bot.active(), pk=bot.pk).exists():
        raise Refused("bot", f"{bot} is retired. Bring it back first.")
    check_entering(ladder, bot.owner)

    own = {entry.bot: entry for entry in ladder.entries.filter(bot__owner=bot.owner_id).select_related("bot")}
    if bot in own and own[bot].disqualified:
        raise Refused("bot", f"{bot} is disqualified from {ladder}: {own[bot].disqualified}")
    if ladder.one_bot_each and own and bot not in own:
        entered = next(iter(own))
        raise Refused(
            "ladder",
            f"{ladder} takes one bot from each owner, and you have entered {entered}. "
            f"Upload under the name {entered}, or withdraw it first.",
        )
    entry = own.get(bot) or Entry.objects.create(ladder=ladder, bot=bot)
    ladder.forget_withdrawal(bot)
    _follow(ladder)
    entry.refresh_from_db()
    return entry


def upload(
    owner: User,
    game: str,
    name: str,
    filename: str,
    stream: BinaryIO,
    arrived: datetime,
    ladder: Ladder | None,
    sent_by: User | None = None,
) -> Receipt:
    """Takes an upload, and enters its bot in the ladder if one is given. Both happen, or neither."""
    if ladder is None:
        receipt = submit(owner, game, name, filename, stream, arrived, sent_by)
    else:
        receipt = _upload_and_enter(owner, game, name, filename, stream, arrived, ladder, sent_by)
    if not receipt.is_new:
        follow_bots(receipt.submission.bot)
    return receipt


def _upload_and_enter(
    owner: User,
    game: str,
    name: str,
    filename: str,
    stream: BinaryIO,
    arrived: datetime,
    ladder: Ladder,
    sent_by: User | None,
) -> Receipt:
    if ladder.game != game:
        raise Refused(
            "ladder", f"{ladder} is for {ladder.game}, not {game!r:.60}. Choose that game, or another ladder."
        )
    _refuse_if_closed(ladder, arrived)
    name, bundle = unpack(owner, game, name, filename, stream)
    with transaction.atomic():
        receipt = register(owner, game, name, bundle, arrived, sent_by)
        sent = receipt.submission
        if not owner.bots.filter(Bot.called(name), pk=sent.bot_id).exists():
            _refuse_other_files(sent, name)
        enter(ladder, Bot.objects.get(pk=sent.bot_id), arrived)
    return receipt


def _refuse_other_files(sent: Submission, name: str) -> None:
    """Files that are known under another name enter that bot, but only if they are what it plays."""
    if obstacle := why_not_playing(sent):
        raise Refused(
            "name",
            f"Nothing was entered. These very files are already {sent}, and {obstacle}. To enter them, "
            f"upload them under the name {sent.bot}, which you can change on its page. To keep both "
            f"bots, change something in the files and upload them as {name}.",
        )


def retire(bot: Bot, retired: bool) -> None:
    """Retires a bot or brings it back, and updates its ladders at once."""
    set_retired(bot, retired)
    follow_bots(bot)


def play_version(submission: Submission) -> None:
    """Goes back to an earlier submission, and updates its bot's ladders at once."""
    go_back_to(submission)
    follow_bots(submission.bot)


@transaction.atomic
def withdraw(ladder: Ladder, bot: Bot, by: User | None = None) -> None:
    """Takes a bot off a ladder. Its ratings wait for it, should it enter again."""
    ladder.lock()
    _refuse_if_closed(ladder, timezone.now())
    if ladder.is_default:
        raise Refused("ladder", f"Every bot plays on {ladder}. To take {bot} off, retire it.")
    entry = ladder.entries.filter(bot=bot)
    if entry.exclude(disqualified="").exists():
        raise Refused("bot", f"{bot} is disqualified from {ladder}, so its entry stays on record.")
    if entry.exists():
        entry.delete()
        ladder.note_withdrawal(bot, by)


def _refuse_if_closed(ladder: Ladder, asked_at: datetime) -> None:
    if ladder.closes_at and (ladder.frozen_at or ladder.closes_at < asked_at):
        deadline = f"{ladder.closes_at.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
        raise Refused("ladder", f"{ladder} closed at {deadline}. Its entries can no longer change.")


def enter_house_bots(ladder: Ladder) -> None:
    """Enters new house bots, but not those that staff withdrew. The caller holds the ladder's lock."""
    house = Bot.objects.filter(owner__is_house=True, game=ladder.game).exclude(entries__ladder=ladder)
    house = house.exclude(submissions__ratings__ladder=ladder)
    Entry.objects.bulk_create(Entry(ladder=ladder, bot=bot) for bot in house)
    _follow(ladder)


def follow_bots(only: Bot | None = None) -> bool:
    """Brings open ladders up to date with uploads and retirements: all, or those where `only` is behind.

    Returns whether any had changed.
    """
    at_home = Entry.objects.filter(bot=OuterRef("pk"), ladder__is_default=True)
    newcomers = Bot.objects.filter(~Exists(at_home), current__isnull=False)
    behind = _behind(Entry.objects.filter(ladder__in=_taking_entries()))
    if only:
        newcomers, behind = newcomers.filter(pk=only.pk), behind.filter(bot=only)
    joined = Ladder.objects.filter(is_default=True, game__in=newcomers.values("game"))
    ladders = [pk for (pk,) in joined.values_list("pk").union(behind.values_list("ladder"))]
    for pk in ladders:
        with transaction.atomic():
            if ladder := Ladder.lock_if_free(pk):  # One that is being rerated can wait for a later pass.
                arrivals = newcomers.filter(game=ladder.game) if ladder.is_default else ()
                Entry.objects.bulk_create(Entry(ladder=ladder, bot=bot) for bot in arrivals)
                _follow(ladder)
    return bool(ladders)


def _taking_entries(when: datetime | None = None) -> QuerySet[Ladder]:
    return Ladder.objects.filter(Q(closes_at=None) | Q(closes_at__gte=when or Now()), frozen_at=None)


def _behind(entries: QuerySet[Entry]) -> QuerySet[Entry]:
    """Finds entries that are out of date: the bot was retired or brought back, or has a new submission."""
    never = Value(datetime.min.replace(tzinfo=UTC))
    entries = entries.alias(
        seen=Coalesce("chosen_at", never), last=Coalesce("bot__current__chosen_at", never)
    )
    return entries.exclude(seen=F("last"), retired=F("bot__retired"))


def _follow(ladder: Ladder) -> None:
    behind = list(_behind(ladder.entries.all()).select_related("bot__current", "rating"))
    # The deadline is checked after reading the bots, so that nothing chosen after it is accepted.
    if not behind or not ladder.takes_entries:
        return
    for entry in behind:
        entry.retired = entry.bot.retired
        if current := entry.bot.current:
            entry.rating, entry.chosen_at = _rating_for(ladder, current, entry.rating), current.chosen_at
        else:  # It has no ready submission yet, or its owner has deleted the last.
            entry.rating = entry.chosen_at = None
        entry.save()
    ladder.update(resting=False)


def _rating_for(ladder: Ladder, submission: Submission, playing: Rating | None) -> Rating:
    """The rating that it had here before, or else a new one that starts near its predecessor's."""
    ratings = ladder.ratings.filter(finals=False)
    if rating := ratings.filter(submission=submission).first():
        return rating
    predecessor = playing or ratings.filter(submission__bot=submission.bot_id).order_by("pk").last()
    rating = Rating(ladder=ladder, submission=submission, predecessor=predecessor)
    rating.mu, rating.sigma = starting_skill(rating, lambda pk: ratings.get(pk=pk))
    rating.save()
    return rating
