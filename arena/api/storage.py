from django.http import HttpRequest
from ninja import Router, Schema
from pydantic import Field

from arena.api.auth import TOKEN, caller
from arena.api.schemas import answers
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
def get_storage(request: HttpRequest) -> Usage:
    """Your quota, and what takes it up. All sizes are in bytes."""
    return usage_of(caller(request))


@router.delete("storage/uploads", auth=TOKEN, response=answers(StorageOut))
def delete_unused(request: HttpRequest) -> Usage:
    """Deletes the files of all your uploads that nothing needs. Their ratings and replays stay."""
    delete_unused_uploads(caller(request))
    return get_storage(request)


@router.delete("storage/logs", auth=TOKEN, response=answers(StorageOut))
def delete_match_logs(request: HttpRequest) -> Usage:
    """Deletes all that your bots printed in their matches. The replays stay."""
    delete_logs(caller(request))
    return get_storage(request)
