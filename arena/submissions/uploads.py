"""Stores uploads as submissions, and keeps track of which submission plays for each bot."""

import unicodedata
from datetime import datetime
from typing import BinaryIO, NamedTuple

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from arena.accounts.models import User
from arena.accounts.rate_limits import spend
from arena.accounts.teams import is_member
from arena.accounts.users import lock_owner, lock_to_add_to
from arena.intake import Bundle, IntakeError, from_upload
from arena.refusals import Forbidden, OverQuota, Refused
from arena.submissions import quotas, sources
from arena.submissions.games import require_game
from arena.submissions.models import LONGEST_NAME, Bot, Submission
from arena.submissions.old_downloads import Recognised, recognise
from engines.english import counted

WAITING = "Waiting for its validation match."


class Receipt(NamedTuple):
    submission: Submission
    is_new: bool
    """False when the owner had sent this content before, for this bot or another: it keeps its rating."""
    notice: str = ""
    """Says what was done instead, if the content had been sent before or may have been for a team."""


def submit(
    owner: User,
    game: str,
    name: str,
    filename: str,
    stream: BinaryIO,
    arrived: datetime | None = None,
    sent_by: User | None = None,
) -> Receipt:
    """Takes an upload for the owner's bot of that name, making the bot if it is new.

    If the owner is a team, `sent_by` is the member who sent it.
    """
    return register(owner, game, *unpack(owner, game, name, filename, stream), arrived, sent_by)


def unpack(
    owner: User, game: str, name: str, filename: str, stream: BinaryIO
) -> tuple[str, Bundle | Recognised]:
    """Checks the name and reads the files. Call it outside a transaction, so that a refused file counts."""
    require_game(game)
    name = _tidy_name(name)
    _require_room(owner, game, name)
    if not quotas.is_exempt(owner):
        spend(quotas.daily_uploads(owner))
    try:
        return name, from_upload(filename, stream)
    except IntakeError as error:
        if download := recognise(stream):
            return name, download
        raise Refused("file", str(error)) from error


def _require_room(owner: User, game: str, name: str) -> None:
    if not quotas.has_room(owner, game, name):
        raise OverQuota(
            "name",
            f"An owner may have {counted(settings.BOTYARD_BOTS_PER_GAME, 'bot')} in a game, and {name} "
            "would be one more. Retire a bot first, or upload under the name of one that is playing.",
        )


