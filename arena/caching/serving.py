"""The decorators for views that people watch, and the rules for when a copy may be used again."""

import time
from collections.abc import Callable
from functools import partial, wraps
from hashlib import sha256
from typing import Any

from django.contrib.messages.storage.cookie import CookieStorage
from django.db import connection
from django.http import HttpRequest, HttpResponse

from arena.caching.copies import Copy, as_visitor
from arena.caching.memory import Memory
from arena.caching.responses import FIRST_POLL_SECONDS, TICK_SECONDS, paced_response, response_of
from arena.caching.shelf import Shelf
from arena.caching.versions import Version, Viewer, arrival_of

View = Callable[..., HttpResponse]
Render = Callable[[HttpRequest], HttpResponse]

REST_SECONDS = 1.5
"""A crowded page is rendered this often."""
FREE_RENDERS = 4
"""A page is crowded once it is this many renders ahead of that pace. Until then it does not rest."""
FRAME_SECONDS = 30
"""How long a user's frame outlasts writes that change nothing in the visitors' frame."""
LONGEST_SECONDS = 10
"""Some things change with the clock alone, so even a quiet site renders a page again after this time."""

copies = Memory[Copy](most_bytes=32 * 2**20)
shelf = Shelf[Copy]()
"""The visitors' copies that any web process on this host has rendered lately."""


class _NotCopied(Exception):
    """The response is not a plain 200, or it sets a cookie."""


def shared_page(view: View) -> View:
    """For a page that crowds watch. Everyone gets the same `{% shared %}` block, inside their own frame."""
    return _decorated(view, _shared_page)


def personal_page(view: View) -> View:
    """For a page with no shared block. Visitors share a copy, and each user has one of their own."""
    return _decorated(view, _personal_page)


def api_answer(view: View) -> View:
    """For an API route that takes no token. Everyone shares a copy."""
    return _decorated(view, _api_answer)


def personal_api_answer(view: View) -> View:
    """For an API route that tells the holder of a token more. Each token has a copy of its own."""
    return _decorated(view, _personal_api_answer)


def forget_copies() -> None:
    copies.clear()
    shelf.clear()


def _decorated(view: View, serve: Callable[[HttpRequest, Render], HttpResponse]) -> View:
    @wraps(view)
    def cached(request: HttpRequest, **parts: Any) -> HttpResponse:
        if request.method not in ("GET", "HEAD"):
            return view(request, **parts)
        try:
            return serve(request, partial(view, **parts))
        except _NotCopied:
            return view(request, **parts)

    return cached


def _shared_page(request: HttpRequest, render: Render) -> HttpResponse:
    version, _, viewer, _ = arrival_of(request)
    public, owner_ids = _public_copy(request, render, version), viewer.owner_ids if viewer else ()
    # The script that refreshes a page uses only the shared block.
    if _is_paced(request):
        return paced_response(request, public, owner_ids)
    if _is_poll(request) or not (viewer or _has_messages(request)):
        return response_of(request, public, public, owner_ids)

    def is_fresh(own: Copy) -> bool:
        unchanged = own.public_frame_digest == public.frame_digest and own.version.edits >= version.edits
        return unchanged and version.at < own.version.at + FRAME_SECONDS

    frame = _own_copy(request, render, version, viewer, is_fresh, public)
    return response_of(request, frame, public, owner_ids, private=True)


def _personal_page(request: HttpRequest, render: Render) -> HttpResponse:
    version, _, viewer, _ = arrival_of(request)
    if not (viewer or _has_messages(request)):
        public = _public_copy(request, render, version)
        return response_of(request, public, public)
    own = _own_copy(request, render, version, viewer, partial(_is_current, version=version))
    return response_of(request, own, own, private=True)


def _api_answer(request: HttpRequest, render: Render) -> HttpResponse:
    public = _public_copy(request, render, arrival_of(request).version)
    return response_of(request, public, public)


