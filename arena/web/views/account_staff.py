"""What staff do about accounts: who may watch and sign up, invitation codes, reset links and suspensions."""

import logging

from django.contrib import messages
from django.core.exceptions import BadRequest, PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from arena.accounts import admission, resets, users
from arena.accounts.models import Admission, Invitation, User
from arena.web.access.permissions import staff_required, user_of
from arena.web.forms.account_staff import AdmissionForm, InvitationForm, PeopleSearch, PrivacyForm
from arena.web.middleware.once import shows_outcome

logger = logging.getLogger(__name__)

PEOPLE_A_PAGE = 50


@staff_required
@never_cache
def people(request: HttpRequest) -> HttpResponse:
    return _page(request, InvitationForm())


def _page(request: HttpRequest, form: InvitationForm) -> HttpResponse:
    search, site = PeopleSearch(request.GET), admission.current()
    found = users.search(search.cleaned_data["q"]) if search.is_valid() else User.objects.none()
    page = Paginator(found, PEOPLE_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "mode": site.mode,
        "private": site.private,
        "privacy": PrivacyForm(initial={"site": "private" if site.private else "public"}),
        "admission": AdmissionForm(initial={"mode": site.mode}),
        "invitations": admission.invitations(),
        "form": form,
        "search": search,
        "page": page,
        "people": [(person, user_of(request).may_administer(person)) for person in page],
    }
    return render(request, "accounts/people.html", context)


@staff_required
@require_POST
def choose_privacy(request: HttpRequest) -> HttpResponse:
    form = PrivacyForm(request.POST)
    if not form.is_valid():
        raise BadRequest("A site is either public or private.")
    admission.set_private(form.cleaned_data["site"] == "private")
    messages.success(request, f"The site is {form.cleaned_data['site']} now.")
    return redirect("people")


@staff_required
@require_POST
def choose_admission(request: HttpRequest) -> HttpResponse:
    form = AdmissionForm(request.POST)
    if not form.is_valid():
        raise BadRequest("There is no such way of signing up.")
    admission.set_mode(mode := Admission.Mode(form.cleaned_data["mode"]))
    messages.success(request, f"{mode.label} may sign up now.")
    return redirect("people")


@staff_required
@require_POST
def invite(request: HttpRequest) -> HttpResponse:
    form = InvitationForm(request.POST)
    if not form.is_valid():
        return _page(request, form)
    invitation = admission.invite(**form.cleaned_data)
    messages.success(request, f"The code for {invitation} is {invitation.written}.")
    return redirect("people")


@staff_required
@require_POST
def withdraw(request: HttpRequest, invitation_id: int) -> HttpResponse:
    admission.withdraw(invitation := get_object_or_404(Invitation, pk=invitation_id))
    messages.success(request, f"The code for {invitation} no longer works. The accounts made with it stay.")
    return redirect("people")


def person_to_administer(request: HttpRequest, user_id: int) -> User:
    person = get_object_or_404(User, pk=user_id, deleted_at=None)
    if not user_of(request).may_administer(person):
        raise PermissionDenied("For one of the staff, only another who is a superuser may do this.")
    return person


@staff_required
@require_POST
@never_cache
def reset_link(request: HttpRequest, user_id: int) -> HttpResponse:
    person = person_to_administer(request, user_id)
    if not person.is_active:
        messages.error(request, f"{person} is suspended. Restore the account first.")
        return redirect("people")
    logger.info("%s made a reset link for %s.", request.user, person)
    link = request.build_absolute_uri(resets.reset_path(person))
    return shows_outcome(render(request, "accounts/reset_link.html", {"person": person, "link": link}))


@staff_required
@require_POST
def suspend(request: HttpRequest, user_id: int, suspended: bool) -> HttpResponse:
    person = person_to_administer(request, user_id)
    users.set_suspended(person, suspended)
    logger.info("%s %s %s.", request.user, "suspended" if suspended else "restored", person)
    outcome = "is suspended. Their bots play on until you retire them" if suspended else "can log in again"
    messages.success(request, f"{person} {outcome}.")
    return redirect("people")
