"""Teams, their invitations, and the people behind each owner. Joining and leaving are in `arena.membership`.

A team is a row of the users' table, so it owns bots, has quotas and is locked just as a person is.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from urllib.parse import parse_qs

from django.contrib.auth.hashers import make_password
from django.contrib.postgres.expressions import ArraySubquery
from django.db import transaction
from django.db.models import OuterRef, Prefetch, Q, QuerySet
from django.db.models.functions import Lower
from limits import RateLimitItemPerDay

from arena.accounts.models import HOUSE, Membership, TeamInvitation, User, code_from, new_code
from arena.accounts.rate_limits import Allowance, spend
from arena.accounts.users import lock_owner, lock_to_add_to, named
from arena.refusals import Forbidden, OverQuota, Refused

LONGEST_NAME = 40
PUNCTUATION = " ._-'&+!"
MOST_TEAMS = 10
"""A person may be in this many teams, and make this many in a day, since each has quotas of its own."""


@transaction.atomic
def create(founder: User, name: str) -> User:
    """Makes a team whose only member is its founder."""
    lock_to_add_to(founder.pk)
    name = _free_name(name)
    require_room(founder)
    if not founder.is_staff:
        refusal = f"You have made {MOST_TEAMS} teams in a day."
        spend(Allowance(RateLimitItemPerDay(MOST_TEAMS), f"team {founder.pk}", refusal))
    team = User.objects.create(username=name, is_team=True, is_active=False, password=make_password(None))
    TeamInvitation.objects.create(team=team)
    Membership.objects.create(team=team, person=founder)
    founder.forget_teams()
    return team


def require_room(person: User) -> None:
    """Refuses one team more than a person may be in. The caller holds the person's lock."""
    if not person.is_staff and teams_of(person).count() >= MOST_TEAMS:
        raise OverQuota("", f"{person} is in {MOST_TEAMS} teams, which is the most. Leave one first.")


@transaction.atomic
def rename(team: User, name: str) -> None:
    """Its bots and entries stay with it, and its past matches show the new name."""
    lock_to_add_to(team.pk)
    team.username = _free_name(name, team)
    team.save(update_fields=["username"])


def _free_name(typed: str, team: User | None = None) -> str:
    name = _tidy(typed)
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refused("name", f"Give the team a name of 1 to {LONGEST_NAME} characters.")
    if not (name[0].isalnum() and all(map(_may_be_in_a_name, name))):
        marks = " ".join(PUNCTUATION.strip())
        raise Refused("name", f"Start with a letter or a digit, and use only those, spaces and {marks}")
    for word in name.split():
        # A Cyrillic or Greek letter among Latin ones could make a team pass for another owner.
        scripts = {unicodedata.name(letter, "").partition(" ")[0] for letter in word}
        if "LATIN" in scripts and scripts & {"CYRILLIC", "GREEK"}:
            raise Refused("name", f"{word} mixes the letters of two alphabets. Keep each word to one.")
    if name.lower() == HOUSE or named(name) not in (None, team):
        raise Refused("name", f"A person or a team is already called {name}. Choose another name.")
    return name


def _may_be_in_a_name(character: str) -> bool:
    return character.isalnum() or character in PUNCTUATION or unicodedata.category(character) in ("Mn", "Mc")


