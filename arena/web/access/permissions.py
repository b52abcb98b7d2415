"""Who is asking, and what they may do."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from arena.accounts.models import User

View = Callable[..., HttpResponseBase]


def user_of(request: HttpRequest) -> User:
    """For views behind `login_required`."""
    assert isinstance(request.user, User)
    return request.user


def manages(request: HttpRequest, owner_id: int | None) -> bool:
    """A person's seat in a match has no owner, and nothing to manage."""
    return owner_id is not None and isinstance(request.user, User) and request.user.may_manage(owner_id)


def is_own(request: HttpRequest, owner_id: int | None) -> bool:
    return isinstance(request.user, User) and request.user.is_or_is_in(owner_id)


def require_manager(request: HttpRequest, owner_id: int) -> None:
    if not manages(request, owner_id):
        raise PermissionDenied("This is only for the bot's owner and the site's staff.")


def staff_required(view: View) -> View:
    """Sends a visitor to log in, and refuses a user who is not staff."""

    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        if not user_of(request).is_staff:
            raise PermissionDenied("This is only for the site's staff.")
        return view(request, **kwargs)

    return login_required(guarded)
