"""Dismissing the notices that head every page."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from arena import notices
from arena.web.access.permissions import user_of


@login_required
@require_POST
def dismiss(request: HttpRequest) -> HttpResponse:
    notices.dismiss(user_of(request), request.POST.getlist("notice"))
    back = request.POST.get("next", "")
    return HttpResponseRedirect(
        back if back[:1] == "/" and url_has_allowed_host_and_scheme(back, None) else "/"
    )
