"""Lists a zip or a tar without unpacking it, and without believing the sizes that it claims."""

import gzip
import io
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, cast

from arena.intake.errors import IntakeError, shown
from arena.intake.limits import MAX_SKIPPED_BYTES, MAX_UNPACKED_BYTES, MIB
from arena.intake.members import Member, check_entry_count, decode_name, relative_path

_GZIP = b"\x1f\x8b"
_OTHER_FORMATS = {
    b"7z\xbc\xaf": "7z",
    b"Rar!\x1a": "RAR",
    b"\xfd7zXZ": "xz",
    b"BZh91AY": "bzip2",
    b"\x28\xb5\x2f\xfd": "Zstandard",
}
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    struct.error,
    EOFError,
    OSError,
    ValueError,
    IndexError,
    OverflowError,
    NotImplementedError,
    RecursionError,
)
_ZIP_ENCRYPTED, _ZIP_UTF8, _ZIP_UNICODE_PATH = 0x1, 0x800, 0x7075
_TAR_HEADER_BYTES = 64 * 1024
_ALL_TAR_HEADERS_BYTES = 40 * MIB


def archive_members(data: bytes) -> list[Member] | None:
    """The files in an archive, or None if this is no archive. The content decides, not the file's name."""
    for magic, name in _OTHER_FORMATS.items():
        if data.startswith(magic):
            raise IntakeError(f"This is a {name} archive, which is not supported. Send a zip or a tar.gz.")
    with _reporting_damage():
        if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return list(_zip_members(data))
        if data.startswith(_GZIP) or data[257:265] in (b"ustar\x0000", b"ustar  \x00"):
            return list(_tar_members(data))
    return None


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise IntakeError(
            f"The archive is damaged or incomplete ({shown(str(error))}). Make it again."
        ) from error


def _zip_members(data: bytes) -> Iterator[Member]:
    # Opening a zip loads its whole directory, so count the directory's signatures first.
    check_entry_count(data.count(b"PK\x01\x02"))
    archive = zipfile.ZipFile(io.BytesIO(data))
    for info in archive.infolist():
        name = _zip_name(info)
        path, mode = relative_path(name), info.external_attr >> 16
        if path and not name.endswith(("/", "\\")) and not stat.S_ISDIR(mode):
            oddity = "a link" if stat.S_ISLNK(mode) else None
            yield Member(path, info.file_size, partial(_read_zip, archive, info, path), oddity)


def _zip_name(info: zipfile.ZipInfo) -> str:
    if info.flag_bits & _ZIP_UTF8:
        return info.orig_filename
    raw = info.orig_filename.encode("cp437")
    # WinRAR and 7-Zip keep a name in the local code page, and add its UTF-8 form in an extra field.
    offset = 0
    while offset + 4 <= len(info.extra):
        kind, size = struct.unpack_from("<HH", info.extra, offset)
        body = info.extra[offset + 4 : offset + 4 + size]
        if kind == _ZIP_UNICODE_PATH and body[1:5] == struct.pack("<I", zlib.crc32(raw)):
            return body[5:].decode()
        offset += 4 + size
    return decode_name(raw, "cp437")


def _read_zip(archive: zipfile.ZipFile, info: zipfile.ZipInfo, path: str) -> bytes:
    if info.flag_bits & _ZIP_ENCRYPTED:
        raise IntakeError(f"{shown(path)} is protected by a password. Make the zip again without one.")
    # Python inflates the other methods without a bound on their output.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise IntakeError(
            f"{shown(path)} is compressed by an unusual method. Make the zip again with the default, Deflate."
        )
    with _reporting_damage(), archive.open(info) as file:
        return file.read(info.file_size + 1)


class _TarStream:
    """What `tarfile` reads from. It loads a header of any claimed size, so reading is rationed."""

    def __init__(self, data: bytes) -> None:
        packed = io.BytesIO(data)
        self._stream = gzip.GzipFile(fileobj=packed) if data.startswith(_GZIP) else packed
        self.tell = self._stream.tell
        self.ration = _TAR_HEADER_BYTES

    def read(self, size: int) -> bytes:
        if not 0 <= size <= self.ration:
            raise tarfile.ReadError("a header is too long")
        self.ration -= size
        return self._stream.read(size)

    def seek(self, position: int) -> int:
        if position > MAX_UNPACKED_BYTES + MAX_SKIPPED_BYTES:
            raise IntakeError(
                f"The archive unpacks to more than {MAX_UNPACKED_BYTES // MIB} MiB. "
                "Leave out what the bot does not need to play."
            )
        if position < self.tell():
            raise tarfile.ReadError("its entries overlap")
        return self._stream.seek(position)

    def content(self, info: tarfile.TarInfo) -> bytes:
        with _reporting_damage():
            self._stream.seek(info.offset_data)
            return self._stream.read(info.size)

    def check_ending(self) -> None:
        """`tarfile` takes a damaged header for the end, and stops short of gzip's checksum."""
        if self._stream.read(MIB).strip(b"\0"):
            raise tarfile.ReadError("a header is unreadable")


def _tar_members(data: bytes) -> Iterator[Member]:
    stream = _TarStream(data)
    header_bytes = 0
    with tarfile.TarFile(fileobj=cast(IO[bytes], stream), encoding="utf-8") as archive:
        for count, info in enumerate(archive, 1):
            check_entry_count(count)
            header_bytes += _TAR_HEADER_BYTES - stream.ration
            stream.ration = _TAR_HEADER_BYTES
            if header_bytes > _ALL_TAR_HEADERS_BYTES or len(archive.pax_headers) > 32 or info.size < 0:
                raise tarfile.ReadError("its headers are not those of ordinary files")
            path = relative_path(decode_name(info.name.encode(errors="surrogateescape"), "latin-1"))
            # GNU tar stores a file that was named twice as a link to itself.
            if path and not info.isdir() and not (info.islnk() and relative_path(info.linkname) == path):
                yield Member(path, info.size, partial(stream.content, info), _tar_oddity(info))
            info.pax_headers, info.sparse, info.linkname = {}, None, ""
    stream.check_ending()


def _tar_oddity(info: tarfile.TarInfo) -> str | None:
    if info.issym() or info.islnk():
        return "a link"
    if info.issparse():
        return "a sparse file"
    return None if info.isreg() else "a device or a pipe"
