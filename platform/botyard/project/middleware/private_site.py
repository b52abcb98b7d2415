"""The one place that enforces a private site. It runs before every view, and so before every cache."""

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers

from arena.api.errors import error
from arena.caching.versions import TAKE_TOKENS, arrival_of
from arena.web.middleware import Handler

WAYS_IN = ("/login/", "/admin/login/", "/logout/", "/signup/", "/reset/")
"""All that a visitor may open, besides /healthz, reset links and static files."""

NEEDS_TOKEN = (
    "This site is private. Make a token on your account page, and send `Authorization: Bearer <token>`."
)
WRONG_TOKEN = "This site is private, and that token is not valid. Make a new one on your account page."


def keep_visitors_out(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path_info == "/healthz" or not (arrival := arrival_of(request)).site_is_private:
            return get_response(request)
        # Pages link to the API's reference and downloads, so a session may read what the API tells anyone.
        if arrival.viewer or arrival.token_is_valid:
            response = get_response(request)
        else:
            vars(request)["shut_out"] = True  # The page's frame then offers only logging in and signing up.
            response = get_response(request) if _is_way_in(request.path_info) else _refusal(request)
        # A browser may keep nothing either, since the next person at that computer may be a visitor.
        add_never_cache_headers(response)
        return response

    return middleware


def _is_way_in(path: str) -> bool:
    return path.removesuffix("/") + "/" in WAYS_IN or path.startswith("/reset/")


def _refusal(request: HttpRequest) -> HttpResponse:
    """It is the same whether or not the address exists."""
    if request.path_info.startswith(TAKE_TOKENS) and request.path_info != "/api/v1/docs":
        return error(401, WRONG_TOKEN if "Authorization" in request.headers else NEEDS_TOKEN)
    return redirect_to_login(request.get_full_path())
