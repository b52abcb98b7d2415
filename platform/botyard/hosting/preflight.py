"""What `up` and `worker` check before they start anything."""

import argparse
import os
import sys

from botyard.errors import CommandError
from botyard.processes import usable_cores
from botyard.project import environment

MOST_WORKERS_BY_DEFAULT = 16

NO_SANDBOX_WARNING = """\
!!! THE SANDBOX IS OFF. Anyone who can upload a bot can read and change your files,
!!! take over this site and use your network. Run only bots that you wrote."""

UNTRUSTED_BROKER = (
    "In CELERY_BROKER_URL, use the name on its certificate, and add ?ssl_ca_certs=FILE to trust a private "
    "authority. ?ssl_cert_reqs=none turns the check off."
)


def add_worker_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--workers",
        type=count,
        default=min(usable_cores(), MOST_WORKERS_BY_DEFAULT),
        metavar="N",
        help="matches played at once (default here: %(default)s)",
    )
    parser.add_argument("--no-sandbox", action="store_true", help="run bots unconfined: only for your own")


def count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def check_sandbox(*, no_sandbox: bool) -> None:
    """Refuse to go on without a sandbox, unless told to. Call it before Django is set up."""
    from arena.sandbox import NoSandbox, choose_confinement

    if no_sandbox:
        os.environ["BOTYARD_NO_SANDBOX"] = "1"
    if environment.flag("BOTYARD_NO_SANDBOX"):
        print(NO_SANDBOX_WARNING, file=sys.stderr)
        return
    try:
        choose_confinement(environment.workspace(environment.data_folder()))
    except NoSandbox as error:
        raise CommandError(str(error)) from error


def check_broker() -> None:
    from kombu.exceptions import OperationalError

    from botyard.celery import app
    from botyard.hosting.database import first_line

    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=1, interval_start=1)
    # A wrong URL raises one of the last three.
    except (OperationalError, ImportError, KeyError, ValueError) as error:
        reason = first_line(error)
        advice = UNTRUSTED_BROKER if "CERTIFICATE_VERIFY_FAILED" in reason else "Check CELERY_BROKER_URL."
        raise CommandError(f"Cannot reach the broker: {reason}. {advice}") from error
