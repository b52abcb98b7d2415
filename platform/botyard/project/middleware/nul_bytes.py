"""Refuses an admin URL that holds a NUL character, which Django would pass on and Postgres rejects."""

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse

from arena.web.middleware import Handler


def no_nul_in_the_admin(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path.startswith("/admin/") and "%00" in request.get_full_path():
            raise BadRequest("The address holds a NUL character.")
        return get_response(request)

    return middleware
