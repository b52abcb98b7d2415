"""Finding users, and changing their accounts."""

import re

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet
from django.db.models.functions import Lower

from arena.accounts.models import TeamInvitation, User, new_code
from arena.refusals import Gone, Refused


def named(username: str) -> User | None:
    """Usernames match in any letter case."""
    return User.objects.filter(username__iexact=username).first() if username.isprintable() else None


def require_named(typed: str) -> User:
    if user := named(typed.strip()):
        return user
    raise Refused("username", f"Nobody has signed up as {typed.strip()!r:.60}.")


def owners_named(names: set[str]) -> list[User]:
    """`names` are in lower case. Refuses if any is not a person's."""
    owners: list[User] = list(
        User.objects.alias(name=Lower("username")).filter(name__in=names, is_house=False)
    )
    if unknown := sorted(names - {owner.username.lower() for owner in owners}):
        raise Refused("owners", f"Nobody has signed up as: {', '.join(unknown)}.")
    if team := next((owner for owner in owners if owner.is_team), None):
        raise Refused("owners", f"{team} is a team. List its members instead.")
    return owners


def owners_listed(text: str) -> list[User]:
    """The users in a pasted list. Anything that cannot be part of a username parts one from the next.

    Bullets, numbering, a leading @ and a closing full stop are left out, unless they are part of a username.
    """
    unnumbered = re.sub(r"(?m)^[ \t]*\d+[.)][ \t]+(?=\S)", "", text)
    words = set(re.findall(r"\(deleted \w+ \d+\)|[\w.@+-]+", unnumbered.lower()))
    known = User.objects.annotate(name=Lower("username")).filter(name__in=words)
    exact = set(known.values_list("name", flat=True))
    names = (exact | {word.strip(".@+-") for word in words - exact}) - {""}
    if text.strip() and not names:
        raise Refused("owners", "That holds no username. List some, or leave it empty to let anyone enter.")
    return owners_named(names)


def search(words: str) -> QuerySet[User]:
    """By part of a username or of an invitation's name. The newest come first, each with a `bot_count`."""
    users = User.objects.filter(Q(username__icontains=words) | Q(invitation__name__icontains=words))
    users = users.filter(is_house=False, is_team=False, deleted_at=None).select_related("invitation")
    return users.annotate(bot_count=Count("bots")).order_by("-pk")


def lock_owner(owner_id: int) -> None:
    """Makes changes to an owner's bots and members happen in turn.

    Take it before any other lock of the transaction: a person's first, and then teams' by id.
    """
    User.objects.select_for_update(no_key=True).only("pk").get(pk=owner_id)


def lock_to_add_to(owner_id: int) -> None:
    """As `lock_owner`, but refuses if the account was deleted while this request was under way."""
    if User.objects.select_for_update(no_key=True).only("deleted_at").get(pk=owner_id).deleted_at:
        raise Gone("", "That account has been deleted.")


def set_email(user: User, email: str) -> None:
    User.objects.filter(pk=user.pk, deleted_at=None).update(email=email)


@transaction.atomic
def set_suspended(user: User, suspended: bool) -> None:
    """The user's sessions and reset links end for good. Their tokens work again once they are restored.

    They stay in their teams. Those get new invitations, so that they cannot join under another name.
    """
    changing = User.objects.filter(pk=user.pk, is_active=suspended, deleted_at=None)
    changed = changing.update(is_active=not suspended, suspension_changes=F("suspension_changes") + 1)
    if changed and suspended:
        for team_id in user.memberships.filter(left_at=None).order_by("team").values_list("team", flat=True):
            TeamInvitation.objects.filter(team=team_id).update(code=new_code())
