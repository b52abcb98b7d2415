"""The shapes that all routes share: ids, words, lists and errors."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from django.db.models import Model, QuerySet
from django.http import HttpRequest
from ninja import Schema
from ninja.errors import HttpError
from ninja.responses import codes_4xx
from pydantic import Field, create_model

from engines import Json

Row = TypeVar("Row", bound=Model)

Id = Annotated[int, Field(ge=1, le=2**53)]
# Without an empty example, the reference page fills each of these fields with random text.
Slug = Annotated[str, Field(pattern=r"^[-a-zA-Z0-9_]+$", max_length=60, examples=[""])]
SlugOrBlank = Annotated[str, Field(pattern=r"^[-a-zA-Z0-9_]*$", max_length=60, examples=[""])]
Name = Annotated[str, Field(pattern=r"^[^\x00]+$", max_length=200, examples=[""])]
NameOrBlank = Annotated[str, Field(pattern=r"^[^\x00]*$", max_length=200, examples=[""])]

PAGE_SIZE = 100


class Error(Schema):
    detail: str


def answers(schema: Any, status: int = 200) -> dict[Any, Any]:
    """A route's `response`: its answer, or an error."""
    return {status: schema, codes_4xx: Error, 503: Error}


def list_of(item: type[Schema], *, paged: bool = True) -> dict[Any, Any]:
    """The `response` of a route that lists items. A list of `BotOut` is documented as `BotList`."""
    name = item.__name__.removesuffix("Out").removesuffix("Summary") + "List"
    following: Any = (str | None, ...) if paged else (None, None)
    return answers(create_model(name, __base__=Schema, items=(list[item], ...), next=following))  # type: ignore[valid-type]


def file_answer(media_type: str, description: str) -> Json:
    """A route's `openapi_extra`, if it answers with a file."""
    return {"responses": {200: {"description": description, "content": {media_type: {}}}}}


def one(source: type[Row] | QuerySet[Row], **key: object) -> Row:
    rows = source if isinstance(source, QuerySet) else source._default_manager.all()
    row = rows.filter(**key).first()
    if row is None:
        raise HttpError(404, f"There is no {rows.model._meta.verbose_name} {next(iter(key.values()))}.")
    return row


def next_url(request: HttpRequest, cursor: int | None) -> str | None:
    """Gives this request's URL with the cursor replaced, or None if there is no next page."""
    if cursor is None:
        return None
    query = request.GET.copy()
    query["cursor"] = str(cursor)
    return request.build_absolute_uri(f"{request.path}?{query.urlencode()}")


def page_of(
    request: HttpRequest,
    rows: QuerySet[Row],
    cursor: int | None,
    show: Callable[[Row], object] = lambda row: row,
) -> Json:
    """Lists the rows older than the cursor, newest first, with the address of the next page."""
    found = list((rows.filter(pk__lt=cursor) if cursor else rows).order_by("-pk")[: PAGE_SIZE + 1])
    following = found[PAGE_SIZE - 1].pk if len(found) > PAGE_SIZE else None
    return {"items": [show(row) for row in found[:PAGE_SIZE]], "next": next_url(request, following)}