def _tidy_name(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refused("name", f"Give the bot a name of 1 to {LONGEST_NAME} characters.")
    if not name.isprintable():
        raise Refused(
            "name", "The bot's name has invisible or control characters. Type it again without them."
        )
    return name


@transaction.atomic
def register(
    owner: User,
    game: str,
    name: str,
    bundle: Bundle | Recognised,
    arrived: datetime | None = None,
    sent_by: User | None = None,
) -> Receipt:
    arrived, sent_by = arrived or timezone.now(), sent_by or owner
    try:
        archive = bundle.pack()  # This can take seconds, so it comes before the lock.
    except IntakeError as error:
        raise Refused("file", str(error)) from error
    lock_to_add_to(owner.pk)
    if owner.is_team and not is_member(sent_by, owner):  # They may have left while it was being unpacked.
        raise Forbidden("team", f"You are no longer in {owner}.")
    _require_room(owner, game, name)
    known = (
        Submission.objects.filter(owner=owner, game=game, source=bundle.hash).select_related("bot").first()
    )
    bot = Bot.objects.filter(Bot.called(name), owner=owner, game=game).first()
    if not known or known.status == Submission.Status.DELETED:
        quotas.require_storage(owner, len(archive))
        sources.store(bundle.hash, archive)
    if known:
        # A rejected upload is validated again: it may have been unlucky, or the host may have changed.
        if known.status in Submission.OUT_OF_PLAY:
            known.status, known.message, known.log = Submission.Status.PENDING, WAITING, ""
            known.brings_back = False
            known.save(update_fields=["status", "message", "log", "brings_back"])
        notice = f"{owner if owner.is_team else 'You'} had uploaded these very files before, as {known}."
        if known.bot == bot:
            _choose(known, arrived)
        elif bot:
            notice += f" So {bot} has no new version."
        else:
            notice += f" So no new bot was made. To call it {name}, rename {known.bot} on its page."
        return Receipt(known, False, notice)

    bot = bot or Bot.objects.create(owner=owner, game=game, name=name)
    submission = Submission.objects.create(
        bot=bot,
        version=bot.submissions.count() + 1,
        owner=owner,
        game=game,
        source_id=bundle.hash,
        sent_by=sent_by,
        language=bundle.language,
        message=WAITING,
        received_at=arrived,
    )
    _choose(submission, arrived)
    return Receipt(submission, is_new=True, notice=_if_meant_for_a_team(owner, game, name))


def _if_meant_for_a_team(owner: User, game: str, name: str) -> str:
    """A warning for a member who may have forgotten to choose their team, or ""."""
    teams = owner.memberships.filter(left_at=None).values("team")
    if not (namesake := Bot.objects.filter(Bot.called(name), game=game, owner__in=teams).first()):
        return ""
    return (
        f"This bot is yours alone, so the {namesake} of the team {namesake.owner} has no new version. "
        "To give it one, upload the files again and choose the team."
    )


@transaction.atomic
def conclude(
    submission: Submission, status: Submission.Status, message: str, log: str = "", build: str = ""
) -> None:
    """Gives a pending submission its verdict. A rejection leaves the bot, and its build, as they were."""
    lock_owner(submission.owner_id)
    pending = Submission.objects.filter(pk=submission.pk, status=Submission.Status.PENDING)
    kept = {"build": build} if build and status == Submission.Status.READY else {}
    if pending.update(status=status, message=message, log=log, **kept):
        passed = Submission.objects.filter(pk=submission.pk, status=Submission.Status.READY)
        if passed.filter(brings_back=True).exists():
            Bot.objects.filter(pk=submission.bot_id).update(retired=False)
        _update_current(submission.bot_id)


def mark_deleted(submission: Submission) -> None:
    """Takes it out of play and out of the quota. The caller holds its owner's lock: see `storage.freeing`."""
    message = "Its files were deleted to free storage. Upload them again to bring it back, with its rating."
    Submission.objects.filter(pk=submission.pk).update(
        status=Submission.Status.DELETED, message=message, log=""
    )
    if Bot.objects.filter(current=submission).exists():
        _update_current(submission.bot_id)


def why_not_playing(submission: Submission) -> str:
    """Why other files, or none, would play for this submission's bot. It is "" if these files would."""
    bot = submission.bot
    if not Bot.objects.filter(Bot.active(), pk=bot.pk).exists():
        return f"{bot} is retired"
    candidates = bot.submissions.exclude(status__in=Submission.OUT_OF_PLAY)
    last = candidates.defer("log").latest("chosen_at", "pk")
    return "" if last == submission else f"{bot} has moved on to v{last.version}"


@transaction.atomic
def go_back_to(submission: Submission) -> None:
    """Makes an earlier submission the one that plays, with the rating it had."""
    if submission.status != Submission.Status.READY:
        raise Refused("submission", f"{submission} is {submission.status}. Only a ready submission can play.")
    set_retired(submission.bot, False)
    _choose(submission, timezone.now())


@transaction.atomic
def set_retired(bot: Bot, retired: bool) -> None:
    lock_owner(bot.owner_id)
    if retired:
        bot.submissions.filter(brings_back=True).update(brings_back=False)
    else:
        lock_to_add_to(bot.owner_id)
        _require_room(bot.owner, bot.game, bot.name)
    Bot.objects.filter(pk=bot.pk).update(retired=retired)


@transaction.atomic
def rename(bot: Bot, name: str) -> None:
    """Its versions, ratings and entries stay with it, and its past matches show the new name."""
    bot.name = free_name(bot, name)
    bot.save(update_fields=["name"])


def free_name(bot: Bot, name: str) -> str:
    """Gives the name tidied, if the bot may take it. It stays free until the caller's transaction ends."""
    name = _tidy_name(name)
    if bot.owner.is_house:
        raise Refused("name", "A house bot cannot be renamed, since the site finds it by its name.")
    lock_to_add_to(bot.owner_id)
    if namesake := bot.owner.bots.filter(Bot.called(name), game=bot.game).exclude(pk=bot.pk).first():
        kind = "a retired bot" if namesake.retired else "a bot"
        raise Refused(
            "name", f"{bot.owner} already has {kind} called {namesake} in this game. Choose another name."
        )
    return name


def _choose(submission: Submission, when: datetime) -> None:
    """A retired bot comes back once the submission is ready, so a rejected upload leaves it retired.

    A house bot stays retired, since its new files come from an upgrade that says nothing of staff's wishes.
    """
    retired = Bot.objects.filter(pk=submission.bot_id, retired=True, owner__is_house=False)
    submission.chosen_at = when
    submission.brings_back |= retired.exists()
    submission.save(update_fields=["chosen_at", "brings_back"])
    if submission.status == Submission.Status.READY:
        retired.update(retired=False)
    _update_current(submission.bot_id)


def _update_current(bot_id: int) -> None:
    # Order by when each was chosen, since two validations can finish in either order.
    ready = Submission.objects.filter(bot=bot_id, status=Submission.Status.READY)
    Bot.objects.filter(pk=bot_id).update(current=ready.order_by("-chosen_at", "-pk").values("pk")[:1])
