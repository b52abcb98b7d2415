"""Links that set a new password, handed out by staff or sent by mail."""

import logging

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.mail import send_mail
from django.db.models import F
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from arena.accounts.models import User

logger = logging.getLogger(__name__)

MOST_ACCOUNTS_IN_A_MAIL = 20


class ResetTokens(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: AbstractBaseUser, timestamp: int) -> str:
        # A change of rights voids the link, so staff cannot keep one until its user becomes an admin.
        assert isinstance(user, User)
        rights = (user.is_active, user.is_staff, user.is_superuser)
        counts = (user.suspension_changes, user.reset_links)
        # A link made by 0.1.0 has no counts in it, and works until one of them rises.
        return f"{super()._make_hash_value(user, timestamp)}{rights}{counts if any(counts) else ''}"


TOKENS = ResetTokens()


def reset_path(user: User) -> str:
    """Makes a new link, which ends the user's earlier ones."""
    User.objects.filter(pk=user.pk).update(reset_links=F("reset_links") + 1)
    user.refresh_from_db(fields=["reset_links", "suspension_changes"])
    return reverse("reset", args=[urlsafe_base64_encode(str(user.pk).encode()), TOKENS.make_token(user)])


def mail_links(mailbox: str) -> None:
    """One mail for all the accounts that gave this address. The caller cannot tell whether there were any."""
    found = User.objects.filter(email__iexact=mailbox, is_active=True).order_by("pk")
    users = found[:MOST_ACCOUNTS_IN_A_MAIL]
    # Mail each link to the exact address of its account, since a look-alike address can match too.
    for address in {user.email for user in users}:
        # Links never use the request's Host header, which the sender controls.
        links = {user: settings.BOTYARD_SITE + reset_path(user) for user in users if user.email == address}
        text = render_to_string("accounts/reset_mail.txt", {"links": links, "site": settings.BOTYARD_SITE})
        try:
            send_mail("Choose a new Botyard password", text, None, [address])
        except (OSError, ValueError) as error:
            logger.error("Could not mail a reset link for %s: %s", next(iter(links)), error)
