"""The content security policy: a page loads only this site's files, and runs no inline script or style."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from arena.web.middleware import Handler

POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'"
# The stylesheet of Swagger UI holds its icons as data: URLs.
_EXCEPTIONS = {"/api/v1/docs": f"{POLICY}; img-src 'self' data:"}


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if not (settings.DEBUG and response.status_code >= 400):  # Django's debug pages are styled inline.
            response.setdefault("Content-Security-Policy", _EXCEPTIONS.get(request.path_info, POLICY))
        return response

    return middleware
