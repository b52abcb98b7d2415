"""Who may watch, and who may sign up: anyone, those with an invitation code, or nobody."""

from django.db import transaction
from django.db.models import Count, QuerySet

from arena.accounts import classes
from arena.accounts.models import Admission, Invitation, SchoolClass, User, code_from
from arena.refusals import Refused


def current() -> Admission:
    return Admission.objects.first() or Admission()


def current_mode() -> Admission.Mode:
    return Admission.Mode(current().mode)


def set_private(private: bool) -> None:
    """The `private_site` middleware enforces it, from the next request on."""
    Admission.objects.update_or_create(defaults={"private": private})


def set_mode(mode: Admission.Mode) -> None:
    Admission.objects.update_or_create(defaults={"mode": mode})


def invitations() -> QuerySet[Invitation]:
    """The invitations that are not withdrawn, each with the number of its places that are `taken`."""
    working = Invitation.objects.filter(withdrawn=False).select_related("school_class")
    return working.annotate(taken=Count("guests")).order_by("-pk")


@transaction.atomic
def invite(name: str, places: int, school_class: SchoolClass | None = None) -> Invitation:
    """Makes an invitation to the class. With no class, it also makes one and gives it the same name."""
    school_class = school_class or classes.create_named_after(name)
    classes.hold(school_class)
    return Invitation.objects.create(name=name, places=places, school_class=school_class)


def withdraw(invitation: Invitation) -> None:
    Invitation.objects.filter(pk=invitation.pk).update(withdrawn=True)


@transaction.atomic
def invitation_for(typed: str) -> Invitation:
    """The invitation with that code, if it has a place left. It is locked until the transaction ends."""
    code = code_from(typed)
    invitation = Invitation.objects.select_for_update(no_key=True).filter(code=code, withdrawn=False).first()
    if invitation is None:
        raise Refused("code", "That code is not valid. Check it, or ask the site's staff for another.")
    if invitation.guests.count() >= invitation.places:
        raise Refused("code", "That code is used up. Ask the site's staff for another.")
    return invitation


def class_missed(person: User, typed: str) -> SchoolClass | None:
    """The class that this code leads to, if the person, who already has an account, is not in it."""
    leads_to = SchoolClass.objects.filter(invitations__code=code_from(typed), invitations__withdrawn=False)
    return leads_to.exclude(students=person).first()


@transaction.atomic
def admit(user: User, code: str = "") -> None:
    """Saves a new user, who takes a place of the invitation and joins its class if there is a code."""
    mode = current_mode()
    if mode == Admission.Mode.CLOSED:
        raise Refused("", "Sign-up is closed.")
    if code or mode == Admission.Mode.INVITATION:
        user.invitation = invitation_for(code)
    user.save()
    if user.invitation and user.invitation.school_class_id:
        user.classes.add(user.invitation.school_class_id)
