"""What the scheduler does: the one place that knows every part which queues or reads matches."""

from arena.ladders.founding import install_default_ladders
from arena.ladders.scheduling import advance_ladders
from arena.matches.leases import release_expired
from arena.matches.tasks import Alarm
from arena.submissions.house import install_house_bots
from arena.tournaments.scheduling import advance_tournaments
from arena.trials.validation import validate_submissions

STEPS = (
    release_expired,
    validate_submissions,
    advance_ladders,
    advance_tournaments,
    Alarm().ring,  # Last, to wake workers for what the others queued.
)


def prepare_site() -> None:
    """Gives the site what it needs before anyone comes. Safe to repeat."""
    install_house_bots()
    install_default_ladders()


def schedule_once() -> bool:
    """One pass. Returns whether there is work about, so that the next should come soon."""
    busy = [step() for step in STEPS]
    return any(busy)
