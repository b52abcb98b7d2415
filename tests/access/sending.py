"""Requests to the WSGI application that the web server runs, which may be as malformed as a test likes."""

import json
import re
import sys
from contextlib import contextmanager
from dataclasses import dataclass, field
from urllib.parse import urlencode

from django.contrib.messages import ERROR
from django.contrib.messages.storage.cookie import CookieStorage
from django.core.signals import got_request_exception
from django.db import connection, transaction
from django.test import RequestFactory
from django.test.signals import template_rendered

from botyard.wsgi import application

CSRF = "x" * 32


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def raw(value):
    """Text may hold bytes that are not UTF-8, as surrogate escapes."""
    return str(value).encode(errors="surrogateescape")


def encoded(row, fields):
    if row.method == "GET":
        return {"QUERY_STRING": urlencode(fields, doseq=True, errors="surrogateescape")}
    if any(isinstance(value, bytes) for value in fields.values()):
        return multipart(fields)
    if row.takes_token:
        return {"data": json.dumps(fields), "content_type": "application/json"}
    body = urlencode(fields, doseq=True, errors="surrogateescape")
    return {"data": body, "content_type": "application/x-www-form-urlencoded"}


def multipart(fields, file_headers='; filename="main.py"'):
    body = b""
    for name, value in fields.items():
        more, content = (file_headers, value) if isinstance(value, bytes) else ("", raw(value))
        head = f'--part\r\nContent-Disposition: form-data; name="{name}"{more}\r\n\r\n'
        body += raw(head) + content + b"\r\n"
    return {"data": body + b"--part--\r\n", "content_type": "multipart/form-data; boundary=part"}


@dataclass
class Answer:
    status: int = 500
    location: str = ""
    body: bytes = b""
    form: object = None
    complains: bool = False
    """Whether it left an error message for the next page."""
    writes: list = field(default_factory=list)
    """The statements that changed the database."""
    error: BaseException | None = None

    @property
    def failure(self):
        return f"{self.status} {self.error!r:.200}" if self.error or self.status >= 500 else None


def send(session="", **request):
    """Takes the arguments of `RequestFactory.generic`."""
    answer = Answer()

    def on_query(execute, sql, *rest):
        if re.match(r"\s*(INSERT|UPDATE|DELETE)", sql):
            answer.writes.append(sql)
        return execute(sql, *rest)

    def on_template(context, **_):
        answer.form = answer.form or context.get("form")

    def on_exception(**_):
        answer.error = sys.exception()

    # Django holds these weakly, so they go when this function ends.
    template_rendered.connect(on_template)
    got_request_exception.connect(on_exception)
    usual = {"HTTP_COOKIE": f"csrftoken={CSRF}; sessionid={session}", "HTTP_X_CSRFTOKEN": CSRF}
    with connection.execute_wrapper(on_query):
        response = application(_Environs().generic(**usual | request), lambda status, headers: None)
        answer.body = b"".join(response)
        response.close()
    answer.status, answer.location = response.status_code, response.get("Location", "")
    if cookie := response.cookies.get("messages"):
        onward = RequestFactory().get("/", HTTP_COOKIE=f"messages={cookie.coded_value}")
        answer.complains = any(message.level == ERROR for message in CookieStorage(onward))
    return answer


class _Environs(RequestFactory):
    def request(self, **request):
        return self._base_environ(**request)
