from collections.abc import Iterator
from datetime import datetime
from itertools import chain, islice
from threading import BoundedSemaphore

from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from ninja import Query, Router, Schema
from pydantic import Field

from arena.api.errors import error
from arena.api.schemas import Id, Name, Slug, answers, file_answer
from arena.export.lines import END, Shape
from arena.export.selection import Selection, moment
from arena.export.stored import stored_lines
from arena.refusals import Refused

router = Router(tags=["export"])

JSON_LINES = "application/x-ndjson"
AT_ONCE = 2
"""The limit is for each web process. An export keeps a batch of matches in memory, and a thread busy.

The web server drops a reader who stalls, which frees the slot.
"""

_places = BoundedSemaphore(AT_ONCE)


class ExportFilter(Schema):
    game: Slug | None = None
    ladder: Slug | None = None
    bot: Name | None = Field(None, description="A name, `owner/name` or id: the matches that it sat in.")
    purpose: Slug | None = Field(None, description="Live matches are left out unless this is `live`.")
    since: str | None = Field(None, description="Finished then or later. ISO 8601, in UTC by default.")
    until: str | None = Field(None, description="Finished before then.")
    after: int = Field(0, ge=0, le=2**53, description="Resume after the match with this id.")
    limit: Id | None = Field(None, description="The most matches to give.")
    rows: bool = Field(False, description="A training row for each move, in place of each match's record.")
    state: bool = Field(False, description="As `rows`, with the full state in each.")
    final: bool = Field(False, description="As `state`, with a last row for the final state and scores.")
    end: bool = Field(False, description='Finish with `{"end":true}`, to tell the end from a broken line.')

    def selection(self) -> Selection:
        since, until = _moment("since", self.since), _moment("until", self.until)
        return Selection(self.game, self.ladder, self.bot, since, until, self.after, self.purpose)


def _moment(field: str, text: str | None) -> datetime | None:
    try:
        return moment(text) if text else None
    except ValueError as problem:
        raise Refused(field, f"{field}: {problem}.") from None


class _Stream:
    """Holds an export slot until Django closes the response, which it does even if nothing is read."""

    def __init__(self, lines: Iterator[bytes]) -> None:
        self._lines = lines

    def __iter__(self) -> Iterator[bytes]:
        return self._lines

    def close(self) -> None:
        _places.release()


@router.get(
    "export",
    response=answers(None),
    openapi_extra=file_answer(JSON_LINES, "JSON Lines: a match record or a training row on each line."),
)
def export_matches(request: HttpRequest, wanted: Query[ExportFilter]) -> HttpResponseBase:
    """Streams finished matches, in order of id. A site that is busy with other exports answers 429."""
    with_state = wanted.state or wanted.final
    shape: Shape = "rows" if wanted.rows or with_state else "records"
    matches = islice(stored_lines(wanted.selection(), shape, with_state, wanted.final), wanted.limit)
    lines = chain(matches, [END] * wanted.end)
    if not _places.acquire(blocking=False):
        busy = error(429, "The site is busy with other exports. Try again in a moment.")
        busy["Retry-After"] = "10"
        return busy
    headers = {"Content-Disposition": f'attachment; filename="{shape}.jsonl"'}
    return StreamingHttpResponse(_Stream(lines), content_type=JSON_LINES, headers=headers)
