"""Calls to a Botyard site's API, with errors as one clear line."""

import json
import urllib.error
import urllib.request
from http.client import HTTPException
from urllib.parse import urlsplit

from botyard.errors import CommandError, UsageError
from engines import Json

PATIENCE_SECONDS = 120


class Site:
    def __init__(self, url: str, token: str | None = None) -> None:
        """`url` is the address of any of its pages."""
        try:
            parts = urlsplit(url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid:
            raise UsageError(f"{url!r} is not a site's address. Write it like http://127.0.0.1:8000.")
        self.url = f"{parts.scheme}://{parts.netloc}"
        self._token = token

    def call(self, route: str, body: bytes | None = None, content_type: str = "application/json") -> Json:
        """A GET, or with a body a POST."""
        request = urllib.request.Request(f"{self.url}/api/v1/{route}", body, {"Content-Type": content_type})
        if self._token:
            request.add_unredirected_header("Authorization", f"Bearer {self._token}")
        try:
            with urllib.request.urlopen(request, timeout=PATIENCE_SECONDS) as response:
                answer: Json = json.load(response)
        except urllib.error.HTTPError as error:
            raise CommandError(f"{self.url} answered {error.code}: {_detail(error)}") from None
        except (OSError, HTTPException) as error:
            raise CommandError(f"Cannot reach {self.url}: {getattr(error, 'reason', error)}.") from None
        except ValueError:
            raise CommandError(f"{self.url} does not answer as a Botyard site does.") from None
        return answer


def _detail(error: urllib.error.HTTPError) -> str:
    try:
        return str(json.load(error)["detail"])
    except (ValueError, TypeError, KeyError):
        return f"{error.reason}. Is it a Botyard site?"
