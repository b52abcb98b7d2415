"""Who may be on a ladder: its class and chosen owners, its teams' size, and each person once in a contest.

Entering, joining a team and staff's changes all ask here. Callers hold the ladder's lock.
"""

from collections.abc import Collection

from django.db.models import QuerySet

from arena.accounts import classes, teams
from arena.accounts.models import User
from arena.ladders.models import Ladder
from arena.refusals import Refused
from engines.english import counted, listed


def check_entering(ladder: Ladder, owner: User) -> None:
    """Refuses an owner who may not enter. If it is a team, the caller holds its lock too."""
    if not_chosen(ladder, [owner], list(ladder.owners.all())):
        whom = f"every member of {owner}" if owner.is_team else "you"
        raise Refused("ladder", f"{ladder} is for {_whom(ladder)}. Ask the site's staff to add {whom}.")
    if problem := too_large(ladder, [owner]):
        raise Refused("ladder", problem)
    if problem := in_twice(ladder, owner):
        raise Refused("ladder", f"{problem} To enter this bot, first withdraw the other entry.")


def check_new_member(ladder: Ladder, team: User, person: User) -> None:
    """Refuses a membership, just made in this transaction, that breaks the rules of a ladder of the team."""
    if ladder.is_default or ladder.finished_at or not ladder.entries.filter(bot__owner=team).exists():
        return
    if problem := in_twice(ladder, only=person):
        advice = "First withdraw one of the two entries." if ladder.takes_entries else "Wait until it ends."
        raise Refused("", f"{problem} {advice}")
    # After the deadline a new member does not count, since the contest keeps the team as it was.
    if ladder.takes_entries and competing(ladder).filter(pk=team.pk).exists():
        if too_large(ladder, [team]):
            most = counted(ladder.largest_team or 0, "member")
            raise Refused("", f"{team} is full: it has entered {ladder}, where a team may have {most}.")
        if not_chosen(ladder, [person], list(ladder.owners.all())):
            raise Refused(
                "",
                f"{team} has entered {ladder}, which is for {_whom(ladder)}. "
                f"The site's staff must first add {person} to them.",
            )


def among_teams(ladder: Ladder, chosen: Collection[User]) -> str:
    """A sentence about a rule that the teams already entered would break after a change by staff, or "".

    Teams may grow once a deadline has passed, so ask before giving the ladder a new one.
    """
    entered = list(competing(ladder).filter(is_team=True))
    if outside := not_chosen(ladder, entered, chosen):
        among = "the students" if ladder.kept_to_id else "the chosen owners"
        return f"Not every member of {outside[0]} is among {among} of {ladder}."
    return too_large(ladder, entered) or in_twice(ladder)


def competing(ladder: Ladder) -> QuerySet[User]:
    """The owners with an entry that is not disqualified, less the house."""
    return User.objects.filter(
        pk__in=ladder.entries.filter(disqualified="").values("bot__owner"), is_house=False
    )


def not_chosen(ladder: Ladder, owners: Collection[User], chosen: Collection[User]) -> list[User]:
    """Those of the owners that the ladder's class and `chosen` leave out."""
    return classes.outsiders(owners, ladder.kept_to_id, ladder.closes_at, chosen)


def _whom(ladder: Ladder) -> str:
    return f"the class {ladder.kept_to}" if ladder.kept_to_id else "chosen owners"


def too_large(ladder: Ladder, owners: Collection[User]) -> str:
    """A sentence that names any teams among these owners with more members than the ladder allows."""
    if ladder.largest_team is None:
        return ""
    sizes = {owner: len(people) for owner, people in teams.people_at(owners, ladder.closes_at).items()}
    if large := sorted(f"{team} has {size}" for team, size in sizes.items() if size > ladder.largest_team):
        return f"A team on {ladder} may have {counted(ladder.largest_team, 'member')}, and {listed(large)}."
    return ""


def in_twice(ladder: Ladder, *entering: User, only: User | None = None) -> str:
    """See `teams.in_twice`. A disqualified entry counts, so that a team is no way round a ruling."""
    if not ladder.is_contest:
        return ""
    entered = User.objects.filter(pk__in=ladder.entries.values("bot__owner")).only("username", "is_team")
    return teams.in_twice(ladder, [*entered, *entering], ladder.closes_at, only)
