"""The live matches and workers that pages and the API read."""

from django.db.models import Exists, OuterRef, Prefetch, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.functions import Now
from django.utils.crypto import constant_time_compare

from arena.accounts.models import User
from arena.live.limits import SLEEP_AFTER
from arena.live.models import LiveMatch, LiveSeat, LiveWorker, playing
from arena.live.players import Player
from arena.matches import records
from arena.matches.leases import lease
from arena.matches.models import Match
from arena.submissions.queries import given


def with_seats(matches: QuerySet[LiveMatch]) -> QuerySet[LiveMatch]:
    """With just what names a seat and runs its bot. A wide query would slow every move."""
    seats = LiveSeat.objects.select_related("submission__bot", "submission__owner", "user")
    of_bots = (f"submission__{name}" for name in ("bot__name", "owner__username", "source", "status"))
    return matches.prefetch_related(
        Prefetch("seats", seats.only("live", "number", "visitor", "invitation", "user__username", *of_bots))
    )


def find(live_id: int) -> LiveMatch | None:
    return with_seats(LiveMatch.objects.filter(pk=live_id)).first()


def _listed(matches: QuerySet[LiveMatch]) -> QuerySet[LiveMatch]:
    return with_seats(matches).defer("moves", "faults", "seed").order_by("-pk")


def open_matches_of(player: Player) -> QuerySet[LiveMatch]:
    return _listed(playing().filter(pk__in=player.seats().values("live")))


def being_played(game: str | None = None) -> QuerySet[LiveMatch]:
    """Those that are awake."""
    return _listed(playing().filter(given(game=game), moved_at__gt=Now() - SLEEP_AFTER))


def failing() -> QuerySet[LiveMatch]:
    return playing().filter(failures__gt=1)


def finished_matches_of(user: User) -> QuerySet[Match]:
    """The stored matches that they played to the end, the newest first."""
    return records.with_seats(Match.objects.filter(seats__person=user)).order_by("-pk")


def with_has_played(users: QuerySet[User]) -> QuerySet[User]:
    """Each has `has_played`: whether they ever took a live seat. For most, that spares a page two lists."""
    return users.annotate(has_played=Exists(LiveSeat.objects.filter(user=OuterRef("pk"))))


def invited_seat(live: LiveMatch, invitation: str) -> LiveSeat | None:
    open_seats = (seat for seat in live.seats.all() if seat.is_open)
    return next((seat for seat in open_seats if constant_time_compare(seat.invitation, invitation)), None)


def present_workers() -> QuerySet[LiveWorker]:
    """One that dies is absent at once, since its connection ends. One that freezes is absent later."""
    connected = RawSQL("SELECT pg_stat_get_backend_pid(id) FROM pg_stat_get_backend_idset() id", [])
    return LiveWorker.objects.filter(seen_at__gt=Now() - lease() * 2 / 3, backend__in=connected)


def no_worker_notice(live: LiveMatch | None = None) -> str:
    """Why the bots of this match, or of any, cannot move just now. It is empty if they can."""
    workers = list(present_workers())
    if not workers:
        return (
            "This site's live worker is not running, so bots cannot move. Matches are kept, and go on once "
            "it is. The site's staff start it with `worker --live`."
        )
    if live and not any(worker.can_play(live) for worker in workers):
        return "No live worker has this match's game and its bots' languages. It goes on once one has."
    return ""
