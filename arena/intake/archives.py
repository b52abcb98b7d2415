"""Lists a zip or a tar without unpacking it, and without trusting the sizes that it states."""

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

from arena.intake.errors import IntakeError, shown
from arena.intake.limits import MAX_SKIPPED_BYTES, MAX_UNPACKED_BYTES, MIB
from arena.intake.members import Member, check_entry_count, decode_name, relative_path
from arena.intake.packing import is_solid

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
)
_ZIP_ENCRYPTED, _ZIP_UTF8, _ZIP_UNICODE_PATH = 0x1, 0x800, 0x7075
_TAR_HEADER_BYTES = 64 * 1024
_TAR_HEADER_FIELDS = 64
_ALL_TAR_HEADERS_BYTES = 32 * MIB
_TAR_EXTENSIONS = (tarfile.XHDTYPE, tarfile.XGLTYPE, tarfile.GNUTYPE_LONGNAME, tarfile.GNUTYPE_LONGLINK)


def archive_members(data: bytes) -> list[Member] | None:
    """The files in an archive, or None if this is no archive. The content decides, not the file's name."""
    for magic, name in _OTHER_FORMATS.items():
        if data.startswith(magic):
            raise IntakeError(f"This is a {name} archive, which is not supported. Send a zip or a tar.gz.")
    with _reporting_damage():
        if is_solid(data):
            return list(_tar_members(_solid_content(data)))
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


def _solid_content(data: bytes) -> bytes:
    """The tar.gz inside a download of ours: see `packing`."""
    members = list(_zip_members(data))
    if len(members) != 1 or members[0].size > len(data):
        raise ValueError("a downloaded source was changed")
    return members[0].read()


def _zip_members(data: bytes) -> Iterator[Member]:
    # Opening a zip loads its whole directory, so first count the entries by the signature that starts each.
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
    # With any other method, Python decompresses with no limit on the size of the output.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise IntakeError(
            f"{shown(path)} is compressed by an unusual method. Make the zip again with the default, Deflate."
        )
    with _reporting_damage(), archive.open(info) as file:
        return file.read(info.file_size + 1)


def _tar_members(data: bytes) -> Iterator[Member]:
    """Reads the headers one by one, because `TarFile` would load and parse an extended header of any size."""
    stream = gzip.GzipFile(fileobj=io.BytesIO(data)) if data.startswith(_GZIP) else io.BytesIO(data)
    extended: dict[bytes, bytes] = {}
    count = extended_bytes = 0
    while (block := stream.read(tarfile.BLOCKSIZE)).strip(b"\0"):
        info = tarfile.TarInfo.frombuf(block, "latin-1", "strict")
        start = stream.tell()
        if info.size < 0:
            raise ValueError("a size is negative")
        if info.type in _TAR_EXTENSIONS:
            extended_bytes += max(info.size, tarfile.BLOCKSIZE)
            if info.size > _TAR_HEADER_BYTES or extended_bytes > _ALL_TAR_HEADERS_BYTES:
                raise ValueError("a header is too long")
            extended |= _extended_header(info.type, stream.read(info.size))
            extended_bytes += 64 * len(extended)  # Each field takes time to parse, however short it is.
        else:
            check_entry_count(count := count + 1)
            path = _tar_path(extended.get(b"path", info.name.encode("latin-1")))
            # GNU tar stores a file that was named twice as a link to itself.
            again = info.islnk() and _tar_path(info.linkname.encode("latin-1")) == path
            if path and not info.isdir() and not again:
                read = partial(_read_tar, stream, start, info.size)
                yield Member(path, info.size, read, _tar_oddity(info, extended))
            extended = {}
        if start + info.size > MAX_UNPACKED_BYTES + MAX_SKIPPED_BYTES:
            raise IntakeError(
                f"The archive unpacks to more than {MAX_UNPACKED_BYTES // MIB} MiB. "
                "Leave out what the bot does not need to play."
            )
        stream.seek(start + info.size + -info.size % tarfile.BLOCKSIZE)
    # Only padding may follow the last entry. Reading it also makes gzip verify its checksum.
    if not block or stream.read(MIB).strip(b"\0"):
        raise ValueError("it does not end as a tar does")


def _extended_header(kind: bytes, body: bytes) -> dict[bytes, bytes]:
    """What a header says about the entry after it: GNU's long name, or POSIX's `LENGTH key=value` lines."""
    if kind == tarfile.GNUTYPE_LONGNAME:
        return {b"path": body.rstrip(b"\0")}
    fields: dict[bytes, bytes] = {}
    while kind == tarfile.XHDTYPE and body:
        length = body[:8].partition(b" ")[0]
        key, equals, value = body[len(length) + 1 : int(length) - 1].partition(b"=")
        if not equals or int(length) < 5 or len(fields) > _TAR_HEADER_FIELDS or key in fields:
            raise ValueError("a header is unreadable")
        fields[key], body = value, body[int(length) :]
    return fields


def _tar_path(raw: bytes) -> str:
    return relative_path(decode_name(raw, "latin-1"))


def _read_tar(stream: io.BufferedIOBase, start: int, size: int) -> bytes:
    with _reporting_damage():
        stream.seek(start)
        return stream.read(size)


def _tar_oddity(info: tarfile.TarInfo, extended: dict[bytes, bytes]) -> str | None:
    if info.issym() or info.islnk():
        return "a link"
    if info.type == tarfile.GNUTYPE_SPARSE or any(key.startswith(b"GNU.sparse") for key in extended):
        return "a sparse file"
    return None if info.isreg() else "a device or a pipe"
