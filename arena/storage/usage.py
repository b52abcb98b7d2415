"""What an owner is shown of their storage."""

from dataclasses import dataclass

from arena.accounts.models import User
from arena.storage.freeing import reasons_to_keep
from arena.storage.logs import log_bytes
from arena.submissions import quotas
from arena.submissions.models import Submission


@dataclass(frozen=True)
class Upload:
    submission: Submission
    size: int
    kept_because: str
    """Empty if it can be deleted."""


@dataclass(frozen=True)
class Usage:
    """All sizes are in bytes."""

    limit: int | None
    logs: int
    stored: list[Upload]
    """The largest first."""

    @property
    def uploads(self) -> int:
        return sum(upload.size for upload in self.stored)

    @property
    def unused(self) -> int:
        return sum(upload.size for upload in self.stored if not upload.kept_because)

    @property
    def needed(self) -> int:
        return self.uploads - self.unused

    @property
    def used(self) -> int:
        return self.uploads + self.logs


def usage_of(owner: User) -> Usage:
    reasons = reasons_to_keep(owner)
    found = quotas.stored_uploads(owner).select_related("bot").defer("log").order_by("-size", "pk")
    stored = [Upload(each, vars(each)["size"], reasons.get(each.pk, "")) for each in found]
    return Usage(quotas.storage_limit(owner), log_bytes(owner), stored)
