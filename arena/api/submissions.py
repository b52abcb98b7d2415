from datetime import datetime
from typing import BinaryIO, Literal, cast

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import File, Form, Router, Schema, Status, UploadedFile
from ninja.errors import HttpError
from pydantic import Field

from arena.accounts.models import User
from arena.api.auth import TOKEN, TOKEN_OR_NONE, caller, caller_if_any
from arena.api.common import Id, Slug, answers, one
from arena.ladders import entries
from arena.ladders.models import Ladder
from arena.submissions import uploads
from arena.submissions.models import Submission

router = Router(tags=["submissions"])


class SubmissionOut(Schema):
    id: int
    status: Literal["pending", "ready", "rejected"]
    message: str
    game: str
    bot: str
    bot_id: int
    version: int
    owner: str
    language: str
    current: bool = Field(description="Whether it is the one that plays for its bot.")
    received_at: datetime
    log: str | None = Field(description="From its validation match. Null but for its owner and staff.")


def submissions() -> QuerySet[Submission]:
    return Submission.objects.select_related("bot", "owner")


def describe(submission: Submission, reader: User | None) -> dict[str, object]:
    plain = ("id", "status", "message", "game", "bot_id", "version", "language", "received_at")
    return {name: getattr(submission, name) for name in plain} | {
        "bot": submission.bot.name,
        "owner": submission.owner.username,
        "current": submission.bot.current_id == submission.pk,
        "log": submission.log if reader and reader.may_manage(submission.owner_id) else None,
    }


@router.post("submissions", auth=TOKEN, response=answers(SubmissionOut, 201))
def create_submission(
    request: HttpRequest,
    game: Form[str],
    name: Form[str],
    file: File[UploadedFile],
    ladder: Form[Slug | None] = None,
) -> Status[dict[str, object]]:
    """Upload a source file, a zip or a tar.gz. Content that you sent before gives the same submission.

    With `ladder`, the bot is entered there too, or else nothing happens.
    """
    owner, filename, stream = caller(request), file.name or "", cast("BinaryIO", file)
    if ladder is None:
        receipt = uploads.submit(owner, game, name, filename, stream)
    else:
        chosen = one(Ladder.objects.all(), slug=ladder)
        if chosen.game != game:
            raise HttpError(400, f"The ladder {ladder} is for {chosen.game}, not {game!r:.60}.")
        receipt = entries.submit_to(chosen, owner, name, filename, stream)
    return Status(201, describe(submissions().get(pk=receipt.submission.pk), caller(request)))


@router.get("submissions/{id}", auth=TOKEN_OR_NONE, response=answers(SubmissionOut))
def get_submission(request: HttpRequest, id: Id) -> dict[str, object]:
    """Poll it until `status` is no longer `pending`."""
    return describe(one(submissions(), pk=id), caller_if_any(request))
