"""Every error leaves the API as `{"detail": "<a sentence>"}`."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django.core.exceptions import BadRequest, SuspiciousOperation
from django.db import IntegrityError, InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.http.multipartparser import MultiPartParserError
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError

from arena import outages
from arena.refusals import Forbidden, Gone, OverQuota, Refused, Stale

View = Callable[..., HttpResponse]

logger = logging.getLogger(__name__)


def error(status: int, detail: str) -> JsonResponse:
    response = JsonResponse({"detail": detail}, status=status)
    if status == 401:
        response["WWW-Authenticate"] = "Bearer"
    return response


def _invalid(problem: ValidationError) -> JsonResponse:
    sentences = (f"{_field(each['loc'])}: {each['msg'].rstrip('.')}." for each in problem.errors[:5])
    return error(400, " ".join(sentences))


def _field(location: tuple[str | int, ...]) -> str:
    """The innermost name in pydantic's path to a value."""
    return next(part for part in reversed(location) if isinstance(part, str))


def _over_quota(problem: OverQuota) -> JsonResponse:
    if problem.seconds is None:
        return error(409, str(problem))
    response = error(429, str(problem))
    response["Retry-After"] = problem.seconds
    return response


def _unreadable(problem: Exception) -> JsonResponse:
    return error(400, f"The request could not be read: {str(problem).rstrip('.')}.")


def _database_error(problem: Exception) -> JsonResponse:
    if outages.is_lost_race(problem):
        logger.warning("A request lost a race: %s", problem)
        return error(409, outages.LOST_RACE)
    if not outages.is_outage(problem):
        raise problem
    response = error(503, outages.explain(problem))
    response["Retry-After"] = outages.RETRY_SECONDS
    return response


_ANSWERS: dict[type[Exception], Callable[[Any], JsonResponse]] = {
    AuthenticationError: lambda _: error(401, "This needs a token: send `Authorization: Bearer <token>`."),
    HttpError: lambda problem: error(problem.status_code, f"{str(problem).rstrip('.')}."),
    ValidationError: _invalid,
    Refused: lambda problem: error(400, str(problem)),
    Forbidden: lambda problem: error(403, str(problem)),
    Stale: lambda problem: error(409, str(problem)),
    Gone: lambda problem: error(410, str(problem)),
    OverQuota: _over_quota,
    BadRequest: _unreadable,
    MultiPartParserError: _unreadable,
    SuspiciousOperation: _unreadable,
    IntegrityError: _database_error,
    InterfaceError: _database_error,
    OperationalError: _database_error,
}


def answer_errors(api: NinjaAPI) -> None:
    for kind, answer in _ANSWERS.items():
        api.add_exception_handler(kind, lambda request, problem, answer=answer: answer(problem))  # type: ignore[misc]


def with_our_conventions(view: View) -> View:
    """Treats an empty query parameter as absent, and answers a 405 in JSON. Ninja has no hook for either."""

    @wraps(view)
    def wrapped(request: HttpRequest, **parts: str) -> HttpResponse:
        given = [(name, value) for name, value in request.GET.items() if value]
        request.GET = QueryDict(urlencode(given))
        response = view(request, **parts)
        if response.status_code != 405:
            return response
        refusal = error(405, f"This route takes only {response['Allow']}.")
        refusal["Allow"] = response["Allow"]
        return refusal

    return wrapped


@csrf_exempt
def no_such_route(request: HttpRequest) -> JsonResponse:
    return error(404, "There is no such route. Routes have no slash at the end; /api/v1/docs lists them.")
