"""Deletes an account. Its rows stay under neutral names, so that no match or rating changes."""

from collections.abc import Collection

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.hashers import make_password
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Concat, Now

from arena import membership
from arena.accounts import classes, teams
from arena.accounts.models import Membership, SchoolClass, User
from arena.accounts.users import lock_owner
from arena.ladders.models import Entry, Ladder
from arena.live.models import LiveMatch, LiveSeat
from arena.live.playing import release_seats
from arena.matches.models import Match, Seat
from arena.privacy import mentions, namesakes, neutral_names
from arena.refusals import Refused
from arena.storage.logs import delete_logs
from arena.storage.sweeper import unneeded_sources
from arena.submissions.models import Bot, Source, Submission, Withdrawal
from arena.tournaments.entrants import withdraw
from arena.tournaments.models import Entrant
from arena.trials.models import Validation

FILES_DELETED = "Its files were deleted with its owner's account."


def why_needed(person: User) -> str:
    """Why the site cannot do without this account, or "" if it can."""
    others = User.objects.filter(is_active=True, is_staff=True).exclude(pk=person.pk)
    if person.is_superuser and not others.filter(is_superuser=True).exists():
        return "This is the site's only superuser. First make someone else one, under Admin, Users."
    if person.is_staff and not others.exists():
        return "This is the last of the site's staff. First have a superuser make someone else staff."
    return ""


def teams_ending_with(person: User) -> QuerySet[User]:
    """The teams in which nobody else who still has an account has ever been. They go with the person."""
    others = Membership.objects.filter(person__deleted_at=None).exclude(person=person)
    return _teams_ever_of(person).exclude(pk__in=others.values("team"))


def namesakes_of(person: User) -> namesakes.Namesakes:
    """The teams that outlast the person, and those teams' bots, that are named after them."""
    return namesakes.find(person, _teams_ever_of(person).exclude(pk__in=teams_ending_with(person)))


def _teams_ever_of(person: User) -> QuerySet[User]:
    return User.objects.filter(pk__in=person.memberships.values("team")).order_by("pk")


def leavers_of(school_class: SchoolClass) -> QuerySet[User]:
    """The students whose accounts end with the course: all but staff, and those in another class too."""
    elsewhere = SchoolClass.students.through.objects.exclude(schoolclass=school_class)
    students = classes.students_of(school_class).filter(is_staff=False, is_superuser=False)
    return students.exclude(pk__in=elsewhere.values("user"))


def delete_accounts(people: Collection[User]) -> None:
    """Deletes each account in a transaction of its own. Deleting twice is harmless."""
    for person in people:
        _delete(person.pk)
    # These sessions have already stopped working. Only their encoded data says whose they are.
    ids = {str(person.pk) for person in people}
    theirs = [each.pk for each in Session.objects.iterator() if each.get_decoded().get(SESSION_KEY) in ids]
    Session.objects.filter(pk__in=theirs).delete()


@transaction.atomic
def _delete(person_id: int) -> None:
    person = _locked(person_id)
    if person.deleted_at:
        return
    if person.is_team or person.is_house:
        raise Refused("", f"Only a person's account can be deleted, and {person} is not one.")
    if reason := why_needed(person):
        raise Refused("", reason)

    their_teams = list(_teams_ever_of(person))
    teams.lock_teams(their_teams)
    owners = [person, *teams_ending_with(person)]
    sources = Source.objects.filter(pk__in=Submission.objects.filter(owner__in=owners).values("source"))
    hashes = list(sources.order_by("pk").select_for_update(no_key=True).values_list("pk", flat=True))
    ladders, _ = membership.lock_competitions([person, *their_teams])

    named_after = namesakes_of(person)
    mentions.remove(owners, ladders, named_after)
    _take_out_of_play(owners)
    for team in their_teams:
        membership.leave(team, person)
    _erase_bots(owners)
    # A new username blocks every new row that refers to the user, so it comes after all the other locks.
    namesakes.rename(named_after)
    for owner in owners:
        _erase_owner(owner)
    unneeded_sources().filter(pk__in=hashes).update(archive=b"")