def _tidy(typed: str) -> str:
    """Phones type a curly apostrophe, and some keyboards type an accent as a character of its own."""
    return " ".join(User.normalize_username(typed).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").split())


def acting_as(person: User, team_name: str | None) -> User:
    """The owner that a request is for: the person's team of that name, or with no name the person."""
    if not (name := _tidy(team_name or "")):
        return person
    team = named(name)
    if team and team.is_team and is_member(person, team):
        return team
    own = ", ".join(each.username for each in teams_of(person))
    advice = f"Your teams are: {own}." if own else "Make or join one on the Teams page."
    kind = Forbidden if team else Refused
    raise kind("team", f"You are in no team called {name!r:.60}. {advice}")


def is_member(person: User, team: User) -> bool:
    """Asks the database afresh, so the answer holds for as long as the caller has the team's lock."""
    return team.members.filter(person=person, left_at=None).exists()


def invited_to(typed: str) -> User:
    """The team whose invitation this is. It may be the code, in any letter case, or the whole link."""
    in_link = parse_qs(typed.partition("?")[2]).get("invitation")
    team = User.objects.filter(team_invitation__code=code_from(in_link[0] if in_link else typed)).first()
    if team is None:
        raise Refused(
            "invitation",
            "That invitation is not valid. Check it, or ask a member for the team's present one: "
            "it changes whenever someone leaves.",
        )
    return team


def invitation_for(reader: User | None, team: User) -> str | None:
    """The team's invitation, if the reader is a member."""
    if reader is None or team.pk not in reader.owner_ids:
        return None
    invitation = TeamInvitation.objects.filter(team=team).first()  # The last member may have just left.
    return invitation.written if invitation else None


@transaction.atomic
def renew_invitation(team: User) -> None:
    """Gives the team a new invitation. The earlier one stops working."""
    lock_owner(team.pk)
    TeamInvitation.objects.filter(team=team).update(code=new_code())


def all_teams() -> QuerySet[User]:
    """By name. Each has `present`, the memberships that have not ended, with their people."""
    present = Membership.objects.filter(left_at=None).select_related("person")
    members = Prefetch("members", present.order_by(Lower("person__username")), "present")
    return User.objects.filter(is_team=True).prefetch_related(members).order_by(Lower("username"))


def teams_of(person: User) -> QuerySet[User]:
    return all_teams().filter(pk__in=person.memberships.filter(left_at=None).values("team"))


def with_team_ids() -> QuerySet[User]:
    """All owners. Each has `team_ids`, those of the teams that it is in, which saves a page a query."""
    present = Membership.objects.filter(person=OuterRef("pk"), left_at=None)
    return User.objects.annotate(team_ids=ArraySubquery(present.values("team")))


def team_names_of(username: str) -> set[str]:
    present = Membership.objects.filter(left_at=None, person__username__iexact=username)
    return set(present.values_list("team__username", flat=True))


def search(words: str) -> QuerySet[User]:
    """By part of a team's name or of a member's."""
    members = Membership.objects.filter(left_at=None, person__username__icontains=words)
    return all_teams().filter(
        Q(username__icontains=words) | Q(pk__in=members.values("team")), deleted_at=None
    )


def people_at(owners: Collection[User], moment: datetime | None = None) -> dict[User, list[User]]:
    """Maps a team to its members at that moment, or now, in order of name. A person maps to themselves."""
    return _people(owners, _current_at(moment))


def member_ids(team_ids: Collection[int], moment: datetime | None) -> defaultdict[int, set[int]]:
    """The ids of each team's members at that moment, by the team's id."""
    members = defaultdict[int, set[int]](set)
    found = Membership.objects.filter(_current_at(moment), team__in=team_ids)
    for team_id, person_id in found.values_list("team", "person"):
        members[team_id].add(person_id)
    return members


def member_names(owners: Collection[User], moment: datetime | None) -> dict[User, str]:
    """For a column of a download: a team's members at that moment, or "" for a person."""
    return {
        owner: ", ".join(person.username for person in people if owner.is_team)
        for owner, people in people_at(owners, moment).items()
    }


def people_since(owners: Collection[User], moment: datetime | None) -> dict[User, list[User]]:
    """Like `people_at`, with everyone who is a member now or has been at any time since that moment."""
    return _people(owners, _not_ended_by(moment))


def _current_at(moment: datetime | None) -> Q:
    return _not_ended_by(moment) & (Q(joined_at__lte=moment) if moment else Q())


def _not_ended_by(moment: datetime | None) -> Q:
    return Q(left_at=None) | (Q(left_at__gt=moment) if moment else Q())


def _people(owners: Collection[User], counted: Q) -> dict[User, list[User]]:
    members = defaultdict[int, dict[int, User]](dict)
    found = Membership.objects.filter(counted, team__in=[owner.pk for owner in owners if owner.is_team])
    for membership in found.select_related("person").order_by(Lower("person__username")):
        members[membership.team_id][membership.person_id] = membership.person
    return {owner: list(members[owner.pk].values()) if owner.is_team else [owner] for owner in owners}


def in_twice(
    contest: object, owners: Iterable[User], deadline: datetime | None, only: User | None = None
) -> str:
    """A sentence about the first person who would be behind two of a contest's owners, or "" if none would.

    Leaving a team after the deadline does not take a person out of the contest. With `only`, it looks at
    that one person.
    """
    first: dict[User, User] = {}
    ordered = sorted(set(owners), key=lambda owner: (owner.is_team, owner.pk))
    for owner, people in people_since(ordered, deadline).items():
        for person in people:
            if (other := first.setdefault(person, owner)) != owner and only in (None, person):
                how = f"in the team {other}" if other.is_team else "alone"
                return f"{person} would be in {contest} twice: {how} and in the team {owner}."
    return ""


def lock_teams(owners: Iterable[User]) -> None:
    """Keeps the members of any teams among these owners as they are, until the transaction ends.

    Take it before the lock of a ladder or tournament that they are to enter.
    """
    for pk in sorted({owner.pk for owner in owners if owner.is_team}):
        lock_owner(pk)
