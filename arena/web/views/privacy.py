"""Downloading data and deleting accounts: a user's own, or for staff a person's or a whole class's."""

import logging

from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.forms import Form
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_safe

from arena.accounts import classes, teams
from arena.accounts.models import User
from arena.privacy import deletion
from arena.privacy.download import zip_of
from arena.web.access.permissions import staff_required, user_of
from arena.web.forms.passwords import status_of
from arena.web.forms.privacy import ClassDeletionForm, OwnDeletionForm, TypedNameForm
from arena.web.rendering.downloads import saved_as
from arena.web.rendering.feedback import refusals_on
from arena.web.views.account_staff import person_to_administer
from arena.web.views.class_staff import class_at
from engines.english import counted

logger = logging.getLogger(__name__)


@login_required
@require_safe
@never_cache
def own_data(request: HttpRequest) -> StreamingHttpResponse:
    return _download(user_of(request).username, [user_of(request)])


@staff_required
@require_safe
@never_cache
def person_data(request: HttpRequest, user_id: int) -> StreamingHttpResponse:
    person = person_to_administer(request, user_id)
    return _download(person.username, [person])


@staff_required
@require_safe
@never_cache
def class_data(request: HttpRequest, class_id: int) -> StreamingHttpResponse:
    school_class = class_at(class_id)
    students = filter(user_of(request).may_administer, classes.students_of(school_class))
    return _download(school_class.name, list(students))


def _download(name: str, people: list[User]) -> StreamingHttpResponse:
    headers = saved_as(f"botyard {name}", "zip")
    return StreamingHttpResponse(zip_of(people), content_type="application/zip", headers=headers)


@sensitive_post_parameters()
@login_required
@never_cache
def delete_own_account(request: HttpRequest) -> HttpResponse:
    person = user_of(request)
    may_go = request.method == "POST" and not deletion.why_needed(person)
    form = OwnDeletionForm(person, request.POST if may_go else None)
    if not _deleted(request, form, [person]):
        return _confirmation(request, form, person)
    logout(request)
    messages.success(request, "Your account is deleted.")
    return redirect("home")


@staff_required
@never_cache
def delete_person(request: HttpRequest, user_id: int) -> HttpResponse:
    person = person_to_administer(request, user_id)
    form = TypedNameForm(person.username, request.POST if request.method == "POST" else None)
    if not _deleted(request, form, [person]):
        return _confirmation(request, form, person)
    messages.success(request, "The account is deleted.")
    return redirect("people")


@staff_required
@never_cache
def delete_students(request: HttpRequest, class_id: int) -> HttpResponse:
    school_class = class_at(class_id)
    leavers = list(deletion.leavers_of(school_class))
    form = ClassDeletionForm(school_class.name, leavers, request.POST if request.method == "POST" else None)
    if _deleted(request, form, leavers):
        classes.withdraw_invitations(school_class)  # The deleted accounts' places would be free again.
        messages.success(request, f"Deleted {counted(len(leavers), 'account')}.")
        return redirect(school_class)
    staying = [person for person in classes.students_of(school_class) if person not in leavers]
    context = {"form": form, "school_class": school_class, "leavers": leavers, "staying": staying}
    return render(request, "accounts/delete_students.html", context)


def _deleted(request: HttpRequest, form: Form, people: list[User]) -> bool:
    if form.is_valid():
        with refusals_on(form):
            deletion.delete_accounts(people)
            ids = ", ".join(str(person.pk) for person in people)
            logger.info("User %d deleted the accounts with these ids: %s.", request.user.pk, ids)
    return form.is_valid()


def _confirmation(request: HttpRequest, form: Form, person: User) -> HttpResponse:
    ending = list(deletion.teams_ending_with(person))
    context = {
        "form": form,
        "person": person,
        "needed": deletion.why_needed(person),
        "namesakes": deletion.namesakes_of(person).names,
        "ending_teams": ending,
        "staying_teams": [team for team in teams.teams_of(person) if team not in ending],
    }
    status = 409 if context["needed"] and request.method == "POST" else status_of(form)
    return render(request, "accounts/delete.html", context, status=status)
