"""Reads every request as UTF-8, whatever charset its Content-Type names.

Django decodes a request, even its query string, with any of Python's codecs that Content-Type names. Some of
those raise before any middleware runs, and others make lone surrogates, which Postgres cannot store.
"""

import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

_BOUNDARY = re.compile(r';\s*(boundary=(?:"[^"\\]*"|[^";\s]+))', re.IGNORECASE)


def without_charset(content_type: str) -> str:
    """The media type, and the only parameter that we need.

    >>> without_charset('multipart/form-data; charset=utf-7; boundary="a b"; x*=hex')
    'multipart/form-data; boundary="a b"'
    """
    return "; ".join([content_type.partition(";")[0], *_BOUNDARY.findall(content_type)[:1]])


def reading_utf8(application: WSGIApplication) -> WSGIApplication:
    def wrapped(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if "CONTENT_TYPE" in environ:
            environ["CONTENT_TYPE"] = without_charset(environ["CONTENT_TYPE"])
        return application(environ, start_response)

    return wrapped
