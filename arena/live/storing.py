"""Turns a live match that is over into an ordinary stored match."""

from django.db import transaction
from django.db.models.functions import Now

from arena.live.models import LiveMatch
from arena.matches import leases
from arena.matches.models import LIVE, Deal, Match, Seat
from arena.matches.turns import Priority
from engines import Json


@transaction.atomic
def store(live: LiveMatch, record: Json) -> bool:
    """Does nothing if the match has changed, or was stored already."""
    if not live.unchanged().select_for_update(no_key=True).values_list("pk"):
        return False
    match = Match.objects.create(
        deal=Deal.objects.create(seed=live.seed, **live.terms()),
        game=live.game,
        purpose=LIVE,
        status=Match.Status.RUNNING,
        priority=Priority.AWAITED,
        languages=live.languages,
        held_until=Now(),
    )
    Seat.objects.bulk_create(
        Seat(match=match, number=number, entrant=number, submission_id=bot, person_id=None if bot else user)
        for number, bot, user in live.seats.values_list("number", "submission", "user")
    )
    for each in live.faults:  # A bot that faulted before the match was last resumed was not started again.
        record["seats"][each["seat"]]["log"] = each["log"]
    leases.finish(leases.Attempt(match.pk, match.attempts), record)
    return live.change(status=LiveMatch.Status.FINISHED, match=match, due=False, waiting_for=None)
