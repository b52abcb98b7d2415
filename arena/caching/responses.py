"""Makes a response out of copies: its ETag, its content and its compression."""

import re
import time
from collections.abc import Callable
from functools import partial

from django.http import HttpRequest, HttpResponse, HttpResponseNotModified

from arena.caching.copies import Copy
from arena.caching.gzipping import gzipped

TICK_SECONDS = 4
"""Paced polls are told to come just after each multiple of this on the clock, so one render serves all."""
FIRST_POLL_SECONDS = 3
"""A paced page first asks this long after loading, so a younger copy never takes it back in time."""

_TAKES_GZIP = re.compile(r"\bgzip\b")
_VARY = "Accept-Encoding, Authorization, Cookie, X-Refresh"


def response_of(
    request: HttpRequest, frame: Copy, shared: Copy, owner_ids: tuple[int, ...] = (), private: bool = False
) -> HttpResponse:
    """One copy's frame around another's block. A `private` frame may hold secrets."""
    name = f"{shared.block.digest}-{_marked_among(owner_ids, shared)}"
    return _send(request, frame, partial(shared.block.seen_by, *owner_ids), name, name, private)


def paced_response(request: HttpRequest, public: Copy, owner_ids: tuple[int, ...]) -> HttpResponse:
    """A whole crowd gets the same bytes, gzipped once. site.js keeps the marks of the owners in X-Owners."""
    owners = _marked_among(owner_ids, public)
    name = f"{public.block.digest}-marked"
    response = _send(request, public, lambda: public.block.marked, name, f"{name}-{owners}", private=False)
    response["X-Owners"] = owners
    response["X-Refresh-After"] = f"{TICK_SECONDS - time.time() % TICK_SECONDS:.3f}"
    return response


def _marked_among(owner_ids: tuple[int, ...], copy: Copy) -> str:
    return ".".join(str(pk) for pk in owner_ids if pk in copy.block.marks)


def _send(
    request: HttpRequest, frame: Copy, block: Callable[[], bytes], block_name: str, tag: str, private: bool
) -> HttpResponse:
    """`block_name` stands for the block's bytes, and `tag` for what the reader makes of them."""
    etag = f'W/"{frame.frame_digest}-{tag}"'
    headers = {"Cache-Control": frame.headers.get("Cache-Control", "private, no-cache"), "Vary": _VARY}
    headers["ETag"] = etag
    if etag in request.META.get("HTTP_IF_NONE_MATCH", ""):
        return HttpResponseNotModified(headers=headers)
    # A page can repeat its query string. Compressed beside a secret, that would let BREACH guess the secret.
    exposed = private and request.META.get("QUERY_STRING")
    if exposed or not _TAKES_GZIP.search(request.META.get("HTTP_ACCEPT_ENCODING", "")):
        return HttpResponse(block().join(frame.frame), headers=frame.headers | headers)
    before, *after = frame.frame
    pieces = {frame.frame_digest: before, block_name: block(), f"{frame.frame_digest}-end": b"".join(after)}
    packed = gzipped(pieces, padded=private)
    return HttpResponse(packed, headers=frame.headers | headers | {"Content-Encoding": "gzip"})
