"""Who is calling. The API knows tokens only, never cookies, so other sites cannot forge a call."""

from typing import TypeVar

from django.http import HttpRequest
from ninja.errors import HttpError
from ninja.security import HttpBearer

from arena.accounts import tokens
from arena.accounts.models import User
from arena.api.schemas import one
from arena.submissions.models import Bot, Submission

Owned = TypeVar("Owned", Bot, Submission)


class Bearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User:
        user = tokens.holder_of(token.strip())
        if user is None:
            raise HttpError(401, "That token is not valid. Make a new one on your account page.")
        return user


def _visitor(request: HttpRequest) -> bool:
    return True


TOKEN = Bearer()
TOKEN_OR_NONE = [TOKEN, _visitor]
TOKEN_IS_OPTIONAL: dict[str, object] = {"security": [{}]}
"""The `openapi_extra` of a route that takes TOKEN_OR_NONE."""


def caller_if_any(request: HttpRequest) -> User | None:
    user = getattr(request, "auth", None)
    return user if isinstance(user, User) else None


def caller(request: HttpRequest) -> User:
    """The token's holder, on a route that asks for TOKEN."""
    user = caller_if_any(request)
    assert user is not None
    return user


def require_staff(request: HttpRequest) -> None:
    if not caller(request).is_staff:
        raise HttpError(403, "Only staff may do that.")


def owned(request: HttpRequest, model: type[Owned], id: int) -> Owned:
    row = one(model, pk=id)
    if not caller(request).may_manage(row.owner_id):
        raise HttpError(403, f"{model.__name__} {id} is not yours.")
    return row
