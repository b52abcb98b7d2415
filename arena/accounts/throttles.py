"""How often strangers may guess a password, sign up and ask for mail. docs/accounts.md gives the reasons."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from limits import RateLimitItemPerHour, parse

from arena.accounts.rate_limits import Allowance, give_back, spend

GUESSES_FROM_ONE_PLACE = parse("10 per 5 minutes")
GUESSES_AT_AN_ACCOUNT = parse("30 per 5 minutes")
GUESSES_FROM_AN_ADDRESS = parse("500 per 5 minutes")
MAILS_TO_A_MAILBOX = parse("3 per hour")
MAILS_FROM_AN_ADDRESS = parse("150 per hour")

_FOR_THE_ACCOUNT = "There have been too many wrong passwords for this account."


@contextmanager
def guess(username: str, address: str | None) -> Iterator[None]:
    """Wraps a password check. The password counts as a wrong guess if the block raises.

    `address` is None for a browser that has logged in to the account before. Such browsers have their own
    allowance, so that a stranger's guesses never lock them out.
    """
    name = username.lower()
    if address is None:
        allowances = [Allowance(GUESSES_FROM_ONE_PLACE, f"known guess {name}", _FOR_THE_ACCOUNT)]
    else:
        for_the_network = "There have been too many wrong passwords from your network."
        allowances = [
            Allowance(GUESSES_FROM_AN_ADDRESS, f"guess from {address}", for_the_network),
            Allowance(GUESSES_FROM_ONE_PLACE, f"guess from {address} at {name}", _FOR_THE_ACCOUNT),
            Allowance(GUESSES_AT_AN_ACCOUNT, f"guess at {name}", _FOR_THE_ACCOUNT),
        ]
    spend(*allowances)
    yield
    give_back(allowances)


def count_sign_up(address: str) -> None:
    rate = RateLimitItemPerHour(settings.BOTYARD_SIGN_UPS_PER_HOUR)
    spend(Allowance(rate, f"sign-up {address}", "Too many accounts have been made from your network."))


def count_reset_mail(mailbox: str, address: str) -> None:
    for_the_network = "Too many links have been asked for from your network."
    for_the_mailbox = "Several links have been asked for already. Use the newest one that arrived."
    spend(
        Allowance(MAILS_FROM_AN_ADDRESS, f"mail from {address}", for_the_network),
        Allowance(MAILS_TO_A_MAILBOX, f"mail to {mailbox.lower()}", for_the_mailbox),
    )
