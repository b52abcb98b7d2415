"""Answers that a browser saves as a file."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify


def attachment(content: bytes | str, name: str, suffix: str, content_type: str) -> HttpResponse:
    return HttpResponse(content, content_type=content_type, headers=saved_as(name, suffix))


def saved_as(name: str, suffix: str) -> dict[str, str | None]:
    """`name` may be a user's text: only its plain letters and digits reach the header."""
    return {
        "Content-Disposition": content_disposition_header(True, f"{slugify(name) or 'download'}.{suffix}")
    }
