"""Takes back the download of a source that version 0.1.0 stored, even if it is past today's limits.

That version did not bound what it stored. The site knows each zip by its digest, and does not unpack it.
"""

from hashlib import sha256
from typing import BinaryIO, NamedTuple

from django.db.models import Max

from arena.intake.limits import MAX_STORED_BYTES
from arena.submissions.models import OldDownload, Submission


class Recognised(NamedTuple):
    """It stands in for the `Bundle` of those files."""

    hash: str
    language: str
    archive: bytes

    def pack(self) -> bytes:
        return self.archive


def largest_file() -> int:
    """The size of the largest file that this site can accept as an upload."""
    return max(MAX_STORED_BYTES, int(OldDownload.objects.aggregate(most=Max("size", default=0))["most"]))


def recognise(stream: BinaryIO) -> Recognised | None:
    stream.seek(0)
    archive = stream.read(largest_file() + 1)
    sent = Submission.objects.filter(source__olddownload__digest=sha256(archive).digest())
    found = sent.values_list("source", "language").first()
    return Recognised(*found, archive) if found else None
