"""Print a new API token for a user."""

import argparse

from botyard.errors import CommandError
from botyard.hosting.database import database


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("user", metavar="USER")
    parser.add_argument(
        "--create", action="store_true", help="make the user, with no password, if there is none"
    )
    parser.add_argument("--staff", action="store_true", help="make the user staff")


def run(args: argparse.Namespace) -> int:
    with database():
        from django.core.exceptions import ValidationError

        from arena.accounts import tokens, users
        from arena.accounts.models import User

        user = users.named(args.user)
        if user is None and not args.create:
            raise CommandError(f"There is no user {args.user!r}. Add --create to make one.")
        if user is None:
            user = User(username=args.user)
            user.set_unusable_password()
        if not user.is_active:
            raise CommandError(f"{user} cannot log in, so a token would be of no use.")
        user.is_staff |= args.staff
        try:
            user.full_clean()
        except ValidationError as error:
            raise CommandError(f"{args.user!r} cannot be a username. {error.messages[0]}") from None
        user.save()
        print(tokens.issue(user, "From the command line"))
    return 0
