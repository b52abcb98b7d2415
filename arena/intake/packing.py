"""The zip in which a bot's files are stored and downloaded. It has no dates or owners in it.

A zip compresses each file alone, so files that resemble each other can take a hundred times the room that
they took in an uploaded tar.gz. When they would pass the limit for an upload, the zip holds them as one
tar.gz instead, in order of name or else with similar files together. Such a zip is called solid.
"""

import gzip
import io
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from typing import IO, cast

from arena.intake.errors import IntakeError
from arena.intake.limits import MAX_STORED_BYTES, MAX_UPLOAD_BYTES, MIB

SOLID_MEMBER = "botyard-source.tar.gz"

_FIRST_NAME_OFFSET = 30
_UNIX = 3
_READABLE_FILE = 0o100644 << 16
_GZIP_WINDOW = 32 * 1024
# These characters are common in text, in numbers and in binary data, so nearly every file has such pieces.
_PIECE = re.compile(rb"[\0\n 0a].{15}", re.DOTALL)


def pack_files(files: Mapping[str, bytes], comment: bytes) -> bytes:
    packed = _plain(files, comment) or _solid(files, comment) or _solid(_by_likeness(files), comment)
    if not packed:
        raise IntakeError(
            f"Packed again, the files come to over {MAX_STORED_BYTES // MIB} MiB, the most that "
            "is stored for one upload. Leave out what the bot does not need to play."
        )
    return packed


def is_solid(packed: bytes | bytearray) -> bool:
    """It needs only the zip's beginning. The first entry of any other zip of ours is compressed."""
    is_stored_zip = packed.startswith(b"PK\x03\x04") and packed[8:10] == b"\0\0"
    return is_stored_zip and packed.startswith(SOLID_MEMBER.encode(), _FIRST_NAME_OFFSET)


def unpack_files(packed: bytes) -> tuple[dict[str, bytes], bytes]:
    """Gives the files and the comment. It checks no limit, so it is not for users' bytes."""
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        if not is_solid(packed):
            return _shared((path, archive.read(path)) for path in archive.namelist()), archive.comment
        with archive.open(SOLID_MEMBER) as member, tarfile.open(fileobj=member, mode="r:gz") as tar:
            files = ((info.name, cast("IO[bytes]", tar.extractfile(info)).read()) for info in tar)
            return _shared(files), archive.comment


def _shared(files: Iterable[tuple[str, bytes]]) -> dict[str, bytes]:
    """Keeps one copy in memory of files that are equal."""
    seen: dict[bytes, bytes] = {}
    return {path: seen.setdefault(data, data) for path, data in files}


def _by_likeness(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Sorts by each file's MinHash, the least hash of its pieces. Similar files mostly have the same one."""

    def min_hash(path: str) -> int:
        return min(map(zlib.crc32, _PIECE.findall(files[path], 0, _GZIP_WINDOW)), default=0)

    return {path: files[path] for path in sorted(files, key=min_hash)}


def _entry(path: str) -> zipfile.ZipInfo:
    info = zipfile.ZipInfo(path)
    info.create_system, info.external_attr = _UNIX, _READABLE_FILE
    return info


def _plain(files: Mapping[str, bytes], comment: bytes) -> bytes | None:
    """Gives up as soon as the zip is too large to upload."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.comment = comment
        for path, data in files.items():
            archive.writestr(_entry(path), data, zipfile.ZIP_DEFLATED)
            if packed.tell() > MAX_UPLOAD_BYTES:
                break
    return packed.getvalue() if packed.tell() <= MAX_UPLOAD_BYTES else None


def _solid(files: Mapping[str, bytes], comment: bytes) -> bytes | None:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.comment = comment
        with (
            archive.open(_entry(SOLID_MEMBER), "w") as member,
            gzip.GzipFile("", "wb", 6, member, mtime=0) as compressed,
            tarfile.open(fileobj=compressed, mode="w", encoding="utf-8") as tar,
        ):
            for path, data in files.items():
                info = tarfile.TarInfo(path)
                info.size = len(data)
                tar.addfile(info, io.BytesIO(data))
                if packed.tell() > MAX_STORED_BYTES:
                    break
    return packed.getvalue() if packed.tell() <= MAX_STORED_BYTES else None
