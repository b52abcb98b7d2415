"""What staff do with classes: make and fill them, and follow their students in a ladder or tournament."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import truncatechars
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from arena.accounts import admission, classes
from arena.accounts.class_lists import Reading
from arena.accounts.models import LONGEST_INVITATION_NAME, SchoolClass, User
from arena.ladders.models import Ladder
from arena.roster import results_csv, roster
from arena.tournaments.models import Tournament
from arena.web.access.permissions import staff_required
from arena.web.forms.account_staff import PlacesForm
from arena.web.forms.classes import ClassListForm, ClassNameForm
from arena.web.rendering.downloads import attachment
from arena.web.rendering.feedback import outcome_message, refusals_on
from arena.web.views.ladders import ladder_at
from arena.web.views.tournaments import tournament_at
from engines.english import counted, listed

LONGEST_MESSAGE = 600
"""Messages are stored in a cookie, so they must be short."""


def class_at(class_id: int) -> SchoolClass:
    return get_object_or_404(SchoolClass, pk=class_id)


@staff_required
def overview(request: HttpRequest) -> HttpResponse:
    form = ClassNameForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_on(form):
            return redirect(classes.create(form.cleaned_data["name"]))
    return render(request, "classes/overview.html", {"form": form, "classes": classes.all_classes()})


@staff_required
@never_cache
def school_class(request: HttpRequest, class_id: int) -> HttpResponse:
    """Shows a class, and adds the students in a list that is posted to it."""
    found = class_at(class_id)
    form = ClassListForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if reading := form.read(skipping="skip" in request.POST):
        with refusals_on(form):
            _report(request, reading, classes.add(found, reading.people))
            return redirect(found)
    return _page(request, found, form=form)


def _report(request: HttpRequest, reading: Reading, added: list[User]) -> None:
    sentences = [f"Added {counted(len(added), 'student')}."]
    if before := len(set(reading.people)) - len(added):
        sentences.append(f"{before} {'was' if before == 1 else 'were'} in the class already.")
    if reading.problems:
        sentences.append(f"Left out {counted(len(reading.problems), 'name')}.")
    if added:
        sentences.append(f"New: {listed(map(str, added))}.")
    messages.success(request, truncatechars(" ".join(sentences), LONGEST_MESSAGE))
    messages.info(request, truncatechars(" ".join(reading.remarks), LONGEST_MESSAGE))


def _page(request: HttpRequest, found: SchoolClass, **forms: Any) -> HttpResponse:
    context = {
        "class": found,
        "students": classes.students_of(found),
        "invitations": admission.invitations().filter(school_class=found),
        "competitions": [*found.ladders.order_by("-pk"), *found.tournaments.order_by("-pk")],
        "form": ClassListForm(),
        "naming": ClassNameForm(initial={"name": found.name}),
        "places": PlacesForm(),
    }
    return render(request, "classes/class.html", context | forms)


@staff_required
@require_POST
def rename(request: HttpRequest, class_id: int) -> HttpResponse:
    found, form = class_at(class_id), ClassNameForm(request.POST)
    if form.is_valid():
        with refusals_on(form):
            classes.rename(found, form.cleaned_data["name"])
            messages.success(request, f"The class is now called {found}.")
            return redirect(found)
    return _page(request, found, naming=form)


@staff_required
@require_POST
def invite(request: HttpRequest, class_id: int) -> HttpResponse:
    found, form = class_at(class_id), PlacesForm(request.POST)
    if form.is_valid():
        with refusals_on(form):
            name, places = found.name[:LONGEST_INVITATION_NAME], form.cleaned_data["places"]
            messages.success(
                request, f"The code for {found} is {admission.invite(name, places, found).written}."
            )
            return redirect(found)
    return _page(request, found, places=form)


@staff_required
@require_POST
def remove(request: HttpRequest, class_id: int, user_id: int) -> HttpResponse:
    found, person = class_at(class_id), get_object_or_404(User, pk=user_id)
    classes.remove(found, person)
    messages.success(request, f"{person} is no longer in {found}.")
    return redirect(found)


@staff_required
@require_POST
def dissolve(request: HttpRequest, class_id: int) -> HttpResponse:
    found = class_at(class_id)
    with outcome_message(request, f"The class {found} is dissolved. Its students' accounts stay."):
        classes.delete(found)
        return redirect("classes")
    return redirect(found)


def _competition(slug: str = "", tournament_id: int = 0) -> Ladder | Tournament:
    competition = ladder_at(slug) if slug else tournament_at(tournament_id)
    if not competition.kept_to_id:
        raise Http404
    return competition


@staff_required
@never_cache
def students(request: HttpRequest, **address: Any) -> HttpResponse:
    competition = _competition(**address)
    rows = sorted(roster(competition), key=lambda student: student.plays)
    over = competition.finished_at if isinstance(competition, Ladder) else competition.ended_at
    context = {
        "competition": competition,
        "rows": rows,
        "playing": sum(row.plays for row in rows),
        "over": over,
    }
    return render(request, "classes/students.html", context)


@staff_required
@never_cache
def results(request: HttpRequest, **address: Any) -> HttpResponse:
    competition = _competition(**address)
    with outcome_message(request):
        name = f"{competition} {competition.kept_to}"
        return attachment(results_csv(competition), name, "csv", "text/csv; charset=utf-8")
    return redirect(competition)
