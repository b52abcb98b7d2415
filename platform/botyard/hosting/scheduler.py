"""The scheduler's steps. This is the only module that knows every part which queues or reads matches."""

import logging
from collections.abc import Iterable
from functools import partial

from django.db import InterfaceError, OperationalError
from kombu.exceptions import OperationalError as BrokerError

from arena.accounts.cleanup import AccountSweeper
from arena.ladders.configuration import install_default_ladders
from arena.ladders.entries import clocks_awaiting
from arena.ladders.scheduling import advance_ladders
from arena.live.limits import abandon_idle_matches
from arena.live.tasks import LiveAlarm
from arena.matches import games
from arena.matches.expiry import LogSweeper
from arena.matches.leases import release_expired
from arena.matches.shares import settle_shares
from arena.matches.tasks import Alarm
from arena.outages import carrying_on, is_lost_race
from arena.storage.sweeper import StorageSweeper
from arena.submissions.house import install_house_bots
from arena.tournaments.scheduling import advance_tournaments
from arena.trials.challenges import cancel_challenges_of_retired_bots
from arena.trials.validation import validate_submissions
from botyard.hosting.database import first_line
from engines import GAMES

logger = logging.getLogger(__name__)

STEPS = (
    release_expired,
    partial(validate_submissions, clocks_awaiting),
    cancel_challenges_of_retired_bots,
    advance_ladders,
    advance_tournaments,
    settle_shares,  # This follows the steps that queue matches, since it asks who has some waiting.
    LogSweeper().sweep,
    StorageSweeper().sweep,
    AccountSweeper().sweep,
    abandon_idle_matches,
    LiveAlarm().ring,
    Alarm().ring,  # This comes last, to wake workers for the matches that the other steps queued.
)


def prepare_site(slugs: Iterable[str] = GAMES) -> None:
    """Installs what a new site needs, such as house bots and default ladders. It is safe to repeat."""
    for game in slugs:
        games.remember(game)
        try:
            install_house_bots([game])
            install_default_ladders([game])
        except Exception as error:  # An error in one game must not keep the site from starting.
            if is_lost_race(error) or isinstance(error, InterfaceError | OperationalError):
                raise
            games.report(game, f"Its house bots or its default ladder could not be set up. {error}")


def schedule_once() -> bool:
    """Runs every step once. Returns whether there was work, in which case the next pass should come soon."""
    busy = False
    for step in STEPS:
        with carrying_on("A step of the scheduler"):
            try:
                busy |= bool(step())
            except BrokerError as error:
                logger.warning("Cannot wake the workers: %s", first_line(error))
    return busy
