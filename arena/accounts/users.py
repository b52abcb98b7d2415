"""Finding users, and changing their accounts."""

from django.db.models import Count, Q, QuerySet
from django.db.models.functions import Lower

from arena.accounts.models import User
from arena.refusals import Refused


def named(username: str) -> User | None:
    """Usernames match in any letter case."""
    return User.objects.filter(username__iexact=username).first() if username.isprintable() else None


def owners_named(names: set[str]) -> list[User]:
    """`names` are in lower case. Refuses if any is not a user's."""
    owners: list[User] = list(
        User.objects.alias(name=Lower("username")).filter(name__in=names, is_house=False)
    )
    if unknown := sorted(names - {owner.username.lower() for owner in owners}):
        raise Refused("owners", f"Nobody has signed up as: {', '.join(unknown)}.")
    return owners


def search(words: str) -> QuerySet[User]:
    """By part of a username or of an invitation's name. The newest come first, each with a `bot_count`."""
    users = User.objects.filter(Q(username__icontains=words) | Q(invitation__name__icontains=words))
    users = users.filter(is_house=False).select_related("invitation")
    return users.annotate(bot_count=Count("bots")).order_by("-pk")


def lock_owner(owner_id: int) -> None:
    """Makes changes to an owner's bots happen in turn. Take it before any other lock of the transaction."""
    User.objects.select_for_update(no_key=True).only("pk").get(pk=owner_id)


def set_email(user: User, email: str) -> None:
    User.objects.filter(pk=user.pk).update(email=email)


def set_suspended(user: User, suspended: bool) -> None:
    User.objects.filter(pk=user.pk).update(is_active=not suspended)
