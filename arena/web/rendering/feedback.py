"""Shows the user why the domain refused a request: as a message on the next page, or on their form."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.forms import BaseForm, ValidationError
from django.http import HttpRequest

from arena.accounts.rate_limits import Throttled
from arena.refusals import Refused


@contextmanager
def outcome_message(request: HttpRequest, success: str = "") -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, success)  # Django shows no empty message.


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        error = ValidationError(str(refusal), "throttled" if isinstance(refusal, Throttled) else None)
        form.add_error(refusal.field if refusal.field in form.fields else None, error)
