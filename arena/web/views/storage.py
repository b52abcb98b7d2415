"""An owner's storage: how much of the quota is used, and freeing it."""

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from arena.accounts.models import User
from arena.accounts.teams import acting_as
from arena.refusals import Refused
from arena.storage import freeing, logs
from arena.storage.usage import usage_of
from arena.submissions.models import Submission
from arena.web.access.permissions import is_own, require_manager, user_of
from arena.web.rendering.feedback import outcome_message

UPLOADS_A_PAGE = 30


def _owner(request: HttpRequest) -> User:
    """The user, or the team of theirs that the address names."""
    try:
        return acting_as(user_of(request), request.GET.get("team"))
    except Refused as refusal:
        raise PermissionDenied(str(refusal)) from refusal


def _to_storage(owner: User) -> HttpResponse:
    return redirect(reverse("storage", query={"team": owner.username} if owner.is_team else None))


@login_required
@never_cache
def storage(request: HttpRequest) -> HttpResponse:
    usage = usage_of(owner := _owner(request))
    page = Paginator(usage.stored, UPLOADS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "accounts/storage.html", {"owner": owner, "usage": usage, "page": page})


@login_required
@require_POST
def delete_upload(request: HttpRequest, submission_id: int) -> HttpResponse:
    submission = get_object_or_404(Submission, pk=submission_id)
    require_manager(request, submission.owner_id)
    with outcome_message(request, f"The files of {submission} are deleted. Its ratings and replays stay."):
        freeing.delete_upload(submission)
    return _to_storage(submission.owner if is_own(request, submission.owner_id) else user_of(request))


@login_required
@require_POST
def delete_unused(request: HttpRequest) -> HttpResponse:
    owner = _owner(request)
    with outcome_message(request, "Your unused uploads are deleted. Their ratings and replays stay."):
        freeing.delete_unused_uploads(owner)
    return _to_storage(owner)


@login_required
@require_POST
def delete_logs(request: HttpRequest) -> HttpResponse:
    owner = _owner(request)
    with outcome_message(request, "Your match logs are deleted. The replays stay."):
        logs.delete_logs(owner)
    return _to_storage(owner)