def _locked(person_id: int) -> User:
    """Locks the person. If they are staff it locks all staff, so that the last two cannot both leave."""
    if User.objects.filter(pk=person_id, is_staff=True).exists():
        staff = User.objects.filter(Q(is_staff=True) | Q(pk=person_id)).order_by("pk")
        list(staff.select_for_update(no_key=True).values_list("pk"))
    lock_owner(person_id)
    return User.objects.get(pk=person_id)


def _take_out_of_play(owners: list[User]) -> None:
    """Results so far stand, and a contest that has finished keeps its standings."""
    entries = Entry.objects.filter(bot__owner__in=owners, ladder__finished_at=None)
    entries.update(retired=True)
    Ladder.objects.filter(pk__in=entries.values("ladder")).update(resting=False)
    for entrant in Entrant.objects.filter(bot__owner__in=owners, tournament__ended_at=None).order_by("pk"):
        withdraw(entrant)
    # A match that was set aside is cancelled too, since staff could otherwise have it tried again.
    unplayed = Match.objects.filter(status__in=[*Match.OPEN, Match.Status.FAILED])
    seats = Seat.objects.filter(submission__owner__in=owners)
    unplayed.filter(pk__in=seats.values("match")).update(status=Match.Status.CANCELLED, held_until=None)
    Validation.objects.filter(submission__owner__in=owners, concluded=False).update(concluded=True)
    _leave_live_matches(owners)


def _leave_live_matches(owners: list[User]) -> None:
    """Frees their seats, and erases what else a live match stores: faulted bots' logs, and who left last."""
    bots = LiveSeat.objects.filter(submission__owner__in=owners)
    seats = set(bots.values_list("live", "number"))
    release_seats(owners)
    faulted = LiveMatch.objects.filter(pk__in={live_id for live_id, _ in seats}).exclude(faults=[])
    for live in faulted.only("faults").order_by("pk").select_for_update(no_key=True):
        live.faults = [
            each | {"log": ""} if (live.pk, each["seat"]) in seats else each for each in live.faults
        ]
        live.save(update_fields=["faults"])
    for owner in owners:
        last = LiveSeat.objects.filter(user=owner, submission=None).values("live")
        left = LiveMatch.objects.filter(pk__in=last, ending__endswith=" left.")
        left.update(ending=f"{neutral_names.of_deleted_owner(owner)} left.")


def _erase_bots(owners: list[User]) -> None:
    bots = Bot.objects.filter(owner__in=owners)
    # An owner's bots must differ in name at every step, so they pass through names that nobody can type.
    bots.update(name=Concat(Value("\t"), "pk", output_field=Bot._meta.get_field("name")))
    for pk in bots.values_list("pk", flat=True):
        bots.filter(pk=pk).update(name=neutral_names.of_deleted_bot(pk), retired=True, current=None)
    Submission.objects.filter(owner__in=owners).update(
        status=Submission.Status.DELETED, message=FILES_DELETED, log="", brings_back=False
    )
    Withdrawal.objects.filter(bot__in=bots).delete()
    for owner in owners:
        delete_logs(owner)


def _erase_owner(owner: User) -> None:
    owner.tokens.all().delete()
    owner.dismissals.all().delete()
    for related in (owner.classes, owner.groups, owner.user_permissions):
        related.clear()
    User.objects.filter(pk=owner.pk).update(
        username=neutral_names.of_deleted_owner(owner),
        first_name="",
        last_name="",
        email="",
        password=make_password(None),
        is_active=False,
        is_staff=False,
        is_superuser=False,
        invitation=None,
        last_login=None,
        date_joined=Now(),
        deleted_at=Now(),
    )
