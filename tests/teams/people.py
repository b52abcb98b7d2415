"""Quick ways to make teams and give them bots."""

from datetime import timedelta

from django.db.models import F
from django.test import Client

from arena import membership
from arena.accounts import teams, tokens
from arena.accounts.models import Membership, TeamInvitation
from tests.cast import ready
from tests.ladders import league


def team_of(name, founder, *others):
    team = teams.create(founder, name)
    for person in others:
        join(person, team)
    return team


def code_of(team):
    return TeamInvitation.objects.get(team=team).written


def join(person, team):
    membership.join(person, code_of(team))


def members(team):
    return [person.username for person in teams.people_at([team])[team]]


def bot_of(owner, name=None):
    """A ready submission of a person or a team."""
    return ready(owner, name or f"{owner}'s", sent_by=teams.people_at([owner])[owner][0])


def browser_of(person):
    (client := Client()).force_login(person)
    return client


def script_of(person):
    return Client(headers={"Authorization": f"Bearer {tokens.issue(person)}"})


def pass_deadline(ladder):
    """Moves the memberships into the past too."""
    earlier = timedelta(seconds=61)
    Membership.objects.update(joined_at=F("joined_at") - earlier, left_at=F("left_at") - earlier)
    league.pass_deadline(ladder)
