"""Who holds a seat: a user, or a visitor who is known by a secret key."""

import secrets
from dataclasses import dataclass
from hashlib import sha256

from django.db.models import Q, QuerySet

from arena.accounts.models import User
from arena.live.models import LiveMatch, LiveSeat
from arena.refusals import Forbidden


def new_visitor_key() -> str:
    return secrets.token_urlsafe(24)


@dataclass(frozen=True)
class Player:
    """A visitor who logs in has both a user and a key, and keeps their seats. A watcher needs neither."""

    user: User | None = None
    visitor: str = ""
    address: str = ""
    """Their network address, for the throttle on visitors."""

    @property
    def _digest(self) -> str:
        return self.visitor and sha256(self.visitor.encode()).hexdigest()

    def as_holder(self) -> dict[str, object]:
        """The fields that make a seat theirs."""
        if not (self.user or self.visitor):
            raise Forbidden("", "To take a seat, log in or let this site keep a cookie.")
        return {"user": self.user} if self.user else {"visitor": self._digest}

    def has_sat_in(self, seat: LiveSeat) -> bool:
        is_user = self.user is not None and seat.user_id == self.user.pk
        return is_user or (bool(seat.visitor) and seat.visitor == self._digest)

    def seats(self) -> QuerySet[LiveSeat]:
        """Those that they hold now, in any match."""
        theirs = Q(pk__in=[]) | (Q(user=self.user) if self.user else Q())
        theirs |= Q(visitor=self._digest) if self.visitor else Q()
        return LiveSeat.objects.filter(theirs, submission=None)


def seat_of(live: LiveMatch, player: Player) -> int | None:
    """Staff get no seat by being staff, and someone whom a bot has replaced has none."""
    held = (seat.number for seat in live.seats.all() if player.has_sat_in(seat) and not seat.submission_id)
    return next(held, None)