def _personal_api_answer(request: HttpRequest, render: Render) -> HttpResponse:
    if not (token := request.headers.get("Authorization")):
        return _api_answer(request, render)
    version = arrival_of(request).version
    own = _own_copy(request, render, version, token, partial(_is_current, version=version))
    return response_of(request, own, own, private=True)


def _is_poll(request: HttpRequest) -> bool:
    return "HTTP_X_REFRESH" in request.META


def _is_paced(request: HttpRequest) -> bool:
    return request.META.get("HTTP_X_REFRESH") == "paced"


def _has_messages(request: HttpRequest) -> bool:
    return CookieStorage.cookie_name in request.COOKIES


def _is_current(copy: Copy, version: Version) -> bool:
    """Whether nothing at all has been written since the copy was made."""
    return copy.version.writes == version.writes and version.at < copy.version.at + LONGEST_SECONDS


def _public_copy(request: HttpRequest, render: Render, version: Version) -> Copy:
    def is_fresh(copy: Copy) -> bool:
        age = version.at - copy.version.at
        if age <= 0 or _is_current(copy, version):
            return True
        if _is_paced(request):
            return age < min(time.time() % TICK_SECONDS, FIRST_POLL_SECONDS)
        # Whoever made an edit loads a page next. A poll can wait for its turn.
        may_rest = _is_poll(request) or copy.version.edits >= version.edits
        return may_rest and version.at < copy.rests_until

    key = _key(request)
    if (copy := copies.get(key)) and is_fresh(copy):
        return copy
    with shelf.turn(key):  # One thread renders it for all that are waiting, in every process.
        if (copy := copies.get(key)) and is_fresh(copy):
            return copy
        copy = max(filter(None, (shelf.get(key), copy)), key=lambda each: each.version.at, default=None)
        if copy and is_fresh(copy):
            return _kept(key, copy)
        visit = as_visitor(request)
        fresh = _rendered(visit, render, version, "marked")
        if "CSRF_COOKIE" in visit.META:
            raise _NotCopied
        # This is a token bucket: each render costs REST_SECONDS, and a page can save up FREE_RENDERS renders.
        rested = max(copy.rests_until if copy else 0, version.at - FREE_RENDERS * REST_SECONDS)
        if copy and (copy.frame_digest, copy.block.digest) == (fresh.frame_digest, fresh.block.digest):
            rested = version.at  # The writes concern other pages, and most likely so will the next ones.
        return _kept(key, fresh._replace(rests_until=min(rested, version.at) + REST_SECONDS), share=True)


def _own_copy(
    request: HttpRequest,
    render: Render,
    version: Version,
    reader: Viewer | str | None,
    is_fresh: Callable[[Copy], bool],
    public: Copy | None = None,
) -> Copy:
    """The copy for one session or token. Given the visitors' copy, it is only the frame."""
    secret = request.META.get("CSRF_COOKIE")
    key, may_keep = _key(request, reader, secret), not _has_messages(request)
    if may_keep and (copy := copies.get(key)) and is_fresh(copy):
        return copy
    # The visitors' copy may have been made when the page had no shared block.
    copy = _rendered(request, render, version, "left out" if public and public.frame[1:] else "in place")
    copy = copy._replace(public_frame_digest=public.frame_digest if public else "")
    return _kept(key, copy) if may_keep and request.META.get("CSRF_COOKIE") == secret else copy


def _key(request: HttpRequest, *reader: object) -> bytes:
    return sha256(repr((request.build_absolute_uri(), *reader)).encode()).digest()


def _rendered(request: HttpRequest, render: Render, version: Version, shared_block: str) -> Copy:
    vars(request)["shared_block"] = shared_block
    try:
        response = render(request)
    finally:
        del vars(request)["shared_block"]
    if response.status_code != 200 or response.streaming or response.cookies:
        raise _NotCopied
    return Copy.of(response, version)


def _kept(key: bytes, copy: Copy, share: bool = False) -> Copy:
    if not connection.in_atomic_block:  # What an open transaction has written may never be committed.
        copies.keep(key, copy, copy.size)
        if share:
            shelf.keep(key, copy)
    return copy
