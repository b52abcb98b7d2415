"""Answers that a browser saves as a file."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify


def attachment(content: bytes | str, name: str, suffix: str, content_type: str) -> HttpResponse:
    """`name` may be a user's text: only its plain letters and digits reach the header."""
    disposition = content_disposition_header(True, f"{slugify(name) or 'download'}.{suffix}")
    return HttpResponse(content, content_type=content_type, headers={"Content-Disposition": disposition})
