"""Dismissing the notices that head every page."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.views.decorators.http import require_POST

from arena import notices
from arena.web.access.permissions import user_of
from arena.web.views.accounts import onward_path


@login_required
@require_POST
def dismiss(request: HttpRequest) -> HttpResponse:
    notices.dismiss(user_of(request), request.POST.getlist("notice"))
    return HttpResponseRedirect(onward_path(request) or "/")
