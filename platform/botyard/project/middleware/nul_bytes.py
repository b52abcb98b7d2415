"""Django's admin hands parts of an address to Postgres unchecked, and Postgres takes no NUL."""

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse

from botyard.project.middleware.content_security import Handler


def no_nul_in_the_admin(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path.startswith("/admin/") and "%00" in request.get_full_path():
            raise BadRequest("The address holds a NUL character.")
        return get_response(request)

    return middleware
