from datetime import datetime
from typing import BinaryIO, Literal, cast

from django.http import HttpRequest, HttpResponse
from ninja import File, Form, Router, Schema, Status, UploadedFile
from ninja.decorators import decorate_view
from pydantic import Field

from arena.accounts.teams import acting_as
from arena.api.auth import TOKEN, TOKEN_IS_OPTIONAL, TOKEN_OR_NONE, caller, caller_if_any, owned
from arena.api.bots import ParticipationOut
from arena.api.schemas import (
    Id,
    Name,
    NameOrBlank,
    Slug,
    SlugOrBlank,
    answers,
    file_answer,
    list_of,
    one,
    page_of,
)
from arena.caching.serving import personal_api_answer
from arena.ladders import entries
from arena.ladders.models import Ladder
from arena.matches.games import require_known
from arena.matches.waiting import where_it_stands
from arena.participation import concerning
from arena.storage.freeing import delete_upload
from arena.submissions import sources
from arena.submissions.arrival import arrival
from arena.submissions.models import Submission
from arena.submissions.queries import find_submissions
from arena.trials.validation import last_validation
from engines import Json

router = Router(tags=["submissions"])


SubmissionStatus = Literal["pending", "ready", "rejected", "deleted"]


class SubmissionSummary(Schema):
    id: int
    status: SubmissionStatus
    message: str
    game: str
    bot: str = Field(validation_alias="bot.name")
    bot_id: int
    version: int
    owner: str = Field(validation_alias="owner.username")
    sent_by: str | None = Field(description="Its owner, or the member who sent it for a team.")
    language: str
    current: bool = Field(description="Whether it is the one that plays for its bot.")
    received_at: datetime

    @staticmethod
    def resolve_sent_by(submission: Submission) -> str | None:
        return submission.sent_by.username if submission.sent_by else None

    @staticmethod
    def resolve_current(submission: Submission) -> bool:
        return submission.bot.current_id == submission.pk


class SubmissionOut(SubmissionSummary):
    progress: str | None = Field(description="While it is pending: where its validation match stands.")
    log: str | None = Field(description="From its validation match. Null but for its owner and staff.")
    retired: bool = Field(validation_alias="bot.retired", description="Whether its bot is retired.")
    competitions: list[ParticipationOut] = Field(
        description="Its bot's, but for those that ended long before."
    )

    @staticmethod
    def resolve_competitions(submission: Submission) -> list[Json]:
        return [part.as_json() for part in concerning(submission)]

    @staticmethod
    def resolve_progress(submission: Submission) -> str | None:
        return where_it_stands(last_validation(submission))

    @staticmethod
    def resolve_log(submission: Submission, context: dict[str, HttpRequest]) -> str | None:
        reader = caller_if_any(context["request"])
        return submission.log if reader and reader.may_manage(submission.owner_id) else None


@router.post("submissions", auth=TOKEN, response=answers(SubmissionOut, 201))
def create_submission(
    request: HttpRequest,
    game: Form[str],
    name: Form[str],
    file: File[UploadedFile],
    ladder: Form[SlugOrBlank | None] = None,
    team: Form[NameOrBlank | None] = None,
) -> Status[Submission]:
    """Upload a source file, a zip or a tar.gz. Content that you sent before gives the same submission.

    With `ladder`, the bot is entered there too, or else nothing happens. That is refused if you sent the
    content before under another name, and it is not what that bot plays.

    With `team`, the name of one of your teams, that team is the bot's `owner`.
    """
    sender, filename, stream = caller(request), file.name or "", cast("BinaryIO", file)
    chosen = one(Ladder, slug=ladder) if ladder else None
    receipt = entries.upload(
        acting_as(sender, team), game, name, filename, stream, arrival(request), chosen, sender
    )
    return Status(201, get_submission(request, receipt.submission.pk))


@router.get("submissions", response=list_of(SubmissionSummary))
def list_submissions(
    request: HttpRequest,
    game: Slug | None = None,
    owner: Name | None = None,
    bot: Id | None = None,
    status: SubmissionStatus | None = None,
    cursor: Id | None = None,
) -> Json:
    """Newest first."""
    require_known(game)
    return page_of(request, find_submissions(game, owner, bot, status), cursor)


@router.get(
    "submissions/{id}", auth=TOKEN_OR_NONE, response=answers(SubmissionOut), openapi_extra=TOKEN_IS_OPTIONAL
)
@decorate_view(personal_api_answer)
def get_submission(request: HttpRequest, id: Id) -> Submission:
    """Poll it until `status` is no longer `pending`. Send your token to get its `log`."""
    return one(find_submissions(), pk=id)


@router.get(
    "submissions/{id}/source",
    auth=TOKEN,
    response=answers(None),
    openapi_extra=file_answer("application/zip", "A zip of its files."),
)
def download_source(request: HttpRequest, id: Id) -> HttpResponse:
    """For its owner and staff. Uploading the zip again gives the same submission."""
    archive = sources.download(owned(request, Submission, id))
    disposition = f'attachment; filename="submission-{id}.zip"'
    return HttpResponse(archive, "application/zip", headers={"Content-Disposition": disposition})


@router.delete("submissions/{id}/source", auth=TOKEN, response=answers(SubmissionOut))
def delete_source(request: HttpRequest, id: Id) -> Submission:
    """Deletes its files and its validation log, unless it is needed to play. Its ratings and replays stay."""
    delete_upload(owned(request, Submission, id))
    return get_submission(request, id)


@router.post("submissions/{id}/go-back", auth=TOKEN, response=answers(SubmissionOut))
def go_back_to_submission(request: HttpRequest, id: Id) -> Submission:
    """Makes an earlier submission the one that plays, with the rating it had."""
    entries.play_version(owned(request, Submission, id))
    return get_submission(request, id)
