"""Calls to a Botyard site's API, with each error as one clear line."""

import os
import ssl
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx

from botyard.errors import CommandError, UsageError
from engines import Json

PATIENCE_SECONDS = 120
_TEMPORARY_STATUSES = (429, 502, 503, 504)


class Unavailable(CommandError):
    """The site is busy or cannot be reached, so a later try may work."""

    def __init__(self, message: str, answered: bool) -> None:
        super().__init__(message)
        self.answered = answered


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
        self._token = token
        self._follows_redirects = not token
        self._advice = ""
        self._direct = parts.hostname in ("localhost", "127.0.0.1", "::1") or proxy_bypass(parts.netloc)

    @classmethod
    def to_read(cls, url: str, token: str | None = None) -> "Site":
        """For reading matches, which needs a token only on a private site.

        The default token is BOTYARD_TOKEN, unless BOTYARD_SITE says that it is another site's. Redirects are
        followed, and httpx leaves the token out of one that leads to another site.
        """
        site, home = cls(url), os.environ.get("BOTYARD_SITE", "").strip()
        site._advice = (
            f"It is private. Make a token at {site.url}/account/, "
            f"then set BOTYARD_SITE={site.url} and BOTYARD_TOKEN to that token."
        )
        if not token and (token := os.environ.get("BOTYARD_TOKEN")) and home and not site._is_at(home):
            token = None
            site._advice += f" The present BOTYARD_TOKEN was not sent, because it is for {home}."
        if token := (token or "").strip():
            if not (token.isascii() and token.isprintable()):
                raise UsageError(
                    f"The token has characters that no token has. Copy it from {site.url}/account/."
                )
            site._token, site._advice = token, ""
        return site

    def _is_at(self, address: str) -> bool:
        """Whether the scheme, host and port are the same, however they are written."""
        try:
            ours, theirs = httpx.URL(self.url.lower()), httpx.URL(address.lower())
            return (ours.scheme, ours.raw_host, ours.port) == (theirs.scheme, theirs.raw_host, theirs.port)
        except httpx.InvalidURL:
            return False

    @cached_property
    def _client(self) -> httpx.Client:
        # Left to itself, httpx ignores the system's certificates, and fails if ALL_PROXY names a SOCKS proxy.
        proxies = {} if self._direct else getproxies()
        return httpx.Client(
            base_url=f"{self.url}/api/v1/",
            headers={"Authorization": f"Bearer {self._token}"} if self._token else {},
            follow_redirects=self._follows_redirects,
            timeout=PATIENCE_SECONDS,
            transport=_transport(None),
            mounts={f"{kind}://": _transport(proxies[kind]) for kind in {"http", "https"} & proxies.keys()},
        )

    @contextmanager
    def open(self, route: str, method: str = "GET", **request: Any) -> Iterator[httpx.Response]:
        """A successful answer whose body is still to be read. `request` holds httpx's arguments."""
        try:
            response = self._client.send(self._client.build_request(method, route, **request), stream=True)
        except (httpx.HTTPError, httpx.InvalidURL, ValueError, ImportError) as error:
            raise self._out_of_reach(error) from None
        with closing(response):
            if not response.is_success:
                advice = self._advice if response.status_code == 401 else ""
                message = f"{self.url} answered {response.status_code}: {advice or _detail(response)}"
                temporary = response.status_code in _TEMPORARY_STATUSES
                raise Unavailable(message, True) if temporary else CommandError(message)
            yield response

    def call(self, route: str, method: str = "GET", **request: Any) -> Json:
        try:
            with self.open(route, method, **request) as response:
                response.read()
                answer = response.json()
        except httpx.HTTPError as error:
            raise self._out_of_reach(error) from None
        except (ValueError, RecursionError):
            raise self.not_botyard() from None
        if not isinstance(answer, dict):
            raise self.not_botyard()
        return answer

    def upload(self, route: str, fields: Mapping[str, str], archive: bytes) -> Json:
        """Posts a form whose `file` is a zip."""
        form = {name: value.encode(errors="replace") for name, value in fields.items()}
        return self.call(route, "POST", data=form, files={"file": ("bot.zip", archive)})

    def not_botyard(self) -> CommandError:
        return CommandError(f"{self.url} does not answer as a Botyard site does.")

    def _out_of_reach(self, error: Exception) -> Unavailable:
        return Unavailable(f"Cannot reach {self.url}: {str(error).rstrip('.')}.", False)


def _transport(proxy: str | None) -> httpx.HTTPTransport:
    """It keeps no connection open between calls, since the site may close one during a pause."""
    return httpx.HTTPTransport(
        verify=ssl.create_default_context(),
        proxy=f"http://{proxy}" if proxy and "://" not in proxy else proxy,
        limits=httpx.Limits(max_keepalive_connections=0),
    )


def _detail(response: httpx.Response) -> str:
    if response.is_redirect:
        target = response.headers.get("Location")
        return f"it redirects to {target!r}. If you trust that address, use it as the site."
    try:
        response.read()
        return str(response.json()["detail"])
    except (httpx.HTTPError, ValueError, RecursionError, TypeError, KeyError):
        return f"{response.reason_phrase}. Is it a Botyard site?"
