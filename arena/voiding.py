"""Which matches do not count, on a ladder or in a tournament. Every list of matches marks them."""

from collections.abc import Iterable

from django.db.models import Q

from arena.matches.models import Match
from arena.tournaments.models import TableMatch

AT_A_FORFEITED_TABLE = "An entrant withdrew before this match's table was finished."


def voided_among(matches: Iterable[Match]) -> dict[int, str]:
    """The reason for each of these matches that is voided, by the match's id."""
    by_staff = Q(on_ladder__voided__gt="")
    by_withdrawal = Q(at_table__scoring=TableMatch.Scoring.VOID, status=Match.Status.FINISHED)
    voided = Match.objects.filter(by_staff | by_withdrawal, pk__in=[match.pk for match in matches])
    return {
        pk: reason or AT_A_FORFEITED_TABLE for pk, reason in voided.values_list("pk", "on_ladder__voided")
    }
