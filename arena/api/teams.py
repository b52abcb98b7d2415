from django.http import HttpRequest
from ninja import Router, Schema, Status
from ninja.errors import HttpError
from pydantic import Field

from arena import membership
from arena.accounts import teams, users
from arena.accounts.models import User
from arena.api.auth import TOKEN, TOKEN_IS_OPTIONAL, TOKEN_OR_NONE, caller, caller_if_any, require_staff
from arena.api.schemas import Id, Name, answers, list_of
from arena.trials.challenges import challenges_left
from engines import Json

router = Router(tags=["teams"])


class TeamIn(Schema):
    name: Name


class InvitationIn(Schema):
    invitation: str = Field(description="The code, or the whole link.")


class MemberIn(Schema):
    username: Name


class TeamOut(Schema):
    id: int
    name: str = Field(description="The `owner` of its bots.")
    members: list[str]
    invitation: str | None = Field(description="Null but for its members.")
    challenges_left: int | None = Field(description="Null but for its members.")


def _describe(request: HttpRequest, team: User) -> Json:
    invitation = teams.invitation_for(caller_if_any(request), team)
    return {
        "id": team.pk,
        "name": team.username,
        "members": [each.person.username for each in vars(team)["present"]],
        "invitation": invitation,
        "challenges_left": challenges_left(team) if invitation else None,
    }


def _team(id: int) -> User:
    if team := teams.all_teams().filter(pk=id).first():
        return team
    raise HttpError(404, f"There is no team {id}.")


def _managed(request: HttpRequest, id: int) -> User:
    team = _team(id)
    if not caller(request).may_manage(team.pk):
        raise HttpError(403, f"You are not in {team}.")
    return team


@router.post("teams", auth=TOKEN, response=answers(TeamOut, 201))
def create_team(request: HttpRequest, team: TeamIn) -> Status[Json]:
    """You are its first member. Others join with its `invitation`."""
    return Status(201, get_team(request, teams.create(caller(request), team.name).pk))


@router.get("teams", auth=TOKEN, response=list_of(TeamOut, paged=False))
def list_teams(request: HttpRequest) -> Json:
    """Your own."""
    return {"items": [_describe(request, team) for team in teams.teams_of(caller(request))]}


@router.post("teams/join", auth=TOKEN, response=answers(TeamOut))
def join_team(request: HttpRequest, sent: InvitationIn) -> Json:
    """It is refused if that would break a rule of a competition that the team has entered."""
    return get_team(request, membership.join(caller(request), sent.invitation).pk)


@router.get("teams/{id}", auth=TOKEN_OR_NONE, response=answers(TeamOut), openapi_extra=TOKEN_IS_OPTIONAL)
def get_team(request: HttpRequest, id: Id) -> Json:
    """Its bots are at `bots?owner=` with its `name`."""
    return _describe(request, _team(id))


@router.post("teams/{id}/leave", auth=TOKEN, response=answers(TeamOut))
def leave_team(request: HttpRequest, id: Id) -> Json:
    """Its bots stay with it, and it gets a new invitation. If nobody is left, its bots are retired."""
    membership.leave(_managed(request, id), caller(request))
    return get_team(request, id)


@router.post("teams/{id}/invitation", auth=TOKEN, response=answers(TeamOut))
def renew_invitation(request: HttpRequest, id: Id) -> Json:
    """Makes a new invitation. The earlier one stops working."""
    teams.renew_invitation(_managed(request, id))
    return get_team(request, id)


@router.post("teams/{id}/rename", auth=TOKEN, response=answers(TeamOut))
def rename_team(request: HttpRequest, id: Id, new: TeamIn) -> Json:
    """It keeps its members, bots and entries."""
    teams.rename(_managed(request, id), new.name)
    return get_team(request, id)


@router.post("teams/{id}/members", auth=TOKEN, response=answers(TeamOut))
def add_member(request: HttpRequest, id: Id, member: MemberIn) -> Json:
    """Staff only."""
    require_staff(request)
    membership.add(_team(id), users.require_named(member.username))
    return get_team(request, id)


@router.delete("teams/{id}/members/{username}", auth=TOKEN, response=answers(TeamOut))
def remove_member(request: HttpRequest, id: Id, username: Name) -> Json:
    """Staff only. It is as if they had left."""
    require_staff(request)
    membership.leave(_team(id), users.require_named(username))
    return get_team(request, id)
