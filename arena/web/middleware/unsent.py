"""Tells the user when a form was not acted on, because the session had changed or its address was opened."""

from pathlib import PurePosixPath
from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.contrib.messages.storage.cookie import CookieStorage
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import is_valid_path, reverse

from arena.web.middleware import Handler
from arena.web.middleware.once import is_another_accounts

COOKIE = "unsent_form"
COOKIE_SECONDS = 3600
LOG_IN_FIRST = "You are not logged in any more, so nothing was done. Log in, and then try again."
TRY_AGAIN = "Nothing was done, because your session had ended. You are logged in now, so try again."


def explain_unsent_forms(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if is_another_accounts(request):
            return render(request, "403_csrf.html", {"another_account": True}, status=403)
        response = get_response(request)
        if response.status_code == 405 and not request.path.startswith("/api/"):
            return _wrong_method(request, response["Allow"])
        if request.method != "POST" or response.status_code != 302:
            return response
        if not request.user.is_authenticated and _asks_to_log_in(response):
            return _through_log_in(request, response)
        if request.user.is_authenticated and COOKIE in request.COOKIES:  # They have just logged in.
            messages.warning(request, TRY_AGAIN)
            response.delete_cookie(COOKIE, samesite="Lax")
        return response

    return middleware


def _asks_to_log_in(response: HttpResponse) -> bool:
    target = urlsplit(response["Location"])
    return target.path in (reverse("login"), reverse("admin:login")) and target.query.startswith("next=")


def _through_log_in(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Logging in leads back to the page that held the form, since the form's own address may have no page."""
    page = request.headers.get("Referer", "")
    if page.startswith(site := request.build_absolute_uri("/")):
        response = redirect_to_login("/" + page.removeprefix(site))
    messages.error(request, LOG_IN_FIRST)
    response.set_cookie(
        COOKIE, "1", COOKIE_SECONDS, secure=request.is_secure(), httponly=True, samesite="Lax"
    )
    return response


def _wrong_method(request: HttpRequest, allowed: str) -> HttpResponse:
    above = (f"{parent}/" for parent in PurePosixPath(request.path).parents[:-1])
    nearest = next(filter(is_valid_path, above), "/")
    if any(str(message) == TRY_AGAIN for message in CookieStorage(request)):
        return redirect(nearest)  # The browser did not say which page held the form.
    response = render(request, "405.html", {"nearest": nearest}, status=405)
    response["Allow"] = allowed
    return response
