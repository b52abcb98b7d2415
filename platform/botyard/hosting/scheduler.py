"""What the scheduler does: the one place that knows every part which queues or reads matches."""

import logging
from functools import partial

from django.db import InterfaceError, OperationalError
from kombu.exceptions import OperationalError as BrokerError

from arena.accounts.cleanup import AccountSweeper
from arena.ladders.configuration import install_default_ladders
from arena.ladders.entries import clocks_awaiting
from arena.ladders.scheduling import advance_ladders
from arena.matches.expiry import LogSweeper
from arena.matches.leases import release_expired
from arena.matches.tasks import Alarm
from arena.submissions.house import install_house_bots
from arena.tournaments.scheduling import advance_tournaments
from arena.trials.validation import validate_submissions
from botyard.hosting.database import first_line

logger = logging.getLogger(__name__)

STEPS = (
    release_expired,
    partial(validate_submissions, clocks_awaiting),
    advance_ladders,
    advance_tournaments,
    LogSweeper().sweep,
    AccountSweeper().sweep,
    Alarm().ring,  # Last, to wake workers for what the others queued.
)


def prepare_site() -> None:
    """Gives the site what it needs before anyone comes. Safe to repeat."""
    install_house_bots()
    install_default_ladders()


def schedule_once() -> bool:
    """One pass. Returns whether there is work about, so that the next should come soon."""
    busy = False
    for step in STEPS:
        try:
            busy |= bool(step())
        except (InterfaceError, OperationalError):
            raise
        except BrokerError as error:
            logger.warning("Cannot wake the workers: %s", first_line(error))
        except Exception:  # One step's trouble must not stop those after it.
            logger.exception("A step of the scheduler failed.")
    return busy
