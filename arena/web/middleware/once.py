"""A form that is sent twice acts once, and the second copy gets the first one's answer.

Each rendering of a form carries a random key. Two requests are copies if they have the same key, address,
fields and files. A request with no key, as from a script, is always acted on.

This middleware stands outside those for sessions and CSRF. Signing up and logging in change both cookies, so
the second copy would otherwise be turned away, or would leave the browser without its new session.
"""

import json
import secrets
import time
from hashlib import sha256
from http.cookies import SimpleCookie
from typing import NamedTuple

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.messages.storage.cookie import CookieStorage
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.response import ResponseHeaders

from arena.accounts import sent_forms
from arena.web.middleware import Handler

KEY_FIELD = "form_key"
DOUBLE_CLICK_SECONDS = 2
"""A copy that comes later than this after the answer is told that it changed nothing."""
SENT_ALREADY = "You had already sent that form, so nothing was done this time. To repeat it, reload its page."

_BROWSER_COOKIES = (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME)


class Answer(NamedTuple):
    status: int
    headers: dict[str, str]
    cookies: list[str]
    text: str
    said: str
    """The messages that it left for the next page."""
    browser_before: list[str]
    browser_after: list[str]
    """The CSRF and session cookies, as the request had them and as the response left them."""
    user_id: int | None
    at: float


def new_key(user_id: int | None) -> str:
    """A key ends with the id of the user for whom the form was rendered, if there is one."""
    return f"{secrets.token_urlsafe(24)}.{user_id or ''}"


def is_another_accounts(request: HttpRequest) -> bool:
    """Whether someone else has logged in to this browser since the form was rendered."""
    rendered_for = request.POST[KEY_FIELD].partition(".")[2] if _has_key(request) else ""
    return bool(rendered_for) and request.user.is_authenticated and rendered_for != str(request.user.pk)


def shows_outcome(response: HttpResponse) -> HttpResponse:
    """For a view that acts and then answers with a page. Any other page is taken to be a refusal."""
    vars(response)["shows_outcome"] = True
    return response


def act_once(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if not _has_key(request):
            return get_response(request)
        content = _content(request)
        with sent_forms.one_at_a_time(content):
            kept = sent_forms.answer_to(content)
            if kept and _may_see(request, first := Answer(**json.loads(kept))):
                return _repeat(request, first)
            response = get_response(request)
            if answer := _answer_to_keep(request, response):
                sent_forms.keep(content, json.dumps(answer._asdict()).encode())
            return response

    return middleware


def _has_key(request: HttpRequest) -> bool:
    # The API reads its own bodies. Without the cookie, the CSRF check refuses a form before reading it.
    is_form = request.method == "POST" and not request.path.startswith("/api/")
    return is_form and settings.CSRF_COOKIE_NAME in request.COOKIES and bool(request.POST.get(KEY_FIELD))


def _content(request: HttpRequest) -> bytes:
    # The CSRF token is left out, since it differs when Back fetches the page again.
    fields = sorted(each for each in request.POST.lists() if each[0] != "csrfmiddlewaretoken")
    files = []
    for field in request.FILES:
        for file in request.FILES.getlist(field):
            files.append((field, file.name, sha256(file.read()).hexdigest()))
            file.seek(0)
    return json.dumps([request.get_full_path(), fields, files]).encode()


def _browser(request: HttpRequest) -> list[str]:
    return [request.COOKIES.get(name, "") for name in _BROWSER_COOKIES]


def _answer_to_keep(request: HttpRequest, response: HttpResponse) -> Answer | None:
    """None if nothing was done, so that the same form can be tried again."""
    if not (response.status_code in (302, 303) or hasattr(response, "shows_outcome")):
        return None
    said = list(messages.get_messages(request))[len(CookieStorage(request)) :]
    if any(message.level == messages.ERROR for message in said):
        return None
    if not (request.user.is_authenticated or said):  # Strangers cannot fill the table by logging out.
        return None
    cookies = request.COOKIES | {name: cookie.value for name, cookie in response.cookies.items()}
    return Answer(
        status=response.status_code,
        headers=dict(response.headers),
        cookies=[cookie.OutputString() for cookie in response.cookies.values()],
        text=response.text,
        said=" ".join(map(str, said)),
        browser_before=_browser(request),
        browser_after=[cookies.get(name, "") for name in _BROWSER_COOKIES],
        user_id=request.user.pk,
        at=time.time(),
    )


def _may_see(request: HttpRequest, first: Answer) -> bool:
    """Only the browser that sent the form may, and only while its user is still logged in."""
    if _browser(request) not in (first.browser_before, first.browser_after):
        return False
    request.session = SessionStore(first.browser_after[1])
    return auth.get_user(request).pk == first.user_id


def _repeat(request: HttpRequest, first: Answer) -> HttpResponse:
    location = first.headers.get("Location")
    response = HttpResponseRedirect(location) if location else HttpResponse(first.text)
    response.status_code, response.headers = first.status, ResponseHeaders(first.headers)
    for cookie in first.cookies:
        response.cookies.update(SimpleCookie(cookie))
    if location and time.time() > first.at + DOUBLE_CLICK_SECONDS:
        # What was said then may no longer be true.
        said = f" The first time, the answer was: {first.said}" if first.said else ""
        note = CookieStorage(request)
        note.add(messages.WARNING, SENT_ALREADY + said)
        note.update(response)
    return response
