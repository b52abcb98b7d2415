"""Who is asking, and whether the database has changed. For a known session it takes one query."""

import time
from collections.abc import Callable
from typing import NamedTuple

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.db import connection
from django.http import HttpRequest, HttpResponse

from arena.accounts.models import User
from arena.caching.memory import Memory

_ASK = "SELECT pg_current_snapshot()::text, last_value, {} FROM caching_edits"
_AS_VISITOR = _ASK.format("NULL")
_AS_USER = _ASK.format("""(
    SELECT session_key || session_data || account::text || ARRAY(
        SELECT team_id FROM accounts_membership WHERE person_id = account.id AND left_at IS NULL ORDER BY 1
    )::text FROM django_session, accounts_user account
    WHERE session_key = %s AND expire_date > statement_timestamp() AND account.id = %s
)""")


class Version(NamedTuple):
    """The state of the database when a request arrived."""

    writes: str
    """It changes whenever a transaction that wrote anything ends."""
    edits: int
    """How many times users have changed something, on a page or through the API."""
    at: float
    """By `time.monotonic`."""


class Viewer(NamedTuple):
    user_id: int
    rows: str
    """The whole rows of their session and their account, and their teams. It differs after any change."""
    owner_ids: tuple[int, ...]
    """Their own id, and their teams'."""


viewers = Memory[Viewer](most_bytes=8 * 2**20)
"""The sessions that Django has authenticated, by their keys."""


def current_version() -> Version:
    return _ask(_AS_VISITOR)[0]


def version_and_viewer(request: HttpRequest) -> tuple[Version, Viewer | None]:
    """Django authenticates a session once, and again whenever its row or its account has changed."""
    if not (key := request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")).isalnum():
        return current_version(), None
    known = viewers.get(key)
    user_id = known.user_id if known else int(request.session.get(SESSION_KEY, 0))
    version, rows = _ask(_AS_USER, key, user_id)
    if known and known.rows == rows:
        return version, known
    # The rows are read before Django's check, so a change between the two is noticed next time.
    if not rows or not isinstance(request.user, User) or request.user.pk != user_id:
        return version, None
    viewers.keep(key, viewer := Viewer(user_id, rows, tuple(sorted(request.user.owner_ids))), len(rows))
    return version, viewer


def _ask(query: str, *parameters: str | int) -> tuple[Version, str | None]:
    at = time.monotonic()
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        writes, edits, rows = cursor.fetchone()
    return Version(writes, edits, at), rows


def count_edits(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware that outdates every process's copies before a user is told that their action is done."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        acted = request.method not in ("GET", "HEAD", "OPTIONS") and response.status_code < 400
        if acted and (getattr(request, "auth", None) or request.user.is_authenticated):
            with connection.cursor() as cursor:
                cursor.execute("SELECT nextval('caching_edits')")
        return response

    return middleware
