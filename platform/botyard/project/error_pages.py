"""The answer to a request that raised: 503 in an outage, otherwise 500."""

import sys

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from arena import outages
from arena.api.errors import error as api_error


def server_error(request: HttpRequest) -> HttpResponse:
    """Django's `handler500`. Unlike a middleware's hook, it also sees what other middleware raises."""
    error = sys.exception()
    reason = outages.explain(error) if error and outages.is_outage(error) else None
    status = 503 if reason else 500
    response: HttpResponse
    if request.path.startswith("/api/"):
        response = api_error(
            status, reason or "Something broke on our side. The server's log has the details."
        )
    else:  # Rendered without the request, whose user would have to come from the database.
        response = HttpResponse(render_to_string(f"{status}.html", {"reason": reason}), status=status)
    response["Cache-Control"] = "no-store"
    if reason:
        response["Retry-After"] = outages.RETRY_SECONDS
    return response
