"""The answers to a request that raised, and to one that the web server refuses before any view runs."""

import sys

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from arena import outages
from arena.api.errors import error as api_error
from arena.intake.limits import MAX_UPLOAD_BYTES, MIB


def server_error(request: HttpRequest) -> HttpResponse:
    """Django's `handler500`. Unlike a middleware's hook, it also sees what other middleware raises."""
    error = sys.exception()
    status, reason = 500, None
    if error and outages.is_outage(error):
        status, reason = 503, outages.explain(error)
    elif outages.is_lost_race(error):
        status, reason = 409, outages.LOST_RACE
    response: HttpResponse
    if request.path.startswith("/api/"):
        response = api_error(
            status, reason or "Something broke on our side. The server's log has the details."
        )
    else:  # Rendered without the request, whose user would have to come from the database.
        response = HttpResponse(render_to_string(f"{status}.html", {"reason": reason}), status=status)
    response["Cache-Control"] = "no-store"
    if status == 503:
        response["Retry-After"] = outages.RETRY_SECONDS
    return response


def too_large(path: str) -> HttpResponse:
    reason = (
        f"What you sent is over {MAX_UPLOAD_BYTES // MIB} MiB, the limit for an upload. "
        "Leave out what the bot does not need to play, and send it again."
    )
    return _refusal(path, 413, "That is too large", reason)


def too_busy(path: str) -> HttpResponse:
    reason = "The site has no room for this request just now. Try again in a moment."
    response = _refusal(path, 503, "The site is busy", reason)
    response["Retry-After"] = outages.RETRY_SECONDS
    return response


def _refusal(path: str, status: int, title: str, reason: str) -> HttpResponse:
    """It runs in the web server's event loop, so it must not use the database."""
    if path.startswith("/api/"):
        return api_error(status, reason)
    page = render_to_string("refused.html", {"status": status, "title": title, "reason": reason})
    return HttpResponse(page, status=status)
