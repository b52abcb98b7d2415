from datetime import datetime
from typing import Literal

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import File, Form, Router, Schema, Status, UploadedFile
from pydantic import Field

from arena.accounts.models import User
from arena.api.auth import TOKEN, TOKEN_OR_NONE, caller, caller_if_any
from arena.api.common import Id, answers, one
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
    request: HttpRequest, game: Form[str], name: Form[str], file: File[UploadedFile]
) -> Status[dict[str, object]]:
    """Upload a source file, a zip or a tar.gz. Content that you sent before gives the same submission."""
    receipt = uploads.submit(caller(request), game, name, file.name or "", file.file)  # type: ignore[arg-type]
    return Status(201, describe(submissions().get(pk=receipt.submission.pk), caller(request)))


@router.get("submissions/{id}", auth=TOKEN_OR_NONE, response=answers(SubmissionOut))
def get_submission(request: HttpRequest, id: Id) -> dict[str, object]:
    """Poll it until `status` is no longer `pending`."""
    return describe(one(submissions(), pk=id), caller_if_any(request))
