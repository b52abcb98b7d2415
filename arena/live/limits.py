"""How long live matches wait, and how many may be open. docs/running-a-site.md lists these limits."""

from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now
from limits import RateLimitItemPerHour

from arena.accounts.rate_limits import Allowance, spend
from arena.live.models import LiveMatch, playing
from arena.live.players import Player
from arena.long_polls import announce
from arena.refusals import OverQuota
from arena.submissions.quotas import is_exempt
from engines.english import counted

ABSENT_AFTER = timedelta(minutes=2)
"""A person who has kept the others waiting for this long can be replaced by a bot."""
SLEEP_AFTER = timedelta(minutes=10)
"""With no move for this long, a match's bots are ended. The next move starts them again."""
ABANDON_AFTER = timedelta(days=7)
ABANDON_VISITORS_AFTER = timedelta(days=1)

_SEATING_LOCK = 0x6C697665  # "live"


def lock_seating() -> None:
    """Makes people take seats in turn, so that the limits are exact. Take it before a live match's lock."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_SEATING_LOCK])


def check_room_for(player: Player) -> None:
    most = settings.BOTYARD_LIVE_PER_PERSON
    if playing().filter(pk__in=player.seats().values("live")).count() >= most:
        raise OverQuota(
            "",
            f"You have {counted(most, 'live match', 'live matches')} open, which is the most that one person "
            "may have. Finish or leave one first.",
        )


def count_start(player: Player) -> None:
    """Call it inside the transaction, so that only a match that is started counts."""
    rate = RateLimitItemPerHour(settings.BOTYARD_LIVE_STARTS_PER_HOUR)
    if player.user is None:
        refusal = "Too many matches have been started from your network without logging in."
        spend(Allowance(rate, f"live from {player.address}", refusal))
    elif not is_exempt(player.user):
        spend(Allowance(rate, f"live by {player.user.pk}", "You have started too many live matches."))


def check_room_on_site(player: Player) -> None:
    """Visitors have half of the site's places. Their longest sleeper gives way to a visitor's new match."""
    most = settings.BOTYARD_LIVE_PER_SITE
    visitors = playing().filter(by_visitor=True)
    if playing().count() < most and (player.user or visitors.count() < (most + 1) // 2):
        return
    sleepers = visitors.filter(moved_at__lt=Now() - SLEEP_AFTER).order_by("moved_at")
    if not abandon(
        sleepers.filter(pk__in=sleepers.values("pk")[:1]), "Its place was needed for a new match."
    ):
        advice = "" if player.user else ", or log in"
        raise OverQuota("", f"The site has as many live matches as it can take. Try again later{advice}.", 60)


def abandon(matches: QuerySet[LiveMatch], reason: str) -> int:
    """Ends those that are still being played, with no result. Their seeds stay secret."""
    ended = 0
    for live in matches.filter(status=LiveMatch.Status.PLAYING).only("pk"):
        still = matches.filter(pk=live.pk, status=LiveMatch.Status.PLAYING)
        changes = {"waiting_for": None, "due": False, "version": F("version") + 1}
        if still.update(status=LiveMatch.Status.ABANDONED, ending=reason, **changes):
            announce(live.topic)
            ended += 1
    return ended


def abandon_idle_matches() -> None:
    """One scheduler step."""
    of_visitors = Q(by_visitor=True, moved_at__lt=Now() - ABANDON_VISITORS_AFTER)
    idle = playing().filter(of_visitors | Q(moved_at__lt=Now() - ABANDON_AFTER))
    abandon(idle, "Nobody made a move for too long.")
