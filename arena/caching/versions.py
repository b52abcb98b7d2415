"""Who is asking, whether the site is private, and whether the database has changed, in one query."""

import time
from collections.abc import Callable
from copy import copy
from typing import Any, NamedTuple
from weakref import WeakSet

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.db import InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse

from arena.accounts.models import User
from arena.accounts.tokens import digest_of
from arena.caching.memory import Memory

TAKE_TOKENS = ("/api/", "/metrics")
"""Every other address knows a user only by their session."""

USER_BYTES = 2000
"""About how much memory a `User` takes."""

_ASK = """
SELECT pg_current_snapshot()::text, last_value, (SELECT private FROM accounts_admission), {}
FROM caching_edits
"""
_WITH_TOKEN = _ASK.format("""(
    SELECT username FROM accounts_token, accounts_user account
    WHERE digest = $1 AND account.id = user_id AND is_active
)""")
_AS_VISITOR = _ASK.format("NULL")
_AS_USER = _ASK.format("""(
    SELECT ARRAY[session_key || session_data || account::text] || ARRAY(
        SELECT team_id FROM accounts_membership WHERE person_id = account.id AND left_at IS NULL ORDER BY 1
    )::text[] FROM django_session, accounts_user account
    WHERE session_key = $1 AND expire_date > statement_timestamp() AND account.id = $2
)""")
# Planning one of these costs Postgres more than running it, so each connection plans them once.
_PREPARE = f"""
PREPARE arrive_as_visitor AS {_AS_VISITOR};
PREPARE arrive_with_token AS {_WITH_TOKEN};
PREPARE arrive_as_user AS {_AS_USER}
"""
_prepared = WeakSet[object]()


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


class Arrival(NamedTuple):
    version: Version
    site_is_private: bool
    viewer: Viewer | None = None
    token_is_valid: bool = False


viewers = Memory[tuple[Viewer, User]](most_bytes=8 * 2**20)
"""The sessions that Django has authenticated, by their keys, each with the user that it loaded."""


def arrival_of(request: HttpRequest) -> Arrival:
    """It is read once for each request."""
    if "arrival" not in vars(request):
        vars(request)["arrival"] = _read(request)
    arrival: Arrival = vars(request)["arrival"]
    return arrival


def _read(request: HttpRequest) -> Arrival:
    scheme, _, token = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    if scheme.lower() == "bearer" and request.path_info.startswith(TAKE_TOKENS):
        arrival, holder = _ask("EXECUTE arrive_with_token(%s)", digest_of(token.strip()))
        return arrival._replace(token_is_valid=holder is not None)
    key = request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
    return _with_session(request, key) if key.isalnum() else _ask("EXECUTE arrive_as_visitor")[0]


def _with_session(request: HttpRequest, key: str) -> Arrival:
    """Django authenticates a session once, and again whenever its row or its account has changed."""
    known, person = viewers.get(key) or (None, None)
    user_id = known.user_id if known else int(request.session.get(SESSION_KEY, 0))
    arrival, found = _ask("EXECUTE arrive_as_user(%s, %s)", key, user_id)
    if not found:
        return arrival
    viewer = Viewer(user_id, " ".join(found), tuple(sorted([user_id, *map(int, found[1:])])))
    if person and known == viewer:
        if request.method in ("GET", "HEAD"):  # Django would only read the same two rows again.
            request.user, request.session.accessed = copy(person), True
        return arrival._replace(viewer=viewer)
    # The rows are read before Django's check, so a change between the two is noticed next time.
    if not isinstance(request.user, User) or request.user.pk != user_id:
        return arrival
    request.user.owner_ids = frozenset(viewer.owner_ids)
    viewers.keep(key, (viewer, copy(request.user)), len(viewer.rows) + USER_BYTES)
    return arrival._replace(viewer=viewer)


def _ask(query: str, *parameters: str | int) -> tuple[Arrival, Any]:
    at = time.monotonic()
    # This query takes the place of Django's check that a kept connection still works.
    wrapper: Any = connection  # The type stubs lack this attribute.
    unchecked, wrapper.health_check_done = not wrapper.health_check_done, True
    try:
        writes, edits, private, found = _run(query, parameters)
    except (InterfaceError, OperationalError):
        if not (unchecked and connection.connection) or connection.in_atomic_block:
            raise
        connection.close()
        writes, edits, private, found = _run(query, parameters)
    return Arrival(Version(writes, edits, at), bool(private)), found


def _run(query: str, parameters: tuple[str | int, ...]) -> Any:
    with connection.cursor() as cursor:
        if connection.connection not in _prepared:
            with connection.wrap_database_errors:
                connection.connection.execute(_PREPARE)
            _prepared.add(connection.connection)
        cursor.execute(query, parameters)
        return cursor.fetchone()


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
