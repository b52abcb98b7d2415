"""Calls to a Botyard site's API, with errors as one clear line."""

import json
import secrets
import urllib.error
import urllib.request
from collections.abc import Mapping
from http.client import HTTPException, HTTPResponse
from urllib.parse import urlsplit

from botyard.errors import CommandError, UsageError
from engines import Json

PATIENCE_SECONDS = 120
_PASSING = (429, 502, 503, 504)


class Unavailable(CommandError):
    """The site is busy or out of reach, which may pass."""

    def __init__(self, message: str, answered: bool) -> None:
        super().__init__(message)
        self.answered = answered


class _StayPut(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *_: object, **__: object) -> None:
        return None


class Site:
    def __init__(self, url: str, token: str | None = None) -> None:
        """`url` is the address of any of its pages. With a token, no redirect is followed."""
        try:
            parts = urlsplit(url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid:
            raise UsageError(f"{url!r} is not a site's address. Write it like http://127.0.0.1:8000.")
        self.url = f"{parts.scheme}://{parts.netloc}"
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        handlers: list[urllib.request.BaseHandler] = [_StayPut()] if token else []
        if parts.hostname in ("localhost", "127.0.0.1", "::1"):  # To a proxy that would mean itself.
            handlers.append(urllib.request.ProxyHandler({}))
        self._opener = urllib.request.build_opener(*handlers)

    def open(self, route: str, body: bytes | None = None, kind: str = "application/json") -> HTTPResponse:
        """A GET, or with a body a POST."""
        headers = {"Content-Type": kind, **self._headers}
        try:
            request = urllib.request.Request(f"{self.url}/api/v1/{route}", body, headers)
            response: HTTPResponse = self._opener.open(request, timeout=PATIENCE_SECONDS)
        except urllib.error.HTTPError as error:
            message = f"{self.url} answered {error.code}: {_detail(error)}"
            raise Unavailable(message, True) if error.code in _PASSING else CommandError(message) from None
        except (OSError, HTTPException, ValueError) as error:
            raise self._out_of_reach(error) from None
        return response

    def call(self, route: str, body: bytes | None = None, kind: str = "application/json") -> Json:
        try:
            with self.open(route, body, kind) as response:
                answer = json.load(response)
        except (OSError, HTTPException) as error:
            raise self._out_of_reach(error) from None
        except ValueError:
            raise self.stranger() from None
        if not isinstance(answer, dict):
            raise self.stranger()
        return answer

    def upload(self, route: str, fields: Mapping[str, str], archive: bytes) -> Json:
        """Posts a form whose `file` is a zip."""
        boundary = secrets.token_hex(16)
        parts = [(f'name="{name}"', value.encode(errors="replace")) for name, value in fields.items()]
        parts.append(('name="file"; filename="bot.zip"', archive))
        body = b"".join(
            f"--{boundary}\r\nContent-Disposition: form-data; {about}\r\n\r\n".encode() + content + b"\r\n"
            for about, content in parts
        )
        ending = f"--{boundary}--\r\n".encode()
        return self.call(route, body + ending, f"multipart/form-data; boundary={boundary}")

    def stranger(self) -> CommandError:
        return CommandError(f"{self.url} does not answer as a Botyard site does.")

    def _out_of_reach(self, error: Exception) -> Unavailable:
        return Unavailable(f"Cannot reach {self.url}: {getattr(error, 'reason', error)}.", False)


def _detail(error: urllib.error.HTTPError) -> str:
    if 300 <= error.code < 400:
        return (
            f"it redirects to {error.headers['Location']!r}. If you trust that address, use it as the site."
        )
    try:
        return str(json.load(error)["detail"])
    except (OSError, HTTPException, ValueError, TypeError, KeyError):
        return f"{error.reason}. Is it a Botyard site?"
