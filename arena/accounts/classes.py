"""Classes and their students. Reading a pasted or uploaded list of them is in `class_lists`."""

from collections.abc import Collection
from datetime import datetime
from itertools import count

from django.db import IntegrityError, transaction
from django.db.models import Count, QuerySet
from django.db.models.functions import Lower

from arena.accounts.models import LONGEST_CLASS_NAME, SchoolClass, User
from arena.accounts.teams import people_at
from arena.refusals import Refused
from engines.english import listed


def all_classes() -> QuerySet[SchoolClass]:
    """By name, each with its `size`."""
    return SchoolClass.objects.annotate(size=Count("students")).order_by(Lower("name"))


def students_of(school_class: SchoolClass) -> QuerySet[User]:
    return school_class.students.order_by(Lower("username"))


def outsiders(
    owners: Collection[User], class_id: int | None, moment: datetime | None, chosen: Collection[User] = ()
) -> list[User]:
    """Those of the owners who may not enter a competition that is for this class and these chosen owners.

    With neither, anyone may. A team may if all its members at that moment may, and the house always may.
    """
    if class_id is None and not chosen:
        return []
    allowed = {*chosen, *(User.objects.filter(classes=class_id).only("pk") if class_id else ())}
    people = people_at([owner for owner in owners if not owner.is_house], moment)
    return [owner for owner in people if not allowed.issuperset(people[owner])]


def create(name: str) -> SchoolClass:
    return SchoolClass.objects.create(name=_checked(name))


def rename(school_class: SchoolClass, name: str) -> None:
    school_class.name = _checked(name, school_class)
    SchoolClass.objects.filter(pk=school_class.pk).update(name=school_class.name)


def _checked(typed: str, renamed: SchoolClass | None = None) -> str:
    name = " ".join(typed.split())
    if not 0 < len(name) <= LONGEST_CLASS_NAME:
        raise Refused("name", f"Give the class a name of 1 to {LONGEST_CLASS_NAME} characters.")
    if _called(name) not in (None, renamed):
        raise Refused("name", f"A class is already called {name}. Choose another name.")
    return name


def _called(name: str) -> SchoolClass | None:
    return SchoolClass.objects.filter(name__iexact=name).first()


def create_named_after(wanted: str) -> SchoolClass:
    """A new class of that name, or `name (2)` and so on if the name is taken."""
    name, numbers = (wanted := " ".join(wanted.split())), count(2)
    while True:
        try:
            with transaction.atomic():
                return SchoolClass.objects.create(name=name)
        except IntegrityError:
            name = f"{wanted} ({next(numbers)})"


def hold(school_class: SchoolClass) -> None:
    """Keeps the class from being dissolved until the transaction ends."""
    if not SchoolClass.objects.select_for_update(no_key=True).filter(pk=school_class.pk):
        raise Refused("", f"The class {school_class} has just been dissolved.")


@transaction.atomic
def add(school_class: SchoolClass, people: Collection[User]) -> list[User]:
    """Adds the people to the class, and returns those who were not in it before."""
    if others := [each.username for each in people if each.is_team or each.is_house or each.deleted_at]:
        raise Refused("names", f"Only people can be in a class, which rules out {listed(others)}.")
    hold(school_class)
    present = set(school_class.students.all())
    newcomers = [person for person in dict.fromkeys(people) if person not in present]
    school_class.students.add(*newcomers)
    return newcomers


def remove(school_class: SchoolClass, person: User) -> None:
    """Bots that they have already entered stay entered. Removing twice is harmless."""
    school_class.students.remove(person)


def withdraw_invitations(school_class: SchoolClass) -> None:
    school_class.invitations.update(withdrawn=True)


@transaction.atomic
def delete(school_class: SchoolClass) -> None:
    """Dissolves the class. The accounts stay, and its invitations stop working.

    It refuses while a competition that is kept to the class has yet to fix its entrants, since that would
    become open to everyone.
    """
    for competitions in (school_class.ladders, school_class.tournaments):
        list(competitions.order_by("pk").select_for_update(no_key=True).values_list("pk"))
    # This lock holds up any transaction that is about to keep a competition to the class.
    list(SchoolClass.objects.select_for_update().filter(pk=school_class.pk))
    ladders = school_class.ladders.filter(frozen_at=None)
    if waiting := [*ladders, *school_class.tournaments.filter(status="scheduled")]:
        raise Refused(
            "",
            f"Dissolving {school_class} would open {listed([str(each) for each in waiting])} to everyone. "
            "First change who may enter, or wait until a ladder has closed and a tournament has started.",
        )
    withdraw_invitations(school_class)
    school_class.delete()
