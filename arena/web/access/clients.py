"""Where a request comes from: its network address, and whether its browser has logged in before."""

from ipaddress import IPv6Address, IPv6Network, ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare, salted_hmac

from arena.accounts.models import User

COOKIE = "known_browser"
COOKIE_SECONDS = 365 * 24 * 3600
ACCOUNTS_A_BROWSER = 10


def address_of(request: HttpRequest) -> str:
    """Gives the client's address. Only the X-Forwarded-For entries that our proxies added are trusted."""
    hops = [*request.headers.get("X-Forwarded-For", "").split(","), request.META.get("REMOTE_ADDR", "")]
    for hop in hops[-1 - settings.BOTYARD_PROXIES :]:
        try:
            address = ip_address(_without_port(hop.strip()))
        except ValueError:
            continue
        if isinstance(address, IPv6Address):  # One subscriber has a whole /64, so it counts as one address.
            return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
        return str(address)
    return "unknown"


def _without_port(hop: str) -> str:
    """
    >>> [_without_port(hop) for hop in ("192.0.2.1:80", "[2001:db8::1]:80", "2001:db8::1")]
    ['192.0.2.1', '2001:db8::1', '2001:db8::1']
    """
    if hop.startswith("["):
        return hop[1:].partition("]")[0]
    return hop.partition(":")[0] if hop.count(":") == 1 else hop


def is_known_to(request: HttpRequest, user: User) -> bool:
    """Whether this browser has logged in as the user since their password was last changed."""
    mark = _mark(user)
    return any(constant_time_compare(each, mark) for each in _marks(request))


def remember_browser(request: HttpRequest, response: HttpResponse, user: User) -> HttpResponse:
    marks = list(dict.fromkeys([_mark(user), *_marks(request)]))[:ACCOUNTS_A_BROWSER]
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(COOKIE, ".".join(marks), COOKIE_SECONDS, secure=secure, httponly=True, samesite="Lax")
    return response


def _mark(user: User) -> str:
    return salted_hmac(COOKIE, f"{user.pk} {user.password}", algorithm="sha256").hexdigest()[:32]


def _marks(request: HttpRequest) -> list[str]:
    marks = request.COOKIES.get(COOKIE, "").split(".")[:ACCOUNTS_A_BROWSER]
    return [mark for mark in marks if len(mark) == 32 and mark.isascii() and mark.isalnum()]
