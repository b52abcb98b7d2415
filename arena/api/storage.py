from django.http import HttpRequest
from ninja import Router, Schema
from pydantic import Field

from arena.accounts.teams import acting_as
from arena.api.auth import TOKEN, caller
from arena.api.schemas import Name, answers
from arena.storage.freeing import delete_unused_uploads
from arena.storage.logs import delete_logs
from arena.storage.usage import Usage, usage_of

router = Router(tags=["storage"])


class StoredOut(Schema):
    submission: int = Field(validation_alias="submission.pk")
    size: int = Field(description="Its packed files and its validation log.")
    kept_because: str = Field(description="Empty if it can be deleted.")


class StorageOut(Schema):
    limit: int | None = Field(description="Null if you have no quota.")
    used: int
    uploads: int
    logs: int
    stored: list[StoredOut] = Field(description="Your uploads, the largest first.")


@router.get("storage", auth=TOKEN, response=answers(StorageOut))
def get_storage(request: HttpRequest, team: Name | None = None) -> Usage:
    """Your quota, or with `team` that of your team, and what takes it up. All sizes are in bytes."""
    return usage_of(acting_as(caller(request), team))


@router.delete("storage/uploads", auth=TOKEN, response=answers(StorageOut))
def delete_unused(request: HttpRequest, team: Name | None = None) -> Usage:
    """Deletes the files of all your uploads that nothing needs. Their ratings and replays stay."""
    delete_unused_uploads(acting_as(caller(request), team))
    return get_storage(request, team)


@router.delete("storage/logs", auth=TOKEN, response=answers(StorageOut))
def delete_match_logs(request: HttpRequest, team: Name | None = None) -> Usage:
    """Deletes all that your bots printed in their matches. The replays stay."""
    delete_logs(acting_as(caller(request), team))
    return get_storage(request, team)
