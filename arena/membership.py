"""Joining and leaving a team, which must keep to the rules of every competition that it has entered."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from arena.accounts import teams
from arena.accounts.models import Membership, TeamInvitation, User
from arena.accounts.users import lock_owner, lock_to_add_to
from arena.ladders import eligibility
from arena.ladders.entries import retire
from arena.ladders.models import Entry, Ladder, Rating
from arena.matches.models import Match, Seat
from arena.matches.queue import cancel
from arena.refusals import Refused
from arena.submissions.models import Bot
from arena.tournaments import entrants
from arena.tournaments.models import Entrant, Tournament


@transaction.atomic
def join(person: User, invitation: str) -> User:
    """Adds the person to the team whose invitation this is, and gives the team. Joining twice is harmless."""
    lock_owner(person.pk)
    lock_owner(teams.invited_to(invitation).pk)
    team = teams.invited_to(invitation)  # It may have been replaced while this waited for the lock.
    add(team, person)
    return team


@transaction.atomic
def add(team: User, person: User) -> None:
    """Adds the person without an invitation, as staff do. Refuses if it breaks a competition's rule."""
    if person.is_team or person.is_house:
        raise Refused("username", f"Only a person can be in a team, and {person} is not one.")
    lock_to_add_to(person.pk)
    lock_to_add_to(team.pk)
    if teams.is_member(person, team):
        return
    teams.require_room(person)
    ladders, tournaments = lock_competitions([team])
    Membership.objects.create(team=team, person=person)
    TeamInvitation.objects.get_or_create(team=team)  # A team with no members has none.
    for ladder in ladders:
        eligibility.check_new_member(ladder, team, person)
    for tournament in tournaments:
        entrants.check_new_member(tournament, team, person)
    _cancel_matches_between(team, person)
    person.forget_teams()


def lock_competitions(owners: Collection[User]) -> tuple[list[Ladder], list[Tournament]]:
    """Locks the competitions that these owners are in, may still have matches in, or may qualify for."""
    on = Q(pk__in=Entry.objects.filter(bot__owner__in=owners).values("ladder"))
    on |= Q(pk__in=Rating.objects.filter(submission__owner__in=owners).values("ladder"))
    ladders = list(Ladder.objects.filter(on).order_by("pk").select_for_update(no_key=True))
    within = Q(pk__in=Entrant.objects.filter(bot__owner__in=owners).values("tournament"))
    within |= Q(entry=Tournament.Entry.TOP, status=Tournament.Status.SCHEDULED)
    tournaments = Tournament.objects.filter(within, ended_at=None).order_by("pk")
    return ladders, list(tournaments.select_for_update(no_key=True))


def _cancel_matches_between(team: User, person: User) -> None:
    """Cancels the unplayed ladder matches in which the team would meet another of the person's bots."""
    unplayed = Seat.objects.filter(match__status__in=Match.OPEN, match__purpose="ladder")
    others = [person.pk, *teams.teams_of(person).exclude(pk=team.pk).values_list("pk", flat=True)]
    theirs = unplayed.filter(submission__owner__in=others).values("match")
    if both := list(
        unplayed.filter(submission__owner=team, match__in=theirs).values_list("match", flat=True)
    ):
        cancel(Match.objects.filter(pk__in=both))


@transaction.atomic
def leave(team: User, person: User) -> None:
    """Ends the person's access, and replaces the invitation that they know. Leaving twice is harmless.

    The bots stay with the team. When its last member leaves they are retired, and only staff can add another.
    """
    lock_owner(team.pk)
    if not team.members.filter(person=person, left_at=None).update(left_at=timezone.now()):
        return
    person.forget_teams()
    if team.members.filter(left_at=None).exists():
        teams.renew_invitation(team)
        return
    TeamInvitation.objects.filter(team=team).delete()
    for bot in team.bots.filter(Bot.active()).order_by("pk"):
        retire(bot, True)
    if not team.bots.exists():  # No match shows its name, so another team may have it.
        User.objects.filter(pk=team.pk).update(username=f"(empty team {team.pk})")
