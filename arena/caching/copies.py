"""A rendered response, split so that its shared block can be put into anyone's page."""

import copy
import re
from hashlib import sha256
from typing import NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.http.request import HttpHeaders

from arena.caching.versions import Version

# Users cannot forge these markers, since a template escapes every "<" in their text.
SHARED = "<!--shared-->"
OWN = "<!--own {owner_id}-->{text}<!--/own-->"
_OWN = re.compile(rb"<!--own (\d+)-->(.*?)<!--/own-->", re.DOTALL)

_MARK_BYTES = 200
_PRIVATE = ("HTTP_COOKIE", "HTTP_AUTHORIZATION", "CSRF_COOKIE")


class Block(NamedTuple):
    """What `{% shared %}` rendered."""

    text: bytes
    marks: dict[int, list[tuple[int, bytes]]]
    """For each owner, what `{% own %}` adds to the text, and at which offsets."""
    digest: str
    marked: bytes
    """The text with every owner's additions, each between its markers."""

    @classmethod
    def parse(cls, marked: bytes) -> "Block":
        first, *rest = _OWN.split(marked)
        text, marks = bytearray(first), dict[int, list[tuple[int, bytes]]]()
        for owner_id, mark, following in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            marks.setdefault(int(owner_id), []).append((len(text), mark))
            text += following
        return cls(bytes(text), marks, _digest(marked), marked)

    def seen_by(self, *owner_ids: int) -> bytes:
        """
        >>> block = Block.parse(b"a<!--own 7--> (yours)<!--/own-->, b<!--own 8--> (yours)<!--/own-->.")
        >>> block.seen_by(8), block.seen_by(9)
        (b'a, b (yours).', b'a, b.')
        """
        marks = [mark for owner_id in owner_ids for mark in self.marks.get(owner_id, [])]
        if not marks:
            return self.text
        text = bytearray(self.text)
        for offset, mark in sorted(marks, key=lambda mark: mark[0])[::-1]:
            text[offset:offset] = mark
        return bytes(text)


class Copy(NamedTuple):
    headers: dict[str, str]
    frame: list[bytes]
    """What comes before the shared block and after it, or one piece if there is no such block."""
    frame_digest: str
    block: Block
    version: Version
    """It is at least as new as this."""
    rests_until: float = 0
    """Until then it is not rendered again for what the scheduler or a worker writes."""
    public_frame_digest: str = ""
    """In a user's copy: the visitors' `frame_digest` when it was rendered."""

    @classmethod
    def of(cls, response: HttpResponse, version: Version) -> "Copy":
        is_page = response["Content-Type"].startswith("text/html")
        pieces = response.content.split(SHARED.encode()) if is_page else [response.content]
        assert len(pieces) in (1, 3), "a page may have only one {% shared %} block"
        frame, block = pieces[::2], Block.parse(b"".join(pieces[1::2]))
        return cls(dict(response.headers), frame, _digest(SHARED.encode().join(frame)), block, version)

    @property
    def size(self) -> int:
        marks = sum(map(len, self.block.marks.values()))
        return sum(map(len, self.frame)) + len(self.block.text) + len(self.block.marked) + _MARK_BYTES * marks


def as_visitor(request: HttpRequest) -> HttpRequest:
    """The same request with no user, cookie or token, so that nothing personal can get into its response."""
    visit = copy.copy(request)
    visit.META = {name: value for name, value in request.META.items() if name not in _PRIVATE}
    visit.COOKIES, visit.user = {}, AnonymousUser()
    vars(visit).update(headers=HttpHeaders(visit.META), session={}, _messages=[])
    return visit


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]
