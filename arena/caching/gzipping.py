"""Gzips a page piece by piece, so that what many readers share is compressed only once."""

import secrets
import struct
import zlib
from collections.abc import Mapping

from django.middleware.gzip import GZipMiddleware

from arena.caching.memory import Memory

# RFC 1952 gives the format. This header says that a file name follows it.
_HEADER, _LAST_BLOCK = b"\x1f\x8b\x08\x08\0\0\0\0\0\xff", b"\x03\0"

deflated = Memory[bytes](most_bytes=4 * 2**20)


def gzipped(pieces: Mapping[str, bytes], padded: bool) -> bytes:
    """Each piece's key must stand for its bytes. As in Django, the padding against BREACH is a file name.

    >>> import gzip
    >>> gzip.decompress(gzipped({"top": b"<p>", "nothing": b"", "words": b"Hello, " * 3}, padded=True))
    b'<p>Hello, Hello, Hello, '
    """
    name = b"a" * secrets.randbelow(GZipMiddleware.max_random_bytes) if padded else b""
    whole = b"".join(pieces.values())
    body = b"".join(_deflate(key, piece) for key, piece in pieces.items())
    return _HEADER + name + b"\0" + body + _LAST_BLOCK + struct.pack("<II", zlib.crc32(whole), len(whole))


def _deflate(key: str, piece: bytes) -> bytes:
    """The result ends on a whole byte and refers to nothing outside it, so that any other can follow it."""
    if (packed := deflated.get(key)) is None:
        compressor = zlib.compressobj(zlib.Z_BEST_SPEED, wbits=-zlib.MAX_WBITS)
        packed = compressor.compress(piece) + compressor.flush(zlib.Z_SYNC_FLUSH)
        deflated.keep(key, packed, len(packed))
    return packed
