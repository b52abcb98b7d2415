"""From an upload to a bot's current submission."""

import unicodedata
from typing import BinaryIO, NamedTuple

from django.db import transaction
from django.utils import timezone

from arena.accounts.models import User
from arena.intake import Bundle, IntakeError, from_upload
from arena.submissions.models import LONGEST_NAME, Bot, Source, Submission
from engines import GAMES

WAITING = "Waiting for its validation match."


class Refused(ValueError):
    """The request changed nothing. `field` is the input at fault, and the message says what to do."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


class Receipt(NamedTuple):
    submission: Submission
    is_new: bool
    """False when the owner had sent this content before, for this bot or another: it keeps its rating."""


def submit(owner: User, game: str, name: str, filename: str, stream: BinaryIO) -> Receipt:
    """Takes an upload for the owner's bot of that name, making the bot if it is new."""
    if game not in GAMES:
        raise Refused("game", f"There is no game {game!r:.60}. Choose one of: {', '.join(GAMES)}.")
    name = _tidy_name(name)
    try:
        bundle = from_upload(filename, stream)
    except IntakeError as error:
        raise Refused("file", str(error)) from error
    return register(owner, game, name, bundle)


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
def register(owner: User, game: str, name: str, bundle: Bundle) -> Receipt:
    _take_turn(owner.pk)
    known = (
        Submission.objects.filter(owner=owner, game=game, source=bundle.hash).select_related("bot").first()
    )
    bot = Bot.objects.filter(owner=owner, game=game, name__iexact=name).first()
    if known:
        if (
            known.status == Submission.Status.REJECTED
        ):  # It may have been unlucky, or the host may have changed.
            known.status, known.message, known.log = Submission.Status.PENDING, WAITING, ""
            known.save(update_fields=["status", "message", "log"])
        if known.bot == bot:
            _choose(known)
        return Receipt(known, is_new=False)

    if not Source.objects.filter(hash=bundle.hash).exists():
        Source.objects.bulk_create([Source(bundle.hash, bundle.pack())], ignore_conflicts=True)
    bot = bot or Bot.objects.create(owner=owner, game=game, name=name)
    submission = Submission.objects.create(
        bot=bot,
        version=bot.submissions.count() + 1,
        owner=owner,
        game=game,
        source_id=bundle.hash,
        language=bundle.language,
        message=WAITING,
    )
    _choose(submission)
    return Receipt(submission, is_new=True)


@transaction.atomic
def conclude(submission: Submission, status: Submission.Status, message: str, log: str = "") -> None:
    """Gives a pending submission its verdict. A rejection leaves the bot's current submission playing."""
    _take_turn(submission.owner_id)
    pending = Submission.objects.filter(pk=submission.pk, status=Submission.Status.PENDING)
    if pending.update(status=status, message=message, log=log):
        _update_current(submission.bot_id)


@transaction.atomic
def go_back_to(submission: Submission) -> None:
    """Makes an earlier submission the one that plays, with the rating it had."""
    if submission.status != Submission.Status.READY:
        raise Refused("submission", f"{submission} is {submission.status}. Only a ready submission can play.")
    _take_turn(submission.owner_id)
    _choose(submission)


def set_retired(bot: Bot, retired: bool) -> None:
    Bot.objects.filter(pk=bot.pk).update(retired=retired)


def _take_turn(owner_id: int) -> None:
    """One change to an owner's bots at a time, until the transaction ends."""
    User.objects.select_for_update(no_key=True).only("pk").get(pk=owner_id)


def _choose(submission: Submission) -> None:
    submission.chosen_at = timezone.now()
    submission.save(update_fields=["chosen_at"])
    set_retired(submission.bot, False)
    _update_current(submission.bot_id)


def _update_current(bot_id: int) -> None:
    # By when it was chosen, since two validations can finish in either order.
    ready = Submission.objects.filter(bot=bot_id, status=Submission.Status.READY).order_by(
        "-chosen_at", "-pk"
    )
    Bot.objects.filter(pk=bot_id).update(current=ready.values("pk")[:1])
