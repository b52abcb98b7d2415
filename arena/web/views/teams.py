"""Making, joining and leaving a team, and how staff mend one."""

import logging

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from arena import membership
from arena.accounts import teams, users
from arena.accounts.models import User
from arena.web.access.permissions import manages, staff_required, user_of
from arena.web.forms.teams import JoinForm, TeamNameForm, TeamSearch
from arena.web.rendering.feedback import outcome_message, refusals_on

logger = logging.getLogger(__name__)

TEAMS_A_PAGE = 50


@login_required
@never_cache
def overview(request: HttpRequest) -> HttpResponse:
    """The user's teams, with the forms that make and join one. Staff also see everyone's."""
    user, form = user_of(request), TeamNameForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_on(form):
            team = teams.create(user, form.cleaned_data["name"])
            messages.success(request, f"You have made {team}. Now give the others its invitation.")
            return redirect("owner", team.username)
    context = {"form": form, "join": JoinForm(), "teams": teams.teams_of(user)}
    if user.is_staff:
        search = TeamSearch(request.GET)
        found = teams.search(search.cleaned_data["q"]) if search.is_valid() else User.objects.none()
        context |= {
            "search": search,
            "page": Paginator(found, TEAMS_A_PAGE).get_page(request.GET.get("page")),
        }
    return render(request, "teams/overview.html", context)


@login_required
@never_cache
def join(request: HttpRequest) -> HttpResponse:
    """An invitation's link leads here. It shows the team, and only its button joins."""
    user, posted, team = user_of(request), request.method == "POST", None
    form = JoinForm(request.POST if posted else request.GET or None)
    if form.is_valid():
        with refusals_on(form):
            team = _team(teams.invited_to(form.cleaned_data["invitation"]).pk)
            if posted or team.pk in user.owner_ids:
                if posted:
                    membership.join(user, form.cleaned_data["invitation"])
                messages.success(request, f"You are in {team}.")
                return redirect("owner", team.username)
    return render(request, "teams/join.html", {"form": form, "team": team})


def _team(team_id: int) -> User:
    return get_object_or_404(teams.all_teams(), pk=team_id)


def _managed(request: HttpRequest, team_id: int) -> User:
    team = _team(team_id)
    if not manages(request, team.pk):
        raise PermissionDenied("This is only for the team's members and the site's staff.")
    return team


@login_required
@require_POST
def leave(request: HttpRequest, team_id: int) -> HttpResponse:
    team = _managed(request, team_id)
    membership.leave(team, user_of(request))
    messages.success(request, f"You have left {team}.")
    return redirect("teams")


@login_required
@require_POST
def renew_invitation(request: HttpRequest, team_id: int) -> HttpResponse:
    teams.renew_invitation(team := _managed(request, team_id))
    messages.success(request, f"{team} has a new invitation. The earlier one no longer works.")
    return redirect("owner", team.username)


@login_required
def rename(request: HttpRequest, team_id: int) -> HttpResponse:
    team = _managed(request, team_id)
    form = TeamNameForm(request.POST if request.method == "POST" else None, initial={"name": team.username})
    if form.is_valid():
        with refusals_on(form):
            teams.rename(team, form.cleaned_data["name"])
            messages.success(request, f"It is now called {team}.")
            return redirect("owner", team.username)
    return render(request, "teams/rename.html", {"team": team, "form": form})


@staff_required
@require_POST
def add_member(request: HttpRequest, team_id: int) -> HttpResponse:
    team = _team(team_id)
    with outcome_message(request):
        membership.add(team, person := users.require_named(request.POST.get("username", "")))
        logger.info("%s added %s to %s.", request.user, person, team)
        messages.success(request, f"{person} is in {team}.")
    return redirect("owner", team.username)


@staff_required
@require_POST
def remove_member(request: HttpRequest, team_id: int, user_id: int) -> HttpResponse:
    team, person = _team(team_id), get_object_or_404(User, pk=user_id)
    membership.leave(team, person)
    logger.info("%s removed %s from %s.", request.user, person, team)
    messages.success(request, f"{person} is no longer in {team}.")
    return redirect("owner", _team(team_id).username)  # A team that is left empty may have lost its name.
